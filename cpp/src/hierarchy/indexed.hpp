// Clusters that find each other through an index of their centres, in linear memory.
#pragma once

#include "hierarchy/agglomeration.hpp"
#include "hierarchy/centers.hpp"
#include "hierarchy/members.hpp"
#include "neighbors/moving.hpp"

namespace botrys {

class IndexedClusters : public Agglomeration {
 public:
  IndexedClusters(const Points& points, const Leaves& leaves, Linkage method, Runner& runner);

  /// From now on the linkage is the members', which under a convex metric is never less than the
  /// distance between the centres.
  void measure_by(Members& members) { members_ = &members; }

  [[nodiscard]] size_t size() const override { return centers_.sizes.size(); }
  void find_nearest(View<Index> clusters, Neighbor* nearest) override;
  void merge(View<Edge> pairs) override;

 private:
  struct Finder;

  Runner& runner_;
  Centers centers_;
  MovingIndex index_;
  Members* members_ = nullptr;
  /// Centers::term at each of the index's positions, and no less than the greatest in each node.
  Buffer<double> terms_;
  Buffer<double> node_terms_;
  PerWorker<Members::Scratch> scratch_;
};

}  // namespace botrys
