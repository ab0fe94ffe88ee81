#include <array>
#include <botrys/variants.hpp>
#include <utility>

#include "base/labels.hpp"
#include "centroid/rows.hpp"

namespace botrys {
namespace {

/// The rows of a node, parted by their labels.
std::array<std::vector<Index>, 2> halves_of(View<Index> rows, View<Label> labels) {
  std::array<std::vector<Index>, 2> halves;
  for (size_t i = 0; i < rows.size(); ++i) halves[labels[i]].push_back(rows[i]);
  return halves;
}

std::vector<Index> all_rows(size_t n) {
  std::vector<Index> rows(n);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

double inertia_of(const KMeansRows& rows, View<double> centers, View<Label> labels,
                  Weights weights) {
  const std::vector<double> inertias = rows.sizes(centers, labels, weights).inertias;
  return std::accumulate(inertias.begin(), inertias.end(), 0.0);
}

}  // namespace

BisectingResult bisecting_kmeans(Data points, const BisectingOptions& options,
                                 const Context& context) {
  Runner runner(context);
  KMeansOptions each = options.kmeans;
  require(each.initial_centers.empty() && !each.spherical,
          "bisecting k-means takes no initial centres, and is not spherical");
  const size_t k = check_kmeans_options(points, each, runner);
  const size_t d = points.columns;
  const KMeansRows all(points, runner);
  BisectingResult result;
  if (k == 1) {
    static_cast<KMeansResult&>(result) = fit_kmeans(all.data(), each, runner);
    return result;
  }

  struct Leaf {
    /// `none` for the root.
    Index node;
    std::vector<Index> rows;
    /// 0 if it cannot be split.
    double score;
  };
  // Left to right.
  std::vector<Leaf> leaves{{none, all_rows(points.rows), 1}};
  auto& [node_centers, next] = result.splits;
  Random random(each.seed);
  each.n_clusters = 2;
  while (leaves.size() < k) {
    const auto leaf = std::ranges::max_element(leaves, {}, &Leaf::score);
    if (leaf->score == 0) break;
    const bool is_root = leaf->node == none;
    const RowCopy part =
        is_root ? RowCopy{all.data(), {}, {}} : all.copy(leaf->rows, options.kmeans.weights);
    each.weights = is_root ? options.kmeans.weights : Weights(part.weights);
    each.seed = static_cast<std::uint32_t>(random.uniform() * 0x1p32);
    leaf->score = 0;
    if (check_weights(each.weights, part.data.rows) < 2) continue;
    const KMeansResult split = fit_kmeans(part.data, each, runner);
    if (split.n_clusters_found < 2 && !is_root) continue;
    const ClusterSizes sizes =
        KMeansRows(part.data, runner).sizes(split.centers, split.labels, each.weights);
    const auto score = [&](size_t side) {
      return options.by_weight && sizes.inertias[side] > 0 ? sizes.weights[side]
                                                           : sizes.inertias[side];
    };
    const auto first = static_cast<Index>(next.size());
    if (!is_root) next[leaf->node] = first / 2;
    next.resize(next.size() + 2);
    node_centers.insert(node_centers.end(), split.centers.begin(), split.centers.end());
    result.n_iter += split.n_iter;
    auto halves = halves_of(leaf->rows, split.labels);
    *leaf = {first, std::move(halves[0]), score(0)};
    leaves.insert(leaf + 1, {first + 1, std::move(halves[1]), score(1)});
  }

  result.labels = filled<Label>(points.rows);
  for (size_t label = 0; label < k; ++label) {
    const Leaf& leaf = leaves[std::min(label, leaves.size() - 1)];
    result.centers.insert(result.centers.end(), &node_centers[leaf.node * d],
                          &node_centers[leaf.node * d] + d);
    if (label >= leaves.size()) continue;
    next[leaf.node] = -1 - static_cast<Label>(label);
    for (const Index row : leaf.rows) result.labels[row] = static_cast<Label>(label);
  }
  result.inertia = inertia_of(all, result.centers, result.labels, options.kmeans.weights);
  result.n_clusters_found = count_clusters(result.labels, options.kmeans.weights, k);
  return result;
}

KMeansPrediction bisecting_predict(Data points, const BisectingPredictOptions& options,
                                   const Context& context) {
  Runner runner(context);
  const KMeansRows all(points, runner);
  check_weights(options.weights, points.rows);
  const auto [centers, next] = options.splits;
  const size_t d = points.columns;
  bool fits = next.size() % 2 == 0 && centers.size() == next.size() * d &&
              !options.centers.empty() && options.centers.size() % d == 0;
  for (size_t node = 0; node < next.size(); ++node) {
    fits &= next[node] < 0 ? std::cmp_less(-1 - next[node], options.centers.size() / d)
                           : std::cmp_greater(next[node], node / 2) &&
                                 std::cmp_less(next[node], next.size() / 2);
  }
  require(fits, "the splits do not come from a fit on points of ", d, " columns");

  KMeansPrediction prediction{filled<Label>(points.rows)};
  std::vector<std::vector<Index>> reaching(next.size() / 2);
  if (!next.empty()) reaching[0] = all_rows(points.rows);
  for (size_t split = 0; split < reaching.size(); ++split) {
    const std::vector<Index> rows = std::move(reaching[split]);
    if (rows.empty()) continue;
    auto halves = halves_of(rows, predict_kmeans(split > 0 ? all.copy(rows, {}).data : all.data(),
                                                 {centers.subspan(2 * split * d, 2 * d)}, runner)
                                      .labels);
    for (size_t side = 0; side < 2; ++side) {
      const Index onward = next[2 * split + side];
      if (onward >= 0) {
        reaching[onward] = std::move(halves[side]);
      } else {
        for (const Index row : halves[side]) prediction.labels[row] = -1 - onward;
      }
    }
  }
  prediction.inertia = inertia_of(all, options.centers, prediction.labels, options.weights);
  return prediction;
}

}  // namespace botrys
