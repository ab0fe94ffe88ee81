#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

/// Below, at and above the sizes at which centres are grouped.
std::vector<int> cluster_counts(const Sample& sample) {
  return sample.n < 500 ? std::vector{1, 3} : std::vector{5, 70};
}

KMeansPrediction assign(const Sample& sample, const std::vector<double>& centers) {
  KMeansPrediction result{.labels = std::vector<Label>(sample.n)};
  for (std::size_t i = 0; i < sample.n; ++i) {
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t c = 0; c < centers.size() / sample.d; ++c) {
      const double distance = squared_distance(sample.row(i), &centers[c * sample.d], sample.d);
      if (distance < nearest) {
        nearest = distance;
        result.labels[i] = static_cast<Label>(c);
      }
    }
    result.inertia += sample.weight(i) * nearest;
  }
  return result;
}

/// Empty if a cluster is.
std::vector<double> means(const Sample& sample, const std::vector<Label>& labels, int k) {
  std::vector<double> sums(k * sample.d);
  std::vector<double> sizes(k);
  for (std::size_t i = 0; i < sample.n; ++i) {
    sizes[labels[i]] += sample.weight(i);
    for (std::size_t j = 0; j < sample.d; ++j) {
      sums[labels[i] * sample.d + j] += sample.weight(i) * sample.row(i)[j];
    }
  }
  if (std::ranges::min(sizes) == 0) return {};
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] /= sizes[i / sample.d];
  return sums;
}

std::vector<double> seeds(const Sample& sample, int k) {
  const auto chosen = kmeans_plusplus(sample.rows(), {.n_clusters = k, .weights = sample.weights});
  REQUIRE(chosen.indices.size() == k);
  std::vector<double> centers;
  for (const Index i : chosen.indices) {
    centers.insert(centers.end(), sample.row(i), sample.row(i) + sample.d);
  }
  return centers;
}

TEST_CASE("seeds are distinct points that have weight") {
  for (const Sample& sample : samples()) {
    if (sample.metric.kind != Metric::Kind::euclidean) continue;
    INFO(sample.name());
    const int k = cluster_counts(sample).back();
    CHECK(!means(sample, assign(sample, seeds(sample, k)).labels, k).empty());
  }
}

// Each step is checked from the centres before it, so that rounding cannot part two runs.
TEST_CASE("every step of k-means is Lloyd's") {
  for (const Sample& sample : samples()) {
    if (sample.metric.kind != Metric::Kind::euclidean) continue;
    for (const int k : cluster_counts(sample)) {
      const std::vector<double> start = seeds(sample, k);
      std::vector<Label> labels = assign(sample, start).labels;
      for (int steps = 1; steps <= 4; ++steps) {
        INFO(sample.name(), ", k = ", k, ", step ", steps);
        const KMeansResult result = kmeans(sample.rows(), {.n_clusters = k,
                                                           .initial_centers = start,
                                                           .max_iter = steps,
                                                           .tol = 0,
                                                           .weights = sample.weights});
        const auto close = [&](double a, double b) {
          return std::abs(a - b) <= sample.tolerance() * (std::abs(b) + 1);
        };
        const std::vector<double> centers = means(sample, labels, k);
        if (!centers.empty()) CHECK(std::ranges::equal(result.centers, centers, close));
        const KMeansPrediction expected = assign(sample, result.centers);
        CHECK(result.labels == expected.labels);
        CHECK(close(result.inertia, expected.inertia));
        labels = expected.labels;
      }
    }
  }
}

TEST_CASE("prediction repeats a fit from either kind of start") {
  for (const Sample& sample : samples()) {
    if (sample.metric.kind != Metric::Kind::euclidean) continue;
    for (const KMeansInit init : {KMeansInit::kmeans_plusplus, KMeansInit::random}) {
      INFO(sample.name());
      const int k = cluster_counts(sample).back();
      const KMeansResult fit = kmeans(
          sample.rows(), {.n_clusters = k, .init = init, .n_init = 2, .weights = sample.weights});
      const KMeansPrediction again = kmeans_predict(
          sample.rows(), {.centers = fit.centers, .with_inertia = true, .weights = sample.weights});
      CHECK(fit.n_clusters_found == k);
      CHECK(fit.labels == assign(sample, fit.centers).labels);
      CHECK(again.labels == fit.labels);
      CHECK(again.inertia == doctest::Approx(fit.inertia).epsilon(sample.tolerance()));
    }
  }
}

TEST_CASE("k-means counts the clusters that it could fill") {
  const std::vector<double> values = {1, 1, 1, 4, 4, 4};
  const KMeansResult result = kmeans(dense(values.data(), 6, 1), {.n_clusters = 4});
  CHECK(result.n_clusters_found == 2);
  CHECK(result.inertia == 0);
}

TEST_CASE("k-means refuses bad input") {
  const std::vector<double> values = {0, 1, 2, 3, 4, 5};
  const std::vector<double> five(5, 1.0);
  const Data points = dense(values.data(), 3, 2);
  CHECK_THROWS_AS(kmeans(points, {.n_clusters = 4}), std::invalid_argument);
  CHECK_THROWS_AS(kmeans(points, {.n_clusters = 2, .initial_centers = five}),
                  std::invalid_argument);
  CHECK_THROWS_AS(kmeans(points, {.n_clusters = 2, .n_init = 0}), std::invalid_argument);
  CHECK_THROWS_AS(kmeans(points, {.n_clusters = 2, .weights = five}), std::invalid_argument);
  CHECK_THROWS_AS(kmeans(condensed(values.data(), 4), {.n_clusters = 2}), std::invalid_argument);
  CHECK_THROWS_AS(kmeans_predict(points, {.centers = five}), std::invalid_argument);
  CHECK_THROWS_AS(kmeans_predict(points, {}), std::invalid_argument);
}

}  // namespace
}  // namespace botrys::test
