// Small things that every layer uses.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <botrys/predictor.hpp>
#include <cmath>
#include <limits>

namespace botrys {

using std::size_t;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// No row, node or cluster.
inline constexpr Index none = -1;

constexpr size_t ceil_div(size_t n, size_t divisor) { return (n + divisor - 1) / divisor; }
constexpr size_t round_up(size_t n, size_t step) { return ceil_div(n, step) * step; }
constexpr double square(double x) { return x * x; }

/// The largest number below a distance; negative below 0.
inline double just_below(double distance) {
  return distance > 0 ? std::bit_cast<double>(std::bit_cast<std::uint64_t>(distance) - 1) : -1;
}

/// Knuth's two-sum: `errors` gains exactly what the addition to `leading` rounds away.
inline void add_exactly(double term, double& leading, double& errors) {
  const double sum = leading + term;
  const double taken = sum - leading;
  errors += (leading - (sum - taken)) + (term - taken);
  leading = sum;
}

inline double weight_of(Weights weights, size_t row) { return weights.empty() ? 1 : weights[row]; }

/// A set of up to 64 lanes.
using Mask = std::uint64_t;

constexpr Mask bit(size_t lane) { return Mask{1} << lane; }
constexpr Mask first_bits(size_t count) { return count < 64 ? bit(count) - 1 : ~Mask{0}; }
constexpr size_t lowest_lane(Mask lanes) { return static_cast<size_t>(std::countr_zero(lanes)); }

template <class Visit>
void for_each_lane(Mask lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(lowest_lane(lanes));
}

/// Those of the lanes that pass a test, found without branching on it.
template <class Test>
Mask lanes_where(Mask lanes, const Test& test) {
  Mask passed = 0;
  for_each_lane(lanes, [&](size_t lane) { passed |= Mask{test(lane)} << lane; });
  return passed;
}

/// A value that threads share within a loop. The end of the loop orders it with everything else.
template <class T>
class Shared {
 public:
  Shared() = default;
  Shared(const Shared& other) : value_(other.get()) {}
  Shared& operator=(const Shared&) = delete;
  ~Shared() = default;

  [[nodiscard]] T get() const { return value_.load(std::memory_order_relaxed); }
  void set(T value) { value_.store(value, std::memory_order_relaxed); }
  /// Returns what was there.
  T add(T amount) { return value_.fetch_add(amount, std::memory_order_relaxed); }
  /// Stores `value` if `expected` is there, or else reads what is there into `expected`.
  bool replace(T& expected, T value) {
    return value_.compare_exchange_strong(expected, value, std::memory_order_relaxed);
  }
  template <class Less = std::less<>>
  void lower(T value, const Less& less = {}) {
    for (T seen = get(); less(value, seen) && !replace(seen, value);) {
    }
  }

 private:
  std::atomic<T> value_;
};

}  // namespace botrys
