// Each point's nearest neighbours.
#pragma once

#include "distance/distances.hpp"
#include "neighbors/index.hpp"

namespace botrys {

struct Neighbor {
  /// Reduced.
  double distance;
  Index point;
};

/// The least of the distances within which the points weigh this much, or infinity. Reorders them.
double radius_holding(std::span<Neighbor> points, Weights weights, double weight);

struct NeighborRule {
  /// A point's core distance is the least within which the points, itself included, weigh this
  /// much. Its list holds the others within that distance, and those that may tie with it.
  double weight;
  Weights weights = {};
  /// No neighbour is further than this reduced distance.
  double limit = infinity;
  /// No list is longer.
  size_t capacity;
  /// Lists go past the core distance if they would be shorter than this.
  size_t shortest = 0;

  /// The `count` nearest others.
  static NeighborRule nearest(size_t count) {
    return {static_cast<double>(count + 1), {}, infinity, count};
  }
};

class NeighborLists {
 public:
  /// Points are the index's positions.
  NeighborLists(const NeighborIndex& index, const NeighborRule& rule, Runner& runner);
  /// By brute force. Points are places in `block`.
  NeighborLists(const Distances& distances, const Block& block, const NeighborRule& rule,
                Runner& runner);

  [[nodiscard]] size_t size() const { return core.size(); }
  /// Nearest first.
  View<Neighbor> operator[](size_t point) const { return {starts_[point], sizes_[point]}; }

  /// Reduced; infinite if it is beyond the limit.
  Buffer<double> core;
  /// Every other point within this reduced distance is listed.
  Buffer<double> reach;

 private:
  class Collector;
  NeighborLists(size_t n, const Runner& runner);

  /// A thread's lists, in chunks that never move.
  struct alignas(64) Store {
    std::vector<Buffer<Neighbor>> chunks;
  };

  Buffer<const Neighbor*> starts_;
  Buffer<std::uint32_t> sizes_;
  std::vector<Store> stores_;
};

}  // namespace botrys
