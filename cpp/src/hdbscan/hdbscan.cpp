#include <utility>

#include "base/labels.hpp"
#include "base/union_find.hpp"
#include "distance/input.hpp"
#include "hdbscan/steps.hpp"

namespace botrys {
namespace {

void check_options(const HdbscanOptions& options) {
  require_at_least("min_cluster_size", options.min_cluster_size, 2);
  require_at_least("min_samples", options.min_samples, 0);
  require_at_least("max_cluster_size", options.max_cluster_size, 0);
  require_at_least("cluster_selection_epsilon", options.selection_epsilon, 0);
  require(options.alpha > 0 && options.alpha < infinity, "alpha must be positive and finite, not ",
          options.alpha);
}

/// Returns the sets that the edges up to a length make.
UnionFind check_tree(const ReachabilityView& tree, Weights weights, double length, Runner& runner) {
  const size_t n = tree.core_distances.size();
  const auto is_distance = [](double value) { return value >= 0; };
  require(tree.lengths.size() + 1 == n && tree.ends.size() == 2 * (n - 1) &&
              std::ranges::all_of(tree.lengths, is_distance) &&
              std::ranges::all_of(tree.core_distances, is_distance) &&
              std::ranges::is_sorted(tree.lengths) &&
              std::ranges::all_of(tree.ends,
                                  [&](Index row) { return row >= 0 && std::cmp_less(row, n); }),
          "the tree does not come from a fit of HDBSCAN");
  check_weights(weights, n);
  UnionFind sets(n, runner);
  for (size_t edge = 0; edge + 1 < n && tree.lengths[edge] <= length; ++edge) {
    const Index a = sets.find(tree.ends[2 * edge]);
    const Index b = sets.find(tree.ends[2 * edge + 1]);
    require(a != b, "the tree does not come from a fit of HDBSCAN: it has a cycle");
    sets.unite(a, b);
  }
  return sets;
}

HdbscanClusters extract(const ReachabilityView& tree, const HdbscanOptions& options,
                        Predictor& predictor, Runner& runner) {
  return select_clusters(condense(tree, options.weights, options.min_cluster_size, runner), options,
                         predictor, runner);
}

}  // namespace

HdbscanResult hdbscan(Data data, const HdbscanOptions& options, const Context& context) {
  check_options(options);
  require_rows(data);
  check_weights(options.weights, data.rows);
  Runner runner(context);
  HdbscanResult result;
  result.tree = reachability_tree(data, options, result.predictor, runner);
  result.clusters = extract(view(result.tree), options, result.predictor, runner);
  return result;
}

HdbscanClusters hdbscan_extract(const ReachabilityView& tree, const HdbscanOptions& options,
                                Predictor& predictor, const Context& context) {
  check_options(options);
  Runner runner(context);
  check_tree(tree, options.weights, infinity, runner);
  return extract(tree, options, predictor, runner);
}

std::vector<Label> hdbscan_cut(const ReachabilityView& tree, const DbscanCutOptions& options,
                               const Context& context) {
  require_at_least("cut_distance", options.eps, 0);
  require_at_least("min_cluster_size", options.min_cluster_size, 1);
  Runner runner(context);
  const double eps = std::min(options.eps, std::numeric_limits<double>::max());
  UnionFind sets = check_tree(tree, options.weights, eps, runner);
  const size_t n = tree.core_distances.size();
  std::vector<Label> labels(n);
  std::vector<double> sizes(n);
  for (size_t row = 0; row < n; ++row)
    sizes[labels[row] = sets.find(static_cast<Index>(row))] += weight_of(options.weights, row);
  for (size_t row = 0; row < n; ++row) {
    if (sizes[labels[row]] < options.min_cluster_size || tree.core_distances[row] > eps)
      labels[row] = noise;
  }
  number_by_first_rows(labels, options.weights);
  return labels;
}

}  // namespace botrys
