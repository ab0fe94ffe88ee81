#include "centroid/growing.hpp"

#include <utility>

namespace botrys {

Grower::Grower(const Data& data, const GrowingOptions& options, Runner& runner)
    : rows(data, runner), options_(options), runner_(runner), random_(options.kmeans.seed) {
  require(data.layout == Data::Layout::dense && !options.kmeans.spherical,
          "X-means and G-means need dense points, not sparse ones, and are not spherical");
  check_kmeans_options(data, options.kmeans, runner);
  require_at_least("max_clusters", options.max_clusters, options.kmeans.n_clusters);
  fit = fit_kmeans(data, options.kmeans, runner);
}

Groups Grower::members() const {
  Buffer<Label> labels(fit.labels.size());
  for (size_t row = 0; row < labels.size(); ++row)
    labels[row] = weight_of(options_.kmeans.weights, row) > 0 ? fit.labels[row] : none;
  return {labels, k(), runner_};
}

void Grower::refit(View<double> centers) {
  KMeansOptions options = options_.kmeans;
  options.n_clusters = static_cast<int>(centers.size() / rows.data().columns);
  options.initial_centers = centers;
  fit = fit_kmeans(rows.data(), options, runner_);
}

KMeansResult Grower::bisect(const RowCopy& part) {
  // A Gaussian's two halves settle slowly, and are judged no differently for it.
  constexpr int most_iterations = 12;
  return fit_kmeans(part.data,
                    {.n_clusters = 2,
                     .max_iter = most_iterations,
                     .seed = static_cast<std::uint32_t>(random_.uniform() * 0x1p32),
                     .weights = part.weights},
                    runner_);
}

bool Grower::split(const Judge& judge, bool forced) {
  struct Split {
    double gain;
    size_t cluster;
    std::vector<double> centers;
  };
  const size_t room = static_cast<size_t>(options_.max_clusters) - k();
  const Groups clusters = members();
  std::vector<Split> splits;
  for (size_t c = 0; c < k() && room > 0; ++c) {
    if (clusters[c].size() < 2) continue;
    const RowCopy part = rows.copy(clusters[c], options_.kmeans.weights);
    KMeansResult halves = bisect(part);
    if (halves.n_clusters_found == 2)
      splits.push_back({judge(part, halves), c, std::move(halves.centers)});
  }
  std::ranges::stable_sort(splits, std::greater(), &Split::gain);
  const auto gaining = static_cast<size_t>(
      std::ranges::count_if(splits, [](const Split& one) { return one.gain > 0; }));
  splits.resize(std::min(room, gaining == 0 && forced ? splits.size() : gaining));
  if (splits.empty()) return false;
  const size_t d = rows.data().columns;
  std::vector<double> centers = fit.centers;
  for (const Split& one : splits) {
    std::copy_n(one.centers.data(), d, &centers[one.cluster * d]);
    centers.insert(centers.end(), one.centers.data() + d, one.centers.data() + 2 * d);
  }
  refit(centers);
  return true;
}

void Grower::merge(const Judge& judge) {
  // A cluster is tried with this many of its nearest.
  constexpr size_t neighbors = 2;
  const size_t d = rows.data().columns;
  while (true) {
    const Points centers(dense(fit.centers.data(), k(), d), squared_euclidean, runner_);
    std::vector<std::tuple<double, size_t, size_t>> pairs;
    Buffer<double> gaps(round_up(k(), strip_rows));
    for (size_t a = 0; a < k(); ++a) {
      centers.squares(centers.all(), &fit.centers[a * d], nullptr, gaps.data());
      gaps[a] = infinity;
      for (size_t i = 0; i < std::min(neighbors, k() - 1); ++i) {
        const size_t b = simd::kernels().argmin(gaps.data(), k());
        pairs.emplace_back(std::exchange(gaps[b], infinity), std::min(a, b), std::max(a, b));
      }
    }
    std::ranges::sort(pairs);
    pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());

    const Groups clusters = members();
    std::vector<bool> merged(k());
    std::vector<double> kept;
    size_t left = k();
    for (const auto& [gap, a, b] : pairs) {
      if (merged[a] || merged[b] || std::cmp_less_equal(left, options_.kmeans.n_clusters)) continue;
      std::vector<Index> both;
      std::ranges::merge(clusters[a], clusters[b], std::back_inserter(both));
      if (both.empty()) continue;
      const RowCopy part = rows.copy(both, options_.kmeans.weights);
      KMeansResult halves;
      for (const size_t c : {a, b})
        halves.centers.insert(halves.centers.end(), &fit.centers[c * d], &fit.centers[c * d] + d);
      for (const Index row : both)
        halves.labels.push_back(std::cmp_equal(fit.labels[row], a) ? 0 : 1);
      if (!clusters[a].empty() && !clusters[b].empty() && judge(part, halves) > 0) continue;
      const std::vector<double> mean =
          fit_kmeans(part.data, {.n_clusters = 1, .weights = part.weights}, runner_).centers;
      kept.insert(kept.end(), mean.begin(), mean.end());
      merged[a] = merged[b] = true;
      --left;
    }
    if (left == k()) return;
    for (size_t c = 0; c < k(); ++c) {
      if (!merged[c]) kept.insert(kept.end(), &fit.centers[c * d], &fit.centers[c * d] + d);
    }
    refit(kept);
  }
}

}  // namespace botrys
