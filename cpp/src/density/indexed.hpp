// DBSCAN's steps on an index. Labels are by position, and `not_core` for points that are not core.
#pragma once

#include "graph/expansion.hpp"
#include "neighbors/search.hpp"

namespace botrys {

struct CoreLabels {
  /// With room to read a whole leaf's lanes past the end.
  Buffer<Label> labels;
  /// For each leaf: its points that are not core but have neighbours.
  Buffer<Mask> fringe;
};

CoreLabels label_core_points(const NeighborIndex& index, double radius, Weights weights,
                             double core_weight, Runner& runner);

/// Finds for each query the lowest label of a core point in range.
class LowestLabel : public Visitor {
 public:
  static constexpr bool needs_distances = false;

  /// `node_labels` has the lowest label in each node.
  LowestLabel(View<Label> labels, View<Label> node_labels)
      : labels_(labels), node_labels_(node_labels) {
    std::ranges::fill(lowest_, not_core);
  }

  Label operator[](size_t query) const {
    return lowest_[query] == not_core ? noise : static_cast<Label>(lowest_[query]);
  }

  [[nodiscard]] Mask wanted(Index node, Mask queries) const {
    return queries & ~simd::kernels().lanes_at_most(lowest_, 64, node_labels_[node]);
  }

  Mask targets(const Leaf& leaf, size_t /*query*/) {
    if (std::exchange(leaf_, leaf.id) != leaf.id) {
      cores_ = leaf.members & ~simd::kernels().equal_lanes(&labels_[leaf.first], not_core);
    }
    return cores_;
  }

  void found(const Leaf& leaf, size_t query, Mask hits, const double* /*distances*/) {
    Label lowest = not_core;
    for (; hits != 0 && lowest > node_labels_[leaf.id]; hits &= hits - 1) {
      lowest = std::min(lowest, labels_[leaf.first + lowest_lane(hits)]);
    }
    lowest_[query] = std::min<double>(lowest_[query], lowest);
  }

 private:
  View<Label> labels_;
  View<Label> node_labels_;
  /// Doubles, as the kernel that compares them reads.
  double lowest_[64];
  Index leaf_ = none;
  Mask cores_ = 0;
};

}  // namespace botrys
