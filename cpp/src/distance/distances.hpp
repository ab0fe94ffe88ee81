// The distances between training rows, whether computed or given.
#pragma once

#include <optional>

#include "distance/matrix.hpp"

namespace botrys {

/// Rows made ready for tiles.
struct Block {
  Buffer<Index> rows;
  /// Their coordinates, unless the distances are given.
  Buffer<double> strips;
  /// Each row is the one after the last, so that given distances can be read in runs.
  bool is_run = false;

  [[nodiscard]] size_t size() const { return rows.size(); }
  [[nodiscard]] Range all() const { return {0, size()}; }
  [[nodiscard]] Rows part(const Range& places) const {
    if (!is_run) return {rows.data() + places.begin, places.size()};
    return Rows(Range{rows[0] + places.begin, rows[0] + places.end});
  }
};

class Distances {
 public:
  /// Checks the data.
  Distances(const Data& data, const Metric& metric, Runner& runner);
  explicit Distances(const Matrix& matrix) : matrix_(matrix) {}

  [[nodiscard]] size_t size() const { return points_ ? points_->size() : matrix()->size(); }
  /// One of these is null.
  [[nodiscard]] const Points* points() const { return points_ ? &*points_ : nullptr; }
  [[nodiscard]] const Matrix* matrix() const { return matrix_ ? &*matrix_ : nullptr; }
  /// Roughly, the cycles that a distance takes in a tile.
  [[nodiscard]] size_t cost() const {
    return points_ ? 1 + points_->geometry().cost(points_->dims()) / strip_rows : matrix()->cost();
  }

  /// The same distances as a matrix, if that is small and they are dear to compute, or else as they
  /// are.
  [[nodiscard]] Distances tabulated(Runner& runner) const;

  void load(Rows rows, Block& block) const;
  void load(Rows rows, Block& block, Runner& runner) const;

  /// out[i * stride + j] for the i-th of `a_part` and the j-th of `b_part`, which begins on a
  /// strip. The distances are reduced, and rows are written in whole strips.
  void tile(const Block& a, const Range& a_part, const Block& b, const Range& b_part, double* out,
            size_t stride) const;

  /// The reduced distance from each of `rows` to the matching one of `others`. Writes whole strips.
  void paired(Rows rows, Rows others, double* out, Buffer<double>& scratch) const;

  void finish(double* values, size_t n) const {
    if (points_) points_->geometry().finish(values, n);
  }

 private:
  std::optional<Points> points_;
  std::optional<Matrix> matrix_;
  std::shared_ptr<Buffer<double>> table_;
};

}  // namespace botrys
