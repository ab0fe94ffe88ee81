// The distances to the training rows, whether computed or given.
#pragma once

#include <optional>

#include "distance/matrix.hpp"
#include "distance/measure.hpp"

namespace botrys {

class Distances {
 public:
  /// Checks the data.
  Distances(const Data& data, const Metric& metric, Runner& runner);
  /// With queries to measure against the training rows. Neither may be distances.
  Distances(const Input& training, const Input& queries, const Metric& metric, Runner& runner);
  explicit Distances(const Matrix& matrix) : matrix_(matrix) {}

  [[nodiscard]] size_t size(Side side = Side::training) const {
    if (matrix_) return matrix_->size();
    return measure_ ? measure_->inputs[side].data.rows : points_[side].size();
  }
  /// All but one of these are null.
  [[nodiscard]] const Points* points() const { return points_.empty() ? nullptr : points_.data(); }
  [[nodiscard]] const Measure* measure() const { return measure_.get(); }
  [[nodiscard]] const Matrix* matrix() const { return matrix_ ? &*matrix_ : nullptr; }
  /// Roughly, the cycles that a distance takes in a tile.
  [[nodiscard]] size_t cost() const {
    if (matrix_) return matrix_->cost();
    return measure_ ? measure_->cost() : 1 + points()->geometry().cost(dims()) / strip_rows;
  }
  /// The coordinates that a block holds for a row.
  [[nodiscard]] size_t dims() const {
    if (matrix_) return 0;
    return measure_ ? measure_->dims() : points()->dims();
  }

  /// As in Measure.
  [[nodiscard]] size_t chunk() const { return measure_ ? measure_->chunk() : 0; }
  /// How many rows across a tile should have, where so many are `usual`.
  [[nodiscard]] size_t tile_width(size_t usual = 256) const {
    return chunk() > 0 ? chunk() : usual;
  }

  /// Whether a matrix is small, for how dear the distances are to compute.
  [[nodiscard]] bool repays_matrix() const;
  /// The same distances as a matrix if that repays a job on `used` of the rows, or else as they
  /// are.
  [[nodiscard]] Distances tabulated(size_t used, Runner& runner) const;
  /// The matrix of some training rows, which it numbers from 0.
  [[nodiscard]] Distances among(Rows rows, Runner& runner) const;

  void load(Rows rows, Block& block, Side side = Side::training) const;
  void load(Rows rows, Block& block, Runner& runner) const;

  /// As BlockTile describes. The distances are reduced.
  void tile(const Block& a, const Range& a_part, const Block& b, const Range& b_part, double* out,
            size_t stride) const;

  /// The reduced distance from each of `rows` to the matching one of `others`. Writes whole strips.
  void paired(Rows rows, Rows others, double* out, Buffer<double>& scratch) const;

  void finish(double* values, size_t n) const {
    if (!points_.empty()) points()->geometry().finish(values, n);
  }

 private:
  /// Loads some of a block that has room for all.
  void load_part(Rows rows, const Range& places, Block& block) const;
  void finish_loading(Block& block) const;

  BySide<Points> points_;
  std::shared_ptr<const Measure> measure_;
  std::optional<Matrix> matrix_;
  std::shared_ptr<Buffer<double>> table_;
};

}  // namespace botrys
