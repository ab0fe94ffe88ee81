// The weighted sums of clusters, kept up to date as rows move between them.
#pragma once

#include "distance/points.hpp"

namespace botrys {

struct Move {
  Index row;
  /// `none` for a row that was in no cluster.
  Label from;
  Label to;
};

/// Sums carry their rounding errors, so a row that leaves takes away just what it brought, and
/// nothing drifts. Runs of rows have sums of their own, merged in a fixed order.
class CenterSums {
 public:
  /// The points are dense, or sparse doubles. Moves will come in `n_lists` lists, each for a fixed
  /// run of rows.
  CenterSums(const Data& points, Weights weights, size_t k, size_t n_lists);

  /// Rows of weight 0 must not be listed.
  void apply(View<Buffer<Move>> lists, Runner& runner);
  /// Adds to a cluster, or with a negative weight takes from it, without counting a row.
  void adjust(Label cluster, Index row, double weight);

  [[nodiscard]] std::int64_t rows_in(size_t cluster) const;
  [[nodiscard]] double weight_in(size_t cluster) const;
  /// Writes the means of the clusters for which `wanted` is set.
  void means(const std::vector<bool>& wanted, double* centers, Runner& runner) const;

 private:
  /// The columns' leading parts, the weight's, and then the errors of both.
  [[nodiscard]] size_t offset(size_t part, size_t cluster) const {
    return (part * k_ + cluster) * 2 * width_;
  }

  /// Adds a weighted row, and its weight, to one cluster's sums. Fetches the `later` row meanwhile.
  void add_row(size_t row, size_t later, double weight, double* sums) const;

  Data points_;
  Weights weights_;
  size_t k_;
  size_t dims_;
  /// Whole strips, for the columns and the weight.
  size_t width_;
  size_t n_parts_;
  Buffer<double> sums_;
  std::vector<std::int64_t> counts_;
};

}  // namespace botrys
