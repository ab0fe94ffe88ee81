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

struct Team::Pool {};

std::string_view Team::backend() { return "openmp"; }
int Team::default_size() { return omp_get_max_threads(); }

Team::Team(size_t size) : size_(size) {}
Team::~Team() = default;

void Team::run(Callback<size_t> work) {
#pragma omp parallel num_threads(static_cast<int>(size_))
  work(static_cast<size_t>(omp_get_thread_num()));
}

}  // namespace botrys
#endif
