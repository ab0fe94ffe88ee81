// Placing rows by a fitted density method.
//
// After a fit on points, a predictor's `labels` and `radii` are by the index's positions. After a
// fit on distances they are by row, and there is no index. DBSCAN has one radius. OPTICS has one a
// point, negative if the point is absent, and then the greatest.
#pragma once

#include <optional>

#include "distance/matrix.hpp"
#include "graph/expansion.hpp"
#include "graph/graph.hpp"
#include "neighbors/index.hpp"

namespace botrys {

/// Writes labels[row] for each of the rows.
using Placement = void (*)(const NeighborIndex& index, const PredictorView& predictor,
                           const Points& queries, Rows rows, std::span<Label> labels,
                           Runner& runner);

/// By the lowest label of a core point in range.
void place_by_cores(const NeighborIndex& index, const PredictorView& predictor,
                    const Points& queries, Rows rows, std::span<Label> labels, Runner& runner);
/// By the nearest point, if that is within its own radius.
void place_by_nearest(const NeighborIndex& index, const PredictorView& predictor,
                      const Points& queries, Rows rows, std::span<Label> labels, Runner& runner);

/// Dense or sparse distances to the training rows, of which those within a limit matter.
class GivenDistances {
 public:
  GivenDistances(const Data& data, bool is_training, double limit, Runner& runner);

  /// One of these is null.
  [[nodiscard]] const Graph* graph() const { return matrix_ ? nullptr : &graph_; }
  [[nodiscard]] const Matrix* matrix() const { return matrix_ ? &*matrix_ : nullptr; }
  /// Roughly, the cycles that reading a row takes.
  [[nodiscard]] size_t cost() const;
  Neighborhood neighborhood();
  void place_by_nearest(const PredictorView& predictor, Rows rows, std::span<Label> labels,
                        Runner& runner);

 private:
  size_t rows_;
  std::optional<Matrix> matrix_;
  Graph graph_;
  /// Just above the limit, as many times as a row is long.
  Buffer<double> limits_;
  PerWorker<Buffer<double>> scratch_;
};

/// The rows of weight 0.
Buffer<Index> absent_rows(Weights weights, Runner& runner);

}  // namespace botrys
