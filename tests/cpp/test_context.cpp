// What every algorithm promises about threads, cancellation and progress.
#include <doctest/doctest.h>

#include <atomic>
#include <functional>
#include <future>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "samples.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace botrys::test {
namespace {

/// Every number of a result.
using Numbers = std::vector<double>;

template <class... Arrays>
Numbers join(const Arrays&... arrays) {
  Numbers all;
  (all.insert(all.end(), arrays.begin(), arrays.end()), ...);
  return all;
}

struct Job {
  std::string name;
  std::function<Numbers(const Sample&, const Context&)> run;
  bool needs_matrix = false;
};

Job tree_job(const char* name, Linkage method, LinkageAlgorithm algorithm) {
  const auto run = [=](const Sample& sample, const Context& context) {
    return linkage_matrix(linkage(sample.rows(), {method, sample.metric, algorithm}, context));
  };
  return {name, run, method == Linkage::complete && algorithm == LinkageAlgorithm::automatic};
}

Job medoid_job(const char* name, KMedoidsMethod method) {
  return {name, [=](const Sample& sample, const Context& context) {
            const auto result = kmedoids(sample.rows(), {.method = method}, context);
            return join(result.medoids, result.labels, Numbers{result.inertia});
          }};
}

std::vector<Job> jobs() {
  return {
      {"kmeans",
       [](const Sample& sample, const Context& context) {
         const int k = static_cast<int>(sample.n / 50);
         const auto result = kmeans(sample.rows(), {.n_clusters = k, .seed = 1}, context);
         return join(result.centers, result.labels, Numbers{result.inertia});
       }},
      medoid_job("fasterpam", KMedoidsMethod::fasterpam),
      medoid_job("pam", KMedoidsMethod::pam),
      {"dbscan",
       [](const Sample& sample, const Context& context) {
         const auto result = dbscan(sample.rows(), {.eps = 0.15 * sample.d + 0.1}, context);
         return join(result.labels, result.core_indices);
       }},
      {"optics",
       [](const Sample& sample, const Context& context) {
         const auto result = optics(sample.rows(), {}, context);
         const OpticsOrder& order = result.order;
         return join(order.ordering, order.reachability, order.predecessor, result.labels);
       }},
      tree_job("single", Linkage::single, LinkageAlgorithm::automatic),
      tree_job("slink", Linkage::single, LinkageAlgorithm::slink),
      tree_job("complete", Linkage::complete, LinkageAlgorithm::automatic),
      tree_job("clink", Linkage::complete, LinkageAlgorithm::clink),
      tree_job("ward", Linkage::ward, LinkageAlgorithm::automatic),
      {"diana",
       [](const Sample& sample, const Context& context) {
         return linkage_matrix(diana(sample.rows(), {}, context));
       }},
      {"hdbscan",
       [](const Sample& sample, const Context& context) {
         const auto result = hdbscan(sample.rows(), {}, context);
         return join(result.tree.ends, result.clusters.labels, result.clusters.outlier_scores);
       }},
      {"mean shift",
       [](const Sample& sample, const Context& context) {
         const auto result = mean_shift(
             sample.rows(), {.bandwidth = 0.15 * sample.d + 0.1, .max_iter = 3}, context);
         return join(result.centers, result.labels);
       }},
      {"silhouette",
       [](const Sample& sample, const Context& context) {
         std::vector<Label> labels(sample.n);
         for (std::size_t i = 0; i < sample.n; ++i) labels[i] = static_cast<Label>(i % 7);
         const auto result = silhouette(sample.rows(), labels, {}, context);
         return join(result.widths, Numbers{result.mean});
       }},
  };
}

Numbers run_all(const Sample& sample) {
  Numbers all;
  for (const Job& job : jobs()) all = join(all, job.run(sample, {.n_threads = 2}));
  return all;
}

/// Input on which the job takes two threads many seconds, so that its callbacks must be heard.
const Sample& long_input(const Job& job) {
  static const Sample many({.shape = Shape::uniform, .n = 150'000, .d = 200, .float32 = true});
  static const Sample costly({.shape = Shape::uniform,
                              .n = 4000,
                              .d = 200,
                              .metric = {.kind = Metric::Kind::minkowski, .p = 1.7}});
  return job.needs_matrix ? costly : many;
}

TEST_CASE("the number of threads changes no bit") {
  for (const std::size_t d : {3, 33}) {
    const Sample sample({.n = 2100, .d = d});
    for (const Job& job : jobs()) {
      INFO(job.name, " on ", sample.name());
      const Numbers expected = job.run(sample, {.n_threads = 1});
      CHECK(job.run(sample, {.n_threads = 2}) == expected);
      CHECK(job.run(sample, {.n_threads = 7}) == expected);
    }
  }
}

TEST_CASE("calls from several threads do not disturb each other") {
  const Sample sample({.n = 600, .d = 17});
  std::vector<std::future<Numbers>> calls(4);
  for (auto& call : calls) call = std::async(std::launch::async, run_all, std::cref(sample));
  const Numbers expected = run_all(sample);
  for (auto& call : calls) CHECK(call.get() == expected);
}

#ifdef _OPENMP
TEST_CASE("calls work inside the caller's OpenMP region") {
  const Sample sample({.n = 600, .d = 17});
  std::vector<Numbers> results(3);
#pragma omp parallel num_threads(3)
  results[omp_get_thread_num()] = run_all(sample);
  const Numbers expected = run_all(sample);
  for (const Numbers& result : results) CHECK(result == expected);
}
#endif

TEST_CASE("the default number of threads can be set") {
  const int before = default_threads();
  set_default_threads(before + 1);
  CHECK(config().n_threads == before + 1);
  set_default_threads(0);
  CHECK(default_threads() == 1);
  set_default_threads(before);
}

TEST_CASE("an exception from a callback reaches the caller") {
  const Sample sample({.n = 3000, .d = 17});
  const auto cancelled = []() -> bool { throw std::range_error("from the callback"); };
  for (const Job& job : jobs()) CHECK_THROWS_AS(job.run(sample, {2, cancelled}), std::range_error);
}

TEST_CASE("a long call reports to its caller's thread, and can be cancelled") {
  const Sample small({.n = 300, .d = 2});
  for (const Job& job : jobs()) {
    INFO(job.name);
    const Numbers before = job.run(small, {});
    const auto caller = std::this_thread::get_id();
    std::atomic<int> asked = 0;
    std::atomic<int> told = 0;
    std::atomic<int> faults = 0;
    const auto cancelled = [&] {
      if (std::this_thread::get_id() != caller) ++faults;
      ++asked;
      return asked > (told > 0 ? 3 : 100);
    };
    const auto progress = [&](std::string_view stage, double done) {
      const bool in_range = done >= 0 && done <= 1;
      if (std::this_thread::get_id() != caller || stage.empty() || !in_range) ++faults;
      ++told;
    };
    CHECK_THROWS_AS(job.run(long_input(job), {2, cancelled, progress}), Cancelled);
    CHECK(told > 0);
    CHECK(faults == 0);
    CHECK(job.run(small, {}) == before);
  }
}

}  // namespace
}  // namespace botrys::test
