// A set of medoids, with each row's two nearest.
#pragma once

#include "distance/row_scan.hpp"

namespace botrys {

/// Medoids are held in slots. Rows of weight 0 have negative distances, so nothing is closer to
/// them.
class Medoids {
 public:
  Medoids(const Distances& source, Weights row_weights, Runner& runner);

  /// Returns the rows to which the new medoid is nearer than their second nearest was.
  View<RowScan::Hit> add(Index row);
  /// Adds the first rows that have weight until there are `k` medoids.
  void fill(size_t k);
  /// `hits` are the rows to which `row` is nearer than their second nearest.
  void replace(size_t slot, Index row, View<RowScan::Hit> hits);

  [[nodiscard]] size_t size() const { return near.size(); }
  /// The rows that could become medoids.
  [[nodiscard]] bool is_candidate(size_t row) const {
    // A point equal to a medoid could bring nothing new.
    return near[row] > 0 || (near[row] == 0 && distances.points() == nullptr && !is_medoid_[row]);
  }

  const Distances& distances;
  const Weights weights;
  RowScan scan;
  std::vector<Index> rows;

  // For each row: the distances to its nearest medoid and to the next, and their slots.
  Buffer<double> near;
  Buffer<double> second;
  Buffer<Index> nearest;
  Buffer<Index> runner_up;

 private:
  void offer(Index row, Index slot, double distance);

  Runner& runner_;
  std::vector<bool> is_medoid_;
  struct Scratch {
    Block block;
    Buffer<double> tile;
  };
  PerWorker<Scratch> scratch_;
  Block block_;
};

/// Two costs this close, as a share of the total, differ only by rounding.
inline constexpr double cost_rounding = 1e-13;

}  // namespace botrys
