// The relatives of k-means, and the methods of one pass, on every sample.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

using std::size_t;

bool is_plain(const Sample& sample) { return sample.n >= 20 && sample.n <= 1500; }

KMeansOptions options_for(const Sample& sample) {
  return {.n_clusters = 5, .max_iter = 20, .weights = sample.weights};
}

void check_inertia(const Sample& sample, const KMeansResult& result) {
  double sum = 0;
  for (size_t row = 0; row < sample.n; ++row) {
    const double* center = &result.centers.at(result.labels.at(row) * sample.d);
    sum += sample.weight(row) * squared_distance(sample.row(row), center, sample.d);
  }
  CHECK(result.inertia == doctest::Approx(sum).epsilon(sample.tolerance()));
}

TEST_CASE("each relative of k-means reports the inertia of its labels") {
  for (const Sample& sample : samples()) {
    if (!is_plain(sample)) continue;
    CAPTURE(sample.name());
    const Data rows = sample.rows();
    KMeansOptions options = options_for(sample);
    check_inertia(sample, xmeans(rows, {.kmeans = options, .max_clusters = 9}));
    check_inertia(sample, gmeans(rows, {.kmeans = options, .max_clusters = 9}));
    check_inertia(sample,
                  self_organizing_map(rows, {3, 4, true, {}, 0.5, 5, false, 0, sample.weights}));

    const auto split = bisecting_kmeans(rows, {options});
    check_inertia(sample, split);
    const BisectingPredictOptions tree{{split.splits.centers, split.splits.next}, split.centers};
    CHECK(bisecting_predict(rows, tree).labels == split.labels);

    const std::vector<Index> together{0, 1, 1, 2};
    const std::vector<Index> apart{2, 3, 3, 4};
    const auto constrained = cop_kmeans(rows, {options, together, apart});
    check_inertia(sample, constrained);
    CHECK(constrained.labels[0] == constrained.labels[2]);
    CHECK(constrained.labels[0] != constrained.labels[3]);

    const auto batches = minibatch_kmeans(rows, {.kmeans = options, .batch_size = 64});
    check_inertia(sample, {batches.state.centers, batches.placed.labels, batches.placed.inertia});
    options.algorithm = KMeansAlgorithm::hartigan_wong;
    check_inertia(sample, kmeans(rows, options));
  }
}

TEST_CASE("medians, fuzzy and kernel centres place their own rows as the fit did") {
  for (const Sample& sample : samples()) {
    if (!is_plain(sample)) continue;
    CAPTURE(sample.name());
    const Data rows = sample.rows();
    const auto fuzzy = fuzzy_cmeans(rows, {options_for(sample), 1.5});
    CHECK(fuzzy_predict(rows, {fuzzy.centers, 1.5}).memberships == fuzzy.memberships);
    CHECK(std::accumulate(fuzzy.memberships.begin(), fuzzy.memberships.end(), 0.0) ==
          doctest::Approx(sample.n));

    const auto medians = kmedians(rows, options_for(sample));
    const Data centers = dense(medians.centers.data(), 5, sample.d);
    CHECK(
        kmedoids_predict(rows, {.centers = centers, .metric = {Metric::Kind::manhattan}}).labels ==
        medians.labels);

    const auto fit = kernel_kmeans(rows, {.n_clusters = 3, .n_init = 2, .weights = sample.weights});
    CHECK(kernel_kmeans_predict(
              rows, {rows, {.gamma = fit.gamma}, fit.members, fit.parts, fit.squared_lengths}) ==
          fit.labels);
  }
}

TEST_CASE("one pass keeps every row's weight, and covers every row") {
  for (const Sample& sample : samples()) {
    if (!is_plain(sample) || sample.weighted) continue;
    CAPTURE(sample.name());
    const BirchOptions options{.branching_factor = 4};
    const auto twice = birch(sample.rows(), birch(sample.rows(), {}, options).tree, options);
    CHECK(std::accumulate(twice.weights.begin(), twice.weights.end(), 0.0) ==
          doctest::Approx(2 * sample.n));

    std::vector<double> centers;
    for (const Index row : canopy_centers(sample.rows(), {.radius = 3}))
      centers.insert(centers.end(), sample.row(row), sample.row(row) + sample.d);
    const auto members = canopy_members(
        sample.rows(),
        {.radius = 3, .centers = dense(centers.data(), centers.size() / sample.d, sample.d)});
    CHECK(std::ranges::adjacent_find(members.row_starts) == members.row_starts.end());
  }
}

TEST_CASE("a spoiled tree of either kind is refused") {
  const std::vector<double> values{0, 10, 20, 30, 40, 50};
  const Data rows = dense(values.data(), values.size(), 1);
  BirchTree tree = birch(rows, {}, {.branching_factor = 2}).tree;
  std::ranges::fill(tree.links, 1000);
  CHECK_THROWS_AS(birch(rows, tree, {.branching_factor = 2}), std::invalid_argument);

  auto split = bisecting_kmeans(rows, {{.n_clusters = 3}});
  std::ranges::fill(split.splits.next, 0);
  CHECK_THROWS_AS(
      bisecting_predict(rows, {{split.splits.centers, split.splits.next}, split.centers}),
      std::invalid_argument);
}

}  // namespace
}  // namespace botrys::test
