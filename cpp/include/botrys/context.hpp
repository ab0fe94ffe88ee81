// How a call runs, and how it fails. Bad input throws std::invalid_argument.
#pragma once

#include <botrys/export.hpp>
#include <functional>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace botrys {

/// Threads and callbacks for one call. Both callbacks run on the calling thread only.
struct Context {
  /// 0 takes default_threads(). -1 is the same, -2 is one fewer, and so on. The result never
  /// depends on it.
  int n_threads = 0;
  /// Asked about twenty times a second; returning true makes the call throw Cancelled.
  std::function<bool()> cancelled = {};
  /// Told the current stage and the share of it that is done, from 0 to 1.
  std::function<void(std::string_view stage, double done)> progress = {};
};

/// Every core, unless OMP_NUM_THREADS or set_default_threads says otherwise.
BOTRYS_API int default_threads() noexcept;

/// Changes default_threads() for the calling thread, to at least 1. Under OpenMP this is
/// omp_set_num_threads, so the caller's own parallel regions follow it.
BOTRYS_API void set_default_threads(int n_threads) noexcept;

/// Context::cancelled returned true.
struct BOTRYS_VISIBLE Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("the call was cancelled") {}
};

/// The method needs more memory than there is. The message gives the size and an alternative.
struct BOTRYS_VISIBLE TooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Config {
  std::string_view version;
  /// The instruction set in use: the best available, unless BOTRYS_SIMD names a lower one.
  std::string_view simd;
  /// Those that this build can run on this processor, lowest first.
  std::vector<std::string_view> simd_available;
  /// "openmp" or "std::thread".
  std::string_view threading;
  /// The default number of threads.
  int n_threads = 1;
};

BOTRYS_API Config config();

}  // namespace botrys
