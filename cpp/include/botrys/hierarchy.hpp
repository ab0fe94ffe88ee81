// Methods that merge or split clusters.
#pragma once

#include <botrys/dendrogram.hpp>
#include <vector>

namespace botrys {

/// The distance between two clusters.
enum class Linkage : std::uint8_t {
  /// That of their nearest rows.
  single,
  /// That of their farthest rows.
  complete,
  /// The mean over their pairs of rows (UPGMA).
  average,
  /// The mean of the distances from a cluster's two parts (WPGMA).
  weighted,
  /// The root of twice what merging them adds to the sum of squares. Euclidean only, as are the
  /// next two.
  ward,
  /// That of their means (UPGMC).
  centroid,
  /// That of their centres, each midway between those of its two parts (WPGMC).
  median,
};

enum class LinkageAlgorithm : std::uint8_t {
  /// The fastest exact route.
  automatic,
  /// Single linkage by Sibson (1973): O(n^2) distances, linear memory.
  slink,
  /// Defays (1977): O(n^2) distances, linear memory. It depends on row order and is not exact
  /// complete linkage.
  clink,
};

/// A graph on the rows, in compressed sparse rows. An edge stored in one direction counts in both.
struct Connectivity {
  std::span<const std::int64_t> row_starts = {};
  std::span<const Index> column_indices = {};
};

/// Of the rows that have weight.
BOTRYS_API int count_components(const Connectivity& connectivity, Weights weights = {});

struct LinkageOptions {
  Linkage method = Linkage::single;
  Metric metric = {};
  LinkageAlgorithm algorithm = LinkageAlgorithm::automatic;
  /// A row of weight 0 joins the nearest other row first, at height 0.
  Weights weights = {};
  /// If given, only clusters that an edge joins may merge, and only those edges count as pairs of
  /// rows. Every two of its components are joined at their closest rows.
  Connectivity connectivity = {};
};

/// The hierarchy of points or of their distances. Where distances tie, the result is deterministic
/// and every merge joins a closest pair of clusters.
///
/// On points, single, Ward, centroid and median linkage take linear memory, and about O(n log n)
/// time in few dimensions. The rest take O(n^2) distances, and end on a matrix of the clusters that
/// their early merges leave, which in few dimensions is small. They throw TooLarge if it cannot
/// fit.
BOTRYS_API Dendrogram linkage(Data data, const LinkageOptions& options = {},
                              const Context& context = {});

struct DianaOptions {
  Metric metric = {};
  /// As in LinkageOptions.
  Weights weights = {};
};

/// DIANA (Kaufman and Rousseeuw, 1990). A cluster is split by moving rows to a splinter group, the
/// most eager first and the lowest of equals; its height is its diameter. O(n^2) distances unless
/// the splits are lopsided, and linear memory.
BOTRYS_API Dendrogram diana(Data data, const DianaOptions& options = {},
                            const Context& context = {});

struct CureOptions {
  int n_clusters = 2;
  /// The most well-scattered rows that stand for a cluster.
  int n_representatives = 10;
  /// The share of the way to the cluster's mean that they are moved, from 0 to 1.
  double shrink = 0.3;
  /// A row of weight 0 is labelled as a new point is.
  Weights weights = {};
};

struct CureResult {
  /// Clusters are numbered by their first rows. There are fewer if there are fewer distinct rows.
  std::vector<Label> labels;
  /// Row after row, and cluster after cluster. A new point belongs with the first nearest.
  std::vector<double> representatives;
  std::vector<Label> representative_labels;
};

/// CURE (Guha et al., 1998), on all rows: merges the clusters whose representatives are closest.
/// Euclidean. Linear memory; about O(n log n) time in few dimensions while clusters grow evenly.
BOTRYS_API CureResult cure(Data data, const CureOptions& options = {}, const Context& context = {});

}  // namespace botrys
