#include <doctest/doctest.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The lowest total distance after replacing one medoid by any row that has weight.
double best_swap(const Sample& sample, const Matrix& matrix, const std::vector<Index>& medoids) {
  double best = infinity;
  for (const Index leaving : medoids) {
    std::vector<double> others(sample.n, infinity);
    for (const Index medoid : medoids) {
      if (medoid == leaving) continue;
      for (std::size_t i = 0; i < sample.n; ++i) others[i] = std::min(others[i], matrix(medoid, i));
    }
    for (std::size_t entering = 0; entering < sample.n; ++entering) {
      if (sample.weight(entering) == 0) continue;
      double total = 0;
      for (std::size_t i = 0; i < sample.n; ++i) {
        total += sample.weight(i) * std::min(others[i], matrix(entering, i));
      }
      best = std::min(best, total);
    }
  }
  return best;
}

void check_local_optimum(const Sample& sample, const Matrix& matrix, const KMedoidsResult& result) {
  std::vector<Label> labels;
  double total = 0;
  for (std::size_t i = 0; i < sample.n; ++i) {
    const auto distance = [&](Index medoid) { return matrix(medoid, i); };
    const auto nearest = std::ranges::min_element(result.medoids, {}, distance);
    labels.push_back(static_cast<Label>(nearest - result.medoids.begin()));
    total += sample.weight(i) * distance(*nearest);
  }
  CHECK(std::ranges::is_sorted(result.medoids));
  CHECK(result.labels == labels);
  CHECK(result.inertia == doctest::Approx(total).epsilon(sample.tolerance()));
  CHECK(best_swap(sample, matrix, result.medoids) >= total * (1 - sample.tolerance()));
}

TEST_CASE("no swap improves the medoids, and prediction repeats their labels") {
  for (const Sample& sample : samples()) {
    INFO(sample.name());
    const Matrix matrix(sample);
    const int k = sample.n > 100 && sample.n < 1000 ? 19 : 4;
    KMedoidsOptions options{.n_clusters = k, .metric = sample.metric, .weights = sample.weights};
    const KMedoidsResult eager = kmedoids(sample.rows(), options);
    REQUIRE(eager.medoids.size() == k);
    check_local_optimum(sample, matrix, eager);

    std::vector<double> centers;
    for (const Index i : eager.medoids) {
      centers.insert(centers.end(), sample.row(i), sample.row(i) + sample.d);
    }
    const KMedoidsPredictOptions fit{.centers = dense(centers.data(), k, sample.d),
                                     .metric = sample.metric};
    CHECK(kmedoids_predict(sample.rows(), fit).labels == eager.labels);
    CHECK(kmedoids_predict(matrix.square(), {.medoids = eager.medoids}).labels == eager.labels);

    options.method = KMedoidsMethod::pam;
    const Data data = sample.d % 2 == 0 ? sample.rows() : matrix.square();
    check_local_optimum(sample, matrix, kmedoids(data, options));
  }
}

TEST_CASE("BUILD gives a tie to the highest row") {
  const std::vector<float> values = {0, 1, 2, 3};
  const KMedoidsOptions options{.n_clusters = 1, .init = KMedoidsInit::build, .max_iter = 0};
  CHECK(kmedoids(dense(values.data(), 4, 1), options).medoids == std::vector<Index>{2});
}

TEST_CASE("k-medoids reads a condensed matrix") {
  // The points 0, 1, 2, 20 and 21, of which the last weighs most.
  const std::vector<double> pairs = {1, 2, 20, 21, 1, 19, 20, 18, 19, 1};
  const std::vector<double> weights = {1, 1, 1, 1, 2};
  const auto result = kmedoids(condensed(pairs.data(), 5), {.n_clusters = 2, .weights = weights});
  CHECK(result.medoids == std::vector<Index>{1, 4});
  CHECK(result.inertia == 3);
}

TEST_CASE("k-medoids refuses rows that do not exist") {
  const std::vector<double> values = {0, 1, 1, 0};
  const Data matrix = distance_matrix(values.data(), 2);
  const std::vector<Index> rows = {0, 2};
  CHECK_THROWS_AS(kmedoids(matrix, {.n_clusters = 2, .initial_medoids = rows}),
                  std::invalid_argument);
  CHECK_THROWS_AS(kmedoids_predict(matrix, {.medoids = rows}), std::invalid_argument);
  CHECK_THROWS_AS(kmedoids_predict(matrix, {}), std::invalid_argument);
}

}  // namespace
}  // namespace botrys::test
