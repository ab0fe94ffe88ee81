#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

TEST_CASE("HDBSCAN's tree is minimal, and points and distances give one result") {
  for (const Sample& sample : samples()) {
    if (sample.n < 30) continue;
    INFO(sample.name());
    Matrix matrix(sample);
    const HdbscanOptions options{.min_cluster_size = 8,
                                 .min_samples = 4,
                                 .metric = sample.metric,
                                 .weights = sample.weights};
    const HdbscanResult result = hdbscan(sample.rows(), options);
    const std::vector<Label>& labels = result.clusters.labels;
    CHECK(hdbscan(matrix.square(), options).clusters.labels == labels);
    CHECK(nearest_predict(sample.rows(), {sample.rows(), view(result.predictor), sample.metric}) ==
          labels);
    if (sample.weighted) continue;

    const std::vector<double> cores = k_distances(matrix.square(), {.min_samples = 4});
    CHECK(result.tree.core_distances == cores);
    for (std::size_t i = 0; i < matrix.values.size(); ++i) {
      const std::size_t row = i / sample.n;
      const std::size_t column = i % sample.n;
      if (row != column) matrix.values[i] = std::max({matrix.values[i], cores[row], cores[column]});
    }
    const Dendrogram tree = linkage(matrix.square(), {.algorithm = LinkageAlgorithm::slink});
    CHECK(std::ranges::equal(result.tree.lengths, tree.merges, {}, {}, &Merge::height));
  }
}

TEST_CASE("a fit's tree gives other clusters, cuts, memberships and centres") {
  const std::vector<double> values{0, 1, 2, 6, 7, 8, 50, 51, 52, 53, 200};
  const Data points = dense(values.data(), values.size(), 1);
  HdbscanResult fit = hdbscan(points, {.min_cluster_size = 3, .min_samples = 2});
  CHECK(fit.clusters.labels == std::vector<Label>{1, 1, 1, 2, 2, 2, 0, 0, 0, 0, noise});
  CHECK(cluster_means(points, fit.clusters.labels) == std::vector<double>{51.5, 1, 7});
  CHECK(cluster_medoids(points, fit.clusters.labels) == std::vector<Index>{7, 1, 4});
  CHECK(hdbscan_cut(view(fit.tree), {.eps = 2, .min_cluster_size = 4}) ==
        std::vector<Label>{-1, -1, -1, -1, -1, -1, 0, 0, 0, 0, -1});

  const HdbscanClusters coarse =
      hdbscan_extract(view(fit.tree), {.min_cluster_size = 4}, fit.predictor);
  CHECK(coarse.labels == std::vector<Label>{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, noise});
  // The query is 14 from one cluster, whose peak is at 4, and 28 from the other.
  const double query = 22;
  const std::vector<double> shares =
      hdbscan_membership(dense(&query, 1, 1), {points,
                                               view(fit.predictor),
                                               {},
                                               fit.tree.core_distances,
                                               coarse.condensed.row_distances,
                                               coarse.peaks});
  REQUIRE(shares.size() == 2);
  CHECK(shares[0] == doctest::Approx(0.8 * 4 / 14));
  CHECK(shares[1] == doctest::Approx(0.2 * 4 / 14));
}

}  // namespace
}  // namespace botrys::test
