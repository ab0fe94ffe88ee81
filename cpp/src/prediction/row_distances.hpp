// Distances to the training rows that no index finds: given, dense or sparse, or else measured.
// Those within a limit matter.
#pragma once

#include <optional>

#include "graph/expansion.hpp"
#include "graph/graph.hpp"
#include "neighbors/scan.hpp"

namespace botrys {

class RowDistances {
 public:
  RowDistances(const Data& data, bool is_training, double limit, Runner& runner);
  /// From the queries of a measure. Neighbourhoods hold only the `searched` rows, which are
  /// borrowed.
  RowDistances(Distances measured, View<Index> searched, double limit, Runner& runner);

  /// All but one of these are null.
  [[nodiscard]] const Graph* graph() const { return matrix_ || measured_ ? nullptr : &graph_; }
  [[nodiscard]] const Matrix* matrix() const { return matrix_ ? &*matrix_ : nullptr; }
  [[nodiscard]] const Distances* measured() const { return measured_ ? &*measured_ : nullptr; }
  /// Roughly, the cycles that reading a row takes.
  [[nodiscard]] size_t cost() const;
  Neighborhood neighborhood();

 private:
  size_t rows_;
  double limit_;
  Runner& runner_;
  std::optional<Distances> measured_;
  View<Index> searched_;
  std::optional<RadiusScan> scan_;
  std::optional<Matrix> matrix_;
  Graph graph_;
  /// Just above the limit, as many times as a row is long.
  Buffer<double> limits_;
  PerWorker<Buffer<double>> scratch_;
};

}  // namespace botrys
