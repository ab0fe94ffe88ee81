#include "base/runner.hpp"

#include <exception>

namespace botrys {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds poll_interval{50};

/// On a busy machine a loop can wait a whole time slice for a thread to get a core. After a wait
/// this long, the calling thread works alone for a while.
constexpr std::chrono::milliseconds stall{1};
constinit thread_local Clock::time_point alone_until;  // NOLINT(bugprone-throwing-static-*)

/// More threads than this could only exhaust the system.
constexpr int most_threads = 1024;

size_t team_size(int asked) {
  const int size = asked > 0 ? asked : default_threads() + std::min(asked + 1, 0);
  return static_cast<size_t>(std::clamp(size, 1, most_threads));
}

}  // namespace

Runner::Runner(const Context& context) : context_(context), team_(team_size(context.n_threads)) {}

void Runner::stage(std::string_view name) {
  stage_ = name;
  done_ = -1;
  if (context_.progress) context_.progress(stage_, 0);
}

void Runner::advance(double done) {
  done_ = done;
  poll(done);
}

void Runner::checkpoint() {
  // The loop passes on only the first exception.
  if (failed_.get()) throw Cancelled();
  if (std::this_thread::get_id() == caller_) poll(polled_);
}

void Runner::poll(double done) {
  polled_ = done;
  if (!context_.cancelled && !context_.progress) return;
  const auto now = Clock::now();
  if (now < next_poll_) return;
  next_poll_ = now + poll_interval;
  if (context_.cancelled && context_.cancelled()) throw Cancelled();
  if (context_.progress) context_.progress(stage_, done_ < 0 ? done : done_);
}

void Runner::run(size_t tasks, Callback<size_t, size_t> work) {
  const auto share = [&](size_t task) { return static_cast<double>(task) / tasks; };
  size_t start = 0;
  for (; start < tasks && (start + 1 == tasks || workers() == 1 || Clock::now() < alone_until);
       ++start) {
    // Reading the clock would show in a run of short loops.
    if (tasks > 1 || lone_tasks_++ % 8 == 0) poll(share(start));
    work(start, 0);
  }
  if (start == tasks) return;

  // A thread claims a run of tasks, shorter as fewer are left, so that neighbours share a cache.
  constexpr size_t runs_per_worker = 8;
  constexpr size_t longest_run = 32;
  alignas(64) Shared<size_t> next;
  next.set(start);
  std::exception_ptr failure;
  Shared<Clock::rep> longest_service;
  const auto serve = [&](size_t worker) noexcept {
    const auto arrival = Clock::now();
    try {
      for (size_t first = next.get(); first < tasks;) {
        const size_t end =
            first +
            std::clamp<size_t>((tasks - first) / (runs_per_worker * workers()), 1, longest_run);
        if (!next.replace(first, end)) continue;
        for (size_t task = first; task < end; ++task) {
          if (failed_.get()) return;
          if (worker == 0) poll(share(task));
          work(task, worker);
        }
        first = next.get();
      }
      longest_service.lower((Clock::now() - arrival).count(), std::greater());
    } catch (...) {
      if (bool earlier = false; failed_.replace(earlier, true)) failure = std::current_exception();
    }
  };
  const auto call = Clock::now();
  team_.run(Callback<size_t>(serve));
  failed_.set(false);
  if (failure) std::rethrow_exception(failure);
  const auto now = Clock::now();
  const auto wait = now - call - Clock::duration(longest_service.get());
  if (wait > stall) alone_until = now + std::min<Clock::duration>(4 * wait, poll_interval);
}

}  // namespace botrys
