// Agglomerative hierarchies.
#pragma once

#include <botrys/distance.hpp>
#include <vector>

namespace botrys {

/// Rows are clusters 0 to n - 1, and merge i makes cluster n + i.
struct Merge {
  /// left < right.
  std::int64_t left = 0;
  std::int64_t right = 0;
  double height = 0;
  /// The number of rows in the new cluster.
  std::int64_t size = 0;
};

/// The n - 1 merges of a hierarchy, lowest first.
struct Dendrogram {
  std::vector<Merge> merges;
};

/// SciPy's (n - 1) x 4 linkage matrix, row after row.
BOTRYS_API std::vector<double> linkage_matrix(const Dendrogram& tree);

enum class Linkage : std::uint8_t { single, complete };

enum class LinkageAlgorithm : std::uint8_t {
  /// The fastest exact route.
  automatic,
  /// Single linkage by Sibson (1973): O(n^2) distances, linear memory.
  slink,
  /// Defays (1977): O(n^2) distances, linear memory. It depends on row order and is not exact
  /// complete linkage.
  clink,
};

struct LinkageOptions {
  Linkage method = Linkage::single;
  Metric metric = {};
  LinkageAlgorithm algorithm = LinkageAlgorithm::automatic;
};

/// The hierarchy of points or of their distances. Single linkage takes linear memory, and about
/// O(n log n) time in few dimensions. Complete linkage takes O(n^2) distances and quadratic memory,
/// and throws TooLarge if that cannot fit. Where distances tie, the result is deterministic and
/// every merge joins a closest pair of clusters.
BOTRYS_API Dendrogram linkage(Data data, const LinkageOptions& options = {},
                              const Context& context = {});

}  // namespace botrys
