// HDBSCAN: the most lasting of DBSCAN's clusters over all radii.
#pragma once

#include <botrys/predictor.hpp>
#include <vector>

namespace botrys {

enum class ClusterSelection : std::uint8_t {
  /// The disjoint clusters whose stabilities have the greatest sum.
  excess_of_mass,
  /// Those that never split.
  leaf,
};

struct HdbscanOptions {
  /// Sizes are weights.
  int min_cluster_size = 5;
  /// A row's core distance is the radius at which its neighbours, itself included, weigh this much.
  /// 0 means min_cluster_size.
  int min_samples = 0;
  Metric metric = {};
  /// Distances, but not core distances, are divided by this.
  double alpha = 1;
  ClusterSelection selection = ClusterSelection::excess_of_mass;
  /// A cluster that splits off below this distance gives way to the first above it that does not.
  double selection_epsilon = 0;
  /// For excess_of_mass; 0 is no limit.
  int max_cluster_size = 0;
  bool allow_single_cluster = false;
  /// A row of weight 0 is labelled as a new point is.
  Weights weights = {};
};

/// A minimum spanning tree under mutual reachability: the greatest of a pair's distance and their
/// core distances. Its n - 1 edges ascend, and are infinite between rows that nothing joins.
template <template <class> class Array>
struct ReachabilityArrays {
  /// Two rows an edge.
  Array<Index> ends;
  Array<double> lengths;
  /// By row. A row of weight 0 has that of its nearest other row, and one edge, to that row.
  Array<double> core_distances;
};

using ReachabilityTree = ReachabilityArrays<Vector>;
using ReachabilityView = ReachabilityArrays<View>;

inline ReachabilityView view(const ReachabilityTree& tree) {
  return {tree.ends, tree.lengths, tree.core_distances};
}

/// The clusters of every radius that are large enough. Edges of one length are cut together, so a
/// cluster may split into more than two. Cluster 0 is the root, and parents come first.
struct CondensedTree {
  /// For each cluster: its parent, or -1; the distance below which it is apart; its size then; its
  /// stability; and its label, or noise if it was not selected.
  std::vector<Index> parents;
  std::vector<double> births;
  std::vector<double> sizes;
  std::vector<double> stabilities;
  std::vector<Label> labels;
  /// For each row: the last cluster that it is in, and the distance below which it is in none.
  std::vector<Index> row_clusters;
  std::vector<double> row_distances;
};

struct HdbscanClusters {
  /// Clusters are numbered largest first, then densest first, and then by their first rows.
  std::vector<Label> labels;
  /// A row's density, which is 1 / its row_distance, over the peak of its cluster; at most 1, and 0
  /// for noise.
  std::vector<double> probabilities;
  /// GLOSH: 1 - that density over the greatest in or below the row's last cluster.
  std::vector<double> outlier_scores;
  /// By label, 1 / the peak: the least distance at which a row leaves the cluster or it splits.
  /// Here and in GLOSH, the distance 0 of repeated rows does not count.
  std::vector<double> peaks;
  CondensedTree condensed;
};

struct HdbscanResult {
  ReachabilityTree tree;
  HdbscanClusters clusters;
  /// For nearest_predict. A row's radius is the distance up to which it would stay in its cluster.
  Predictor predictor;
};

/// HDBSCAN* (Campello et al., 2015), whose partition does not depend on the order of the rows.
/// About O(n log n) time in few dimensions and O(n^2 d) at most; linear memory.
BOTRYS_API HdbscanResult hdbscan(Data data, const HdbscanOptions& options = {},
                                 const Context& context = {});

/// The clusters of a fit's tree under other options, in about O(n) time. It reads neither metric,
/// min_samples nor alpha, and needs the fit's weights. It sets the `labels` and `radii` of the
/// predictor, whose other arrays hold for any options.
BOTRYS_API HdbscanClusters hdbscan_extract(const ReachabilityView& tree,
                                           const HdbscanOptions& options, Predictor& predictor,
                                           const Context& context = {});

struct DbscanCutOptions {
  double eps = 0.5;
  int min_cluster_size = 5;
  Weights weights = {};
};

/// The clusters of DBSCAN's core rows at a radius, from a fit's tree. All other rows are noise.
BOTRYS_API std::vector<Label> hdbscan_cut(const ReachabilityView& tree,
                                          const DbscanCutOptions& options,
                                          const Context& context = {});

struct MembershipOptions {
  /// As in PredictOptions.
  Data training = {};
  PredictorView predictor = {};
  Metric metric = {};
  /// From the fit's result.
  View<double> core_distances = {};
  View<double> row_distances = {};
  View<double> peaks = {};
};

/// Each query's membership of each cluster, query after query. Its shares go by 1 / r^2, where r is
/// the distance to the cluster's nearest row, but at least the core distance of the nearest
/// training row. They add up to its probability in the nearest cluster, which for noise is small.
BOTRYS_API std::vector<double> hdbscan_membership(Data data, const MembershipOptions& options,
                                                  const Context& context = {});

}  // namespace botrys
