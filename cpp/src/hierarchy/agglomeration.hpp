// The two orders in which clusters can be merged, however their distances are known.
#pragma once

#include "graph/graph.hpp"
#include "neighbors/nearest.hpp"

namespace botrys {

/// Clusters are named by numbers below size(). A merged one keeps the lower name.
class Agglomeration {
 public:
  Agglomeration() = default;
  Agglomeration(const Agglomeration&) = delete;
  Agglomeration& operator=(const Agglomeration&) = delete;
  virtual ~Agglomeration() = default;

  [[nodiscard]] virtual size_t size() const = 0;
  /// Writes nearest[c] for each of the clusters: the nearest other one, or else the point `none`
  /// and a distance that no other is within.
  virtual void find_nearest(View<Index> clusters, Neighbor* nearest) = 0;
  /// Merges b into a for each pair. No cluster is in two.
  virtual void merge(View<Edge> pairs) = 0;
};

// Both merge until `leave` clusters are left or none has a nearest, and append to `merges`. The
// clusters that these have merged away already take no part.

/// Merges clusters that are each other's nearest, many at once and in no order of height. That is
/// right for linkages under which a merge brings no cluster nearer (Bruynooghe, 1977).
void merge_reciprocal_pairs(Agglomeration& clusters, size_t leave, Buffer<Edge>& merges,
                            Runner& runner);

/// Merges the closest pair each time, under any linkage.
void merge_closest_pairs(Agglomeration& clusters, size_t leave, Buffer<Edge>& merges,
                         Runner& runner);

/// Throws unless the merges have left one of the `n` clusters, as they do unless distances
/// overflow.
void require_one_cluster(const Buffer<Edge>& merges, size_t n);

}  // namespace botrys
