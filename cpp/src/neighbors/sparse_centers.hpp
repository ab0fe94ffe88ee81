// Measuring sparse rows against a few dense centres.
#pragma once

#include "distance/sparse_rows.hpp"

namespace botrys {

/// Borrows the rows. Distances are squared Euclidean ones, between embedded rows and centres.
class SparseCenters {
 public:
  SparseCenters(const SparseRows& rows, Runner& runner)
      : rows_(rows), runner_(runner), row_sizes_(rows.sizes(simd::Sharing::product, runner)) {}

  /// With `unit_length`, the centres' sizes count as exactly 1. Returns the sum of their squared
  /// moves, or 0 at first.
  double load(const Points& centers, bool unit_length);

  /// A row's distance from each centre, in `scratch`.
  std::span<double> distances(size_t row, Buffer<double>& scratch) const;

 private:
  /// From the differences, where the row has values, and else from what those leave of the centre.
  [[nodiscard]] double careful_distance(const SparseRow& row, size_t center) const;

  const SparseRows& rows_;
  Runner& runner_;
  Buffer<double> row_sizes_;
  size_t k_ = 0;
  Buffer<double> strips_;
  /// The centres' squared lengths: as the quick way takes them, and as two parts that add up.
  Buffer<double> sizes_;
  Buffer<double> leading_;
  Buffer<double> errors_;
};

}  // namespace botrys
