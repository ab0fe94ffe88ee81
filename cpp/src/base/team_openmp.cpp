#include "base/team.hpp"

#ifdef _OPENMP
#include <omp.h>

#ifdef __linux__
#include <pthread.h>
#endif

namespace botrys {
namespace {

#ifdef __linux__
// A forked child would wait for libgomp's threads, which it lacks, so they are dismissed first.
[[maybe_unused]] const int fork_handler =
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
#endif

}  // namespace

int default_threads() noexcept { return omp_get_max_threads(); }
void set_default_threads(int n_threads) noexcept { omp_set_num_threads(std::max(n_threads, 1)); }

struct Team::Pool {};

std::string_view Team::backend() { return "openmp"; }

Team::Team(size_t size) : size_(size) {}
Team::~Team() = default;

void Team::run(Callback<size_t> work) {
#pragma omp parallel num_threads(static_cast<int>(size_))
  work(static_cast<size_t>(omp_get_thread_num()));
}

}  // namespace botrys
#endif
