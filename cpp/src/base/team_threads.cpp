#include "base/team.hpp"

#ifndef _OPENMP
#include <cstdlib>
#include <thread>

namespace botrys {
namespace {

/// Loops follow each other within microseconds, so a thread looks for a while before it sleeps.
void wait_while(const std::atomic<unsigned>& value, unsigned old) {
  constexpr int looks = 20'000;
  for (int i = 0; i < looks && value.load() == old; ++i) {
  }
  value.wait(old);
}

/// What set_default_threads chose, or 0. As in OpenMP, each thread has its own.
thread_local int chosen_threads = 0;

}  // namespace

int default_threads() noexcept {
  if (chosen_threads > 0) return chosen_threads;
  const char* setting = std::getenv("OMP_NUM_THREADS");  // NOLINT(concurrency-mt-unsafe)
  const long asked = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
  return static_cast<int>(asked > 0 ? asked : std::max(1U, std::thread::hardware_concurrency()));
}

void set_default_threads(int n_threads) noexcept { chosen_threads = std::max(n_threads, 1); }

/// The threads last for one call, so there are none to lose in a fork.
struct Team::Pool {
  std::vector<std::thread> threads;
  /// Null tells the threads to end.
  const Callback<size_t>* work = nullptr;
  std::atomic<unsigned> round = 0;
  std::atomic<unsigned> busy = 0;

  void start(const Callback<size_t>* next) {
    work = next;
    busy = static_cast<unsigned>(threads.size());
    ++round;
    round.notify_all();
  }

  void serve(size_t worker) {
    for (unsigned seen = 0;; ++seen) {
      wait_while(round, seen);
      if (work == nullptr) return;
      (*work)(worker);
      if (--busy == 0) busy.notify_one();
    }
  }
};

std::string_view Team::backend() { return "std::thread"; }

Team::Team(size_t size) : size_(size) {}

Team::~Team() {
  if (!pool_) return;
  pool_->start(nullptr);
  for (std::thread& thread : pool_->threads) thread.join();
}

void Team::run(Callback<size_t> work) {
  if (!pool_) {
    pool_ = std::make_unique<Pool>();
    for (size_t worker = 1; worker < size_; ++worker) {
      pool_->threads.emplace_back(&Pool::serve, pool_.get(), worker);
    }
  }
  pool_->start(&work);
  work(0);
  for (unsigned busy = pool_->busy; busy != 0; busy = pool_->busy) wait_while(pool_->busy, busy);
}

}  // namespace botrys
#endif
