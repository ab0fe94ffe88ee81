// Clusters as their members, for linkages that are a mean or the greatest of the pairs' distances.
#pragma once

#include "hierarchy/methods.hpp"

namespace botrys {

/// Points are places among the leaves, and a cluster is named by one of its points.
class Members {
 public:
  /// One thread's space.
  struct Scratch {
    Buffer<Index> rows;
    Block blocks[2];
    Buffer<double> shares[2];
    Buffer<double> tile;
    Buffer<double> folded;
  };

  /// Borrows the distances.
  Members(const Distances& given, const Leaves& leaves, Linkage linkage);

  [[nodiscard]] size_t size() const { return rows.size(); }
  /// Otherwise the linkage is a mean. Its values are finished distances, and these reduced ones.
  [[nodiscard]] bool is_farthest() const { return method == Linkage::complete; }

  template <class Visit>
  void for_each(Index cluster, const Visit& visit) const {
    Index point = cluster;
    do {
      visit(point);
      point = next_[point];
    } while (point != cluster);
  }

  /// Threads may merge different clusters at once.
  void merge(Index kept, Index gone);
  /// Measures every pair.
  double between(Index a, Index b, Scratch& scratch) const;

  const Distances& distances;
  Linkage method;
  /// For each point: its row, its cluster, and its share of that cluster.
  Buffer<Index> rows;
  Buffer<Index> cluster_of;
  Buffer<double> shares;
  /// For each cluster: its weight and its number of points.
  Buffer<double> sizes;
  Buffer<Index> counts;

 private:
  /// Each cluster's members form a ring.
  Buffer<Index> next_;
};

}  // namespace botrys
