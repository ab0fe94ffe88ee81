// Choosing clusters from a condensed tree, and scoring the rows.
#include <tuple>
#include <utility>

#include "base/labels.hpp"
#include "hdbscan/steps.hpp"
#include "prediction/nearest.hpp"

namespace botrys {
namespace {

/// Marks the clusters that are better than what lies below them.
std::vector<bool> by_excess_of_mass(const CondensedTree& tree, const Groups& children,
                                    const HdbscanOptions& options) {
  std::vector<bool> chosen(children.size());
  std::vector<double> best = tree.stabilities;
  std::vector<double> parts;
  for (size_t cluster = children.size(); cluster-- > (options.allow_single_cluster ? 0U : 1U);) {
    parts.clear();
    for (const Index child : children[cluster]) parts.push_back(best[child]);
    // In this order the sum does not depend on that of the rows.
    std::ranges::sort(parts);
    const double below = std::accumulate(parts.begin(), parts.end(), 0.0);
    chosen[cluster] = below <= best[cluster] && (options.max_cluster_size == 0 ||
                                                 tree.sizes[cluster] <= options.max_cluster_size);
    if (!chosen[cluster]) best[cluster] = below;
  }
  return chosen;
}

/// For each cluster: the highest chosen one at or above it, or `none`.
std::vector<Index> owners_of(const CondensedTree& tree, const std::vector<bool>& chosen) {
  std::vector<Index> owners(chosen.size(), none);
  for (Index cluster = 0; cluster < std::ssize(owners); ++cluster) {
    if (cluster > 0) owners[cluster] = owners[tree.parents[cluster]];
    if (owners[cluster] == none && chosen[cluster]) owners[cluster] = cluster;
  }
  return owners;
}

std::vector<Index> choose(const CondensedTree& tree, const HdbscanOptions& options,
                          Runner& runner) {
  const size_t count = tree.parents.size();
  if (tree.sizes[0] < options.min_cluster_size) return {none};
  const Groups children(tree.parents, count, runner);
  std::vector<bool> chosen(count);
  if (options.selection == ClusterSelection::excess_of_mass) {
    chosen = by_excess_of_mass(tree, children, options);
  } else {
    for (size_t cluster = options.allow_single_cluster ? 0 : 1; cluster < count; ++cluster)
      chosen[cluster] = children[cluster].empty();
  }
  // Malzer and Baum (2020).
  const std::vector<Index> owners = owners_of(tree, chosen);
  std::vector<bool> raised(count);
  for (size_t cluster = count; cluster-- > 1;) {
    const double birth = tree.births[cluster];
    const bool gives_way = raised[cluster] ? birth <= options.selection_epsilon
                                           : std::cmp_equal(owners[cluster], cluster) &&
                                                 birth < options.selection_epsilon;
    const Index parent = tree.parents[cluster];
    if (gives_way && (parent > 0 || options.allow_single_cluster))
      raised[parent] = chosen[parent] = true;
  }
  return owners_of(tree, chosen);
}

/// Turns labels that name clusters of the tree into numbers, and lists their peaks. Returns each
/// cluster's number.
std::vector<Label> rank_clusters(const Condensed& condensed, Weights weights,
                                 HdbscanClusters& result, Runner& runner) {
  std::vector<Label> numbers = number_by_first_rows(result.labels, weights);
  numbers.resize(condensed.peaks.size(), noise);
  Buffer<Index> order = indices_where(numbers.size(), runner,
                                      [&](size_t cluster) { return numbers[cluster] != noise; });
  std::ranges::sort(order, {}, [&](Index cluster) {
    return std::tuple(-condensed.tree.sizes[cluster], condensed.peaks[cluster], numbers[cluster]);
  });
  std::vector<Label> ranks(order.size());
  for (Label rank = 0; const Index cluster : order) {
    ranks[std::exchange(numbers[cluster], rank)] = rank;
    result.peaks.push_back(condensed.peaks[cluster]);
    ++rank;
  }
  runner.items(result.labels.size(), [&](size_t row) {
    if (Label& label = result.labels[row]; label != noise) label = ranks[label];
  });
  return numbers;
}

}  // namespace

HdbscanClusters select_clusters(Condensed condensed, const HdbscanOptions& options,
                                Predictor& predictor, Runner& runner) {
  const CondensedTree& tree = condensed.tree;
  const std::vector<Index> owners = choose(tree, options, runner);
  // The root has no birth. As a cluster it holds the rows that stay until it ends, or until
  // epsilon.
  const auto radius_of = [&](Index cluster) {
    if (cluster > 0) return just_below(tree.births[cluster]);
    return std::min(options.selection_epsilon > 0 ? options.selection_epsilon : condensed.deaths[0],
                    std::numeric_limits<double>::max());
  };
  std::vector<double> densest = condensed.peaks;
  for (size_t cluster = densest.size(); cluster-- > 1;) {
    densest[tree.parents[cluster]] = std::min(densest[tree.parents[cluster]], densest[cluster]);
  }
  const auto relative_density = [](double distance, double peak) {
    return distance == infinity ? 0 : distance <= peak ? 1 : peak / distance;
  };

  const size_t n = tree.row_clusters.size();
  HdbscanClusters result{filled<Label>(n), filled<double>(n), filled<double>(n), {}, {}};
  runner.items(n, [&](size_t row) {
    const double distance = tree.row_distances[row];
    const Index owner = owners[tree.row_clusters[row]];
    const bool is_member = owner != none && distance <= radius_of(owner);
    result.labels[row] = is_member ? owner : noise;
    result.probabilities[row] = is_member ? relative_density(distance, condensed.peaks[owner]) : 0;
    result.outlier_scores[row] = 1 - relative_density(distance, densest[tree.row_clusters[row]]);
  });
  std::vector<Label> numbers = rank_clusters(condensed, options.weights, result, runner);
  keep_labels(result.labels, predictor, runner, [&](size_t row) {
    return result.labels[row] != noise ? radius_of(owners[tree.row_clusters[row]]) : 0;
  });
  result.condensed = std::move(condensed.tree);
  result.condensed.labels = std::move(numbers);
  return result;
}

}  // namespace botrys
