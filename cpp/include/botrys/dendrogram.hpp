// A hierarchy as its merges, and what can be read from it. Nothing here recurses.
#pragma once

#include <botrys/distance.hpp>
#include <string>
#include <vector>

namespace botrys {

/// Rows are clusters 0 to n - 1, and merge i makes cluster n + i.
struct Merge {
  /// left < right, except after optimal_leaf_ordering.
  std::int64_t left = 0;
  std::int64_t right = 0;
  double height = 0;
  /// The number of rows in the new cluster.
  std::int64_t size = 0;
};

/// The n - 1 merges of a hierarchy, in the order made. Their heights ascend, except under centroid
/// and median linkage or a connectivity graph.
struct Dendrogram {
  std::vector<Merge> merges;
};

/// SciPy's (n - 1) x 4 linkage matrix, row after row.
BOTRYS_API std::vector<double> linkage_matrix(const Dendrogram& tree);
/// The reverse, which checks the matrix. The functions below trust their trees.
BOTRYS_API Dendrogram from_linkage_matrix(std::span<const double> matrix);

enum class Numbering : std::uint8_t {
  by_first_rows,
  /// As scikit-learn does: by their places in a binary heap, latest merge on top, in which undoing
  /// a merge adds its left part and replaces the top by its right part.
  by_heap,
};

/// Exactly `n_clusters` clusters: those left when the last merges are undone. About O(n) time.
BOTRYS_API std::vector<Label> cut(const Dendrogram& tree, int n_clusters,
                                  Numbering numbering = Numbering::by_first_rows);
/// The largest clusters that have no merge above `height`, numbered by their first rows.
BOTRYS_API std::vector<Label> cut_at_height(const Dendrogram& tree, double height);

enum class CutCriterion : std::uint8_t {
  /// No merge of a cluster is more than t standard deviations above the mean of those below it.
  inconsistent,
  /// No merge of a cluster is above t.
  distance,
  /// The lowest such cut that leaves at most t clusters.
  maxclust,
};

struct FclusterOptions {
  double t = 0;
  CutCriterion criterion = CutCriterion::inconsistent;
  /// The levels of merges, a merge's own included, that its inconsistency is measured against.
  int depth = 2;
};

/// Flat clusters with SciPy's numbers, which start at 1.
BOTRYS_API std::vector<Label> fcluster(const Dendrogram& tree, const FclusterOptions& options);

/// The rows from left to right.
BOTRYS_API std::vector<Index> leaf_order(const Dendrogram& tree);

/// The tree with its branches turned so that the distances between adjacent rows have the least sum
/// (Bar-Joseph et al., 2001). O(n^3) time at most, and quadratic memory.
BOTRYS_API Dendrogram optimal_leaf_ordering(const Dendrogram& tree, Data data,
                                            const PairwiseOptions& options = {},
                                            const Context& context = {});

/// Writes for each pair of rows the height of the merge that joins them, as a condensed matrix.
BOTRYS_API void cophenetic_distances(const Dendrogram& tree, std::span<double> out,
                                     const Context& context = {});

/// Pearson's correlation between those heights and the distances, or NaN if either is constant.
/// O(n^2) distances, linear memory.
BOTRYS_API double cophenetic_correlation(const Dendrogram& tree, Data data,
                                         const PairwiseOptions& options = {},
                                         const Context& context = {});

/// The mean over the rows of 1 - (the height of its first merge / the greatest height), or 0 if all
/// heights are 0 (Kaufman and Rousseeuw, 1990). For DIANA's tree it is the divisive coefficient.
BOTRYS_API double agglomerative_coefficient(const Dendrogram& tree);

/// The tree in Newick's format. Names are quoted, and without any the rows have their numbers. A
/// branch's length is the difference of the heights at its ends.
BOTRYS_API std::string newick(const Dendrogram& tree, std::span<const std::string> names = {});

}  // namespace botrys
