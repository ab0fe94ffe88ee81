// Dense or sparse distances to the training rows, of which those within a limit matter.
#pragma once

#include <optional>

#include "distance/matrix.hpp"
#include "graph/expansion.hpp"
#include "graph/graph.hpp"

namespace botrys {

class GivenDistances {
 public:
  GivenDistances(const Data& data, bool is_training, double limit, Runner& runner);

  /// One of these is null.
  [[nodiscard]] const Graph* graph() const { return matrix_ ? nullptr : &graph_; }
  [[nodiscard]] const Matrix* matrix() const { return matrix_ ? &*matrix_ : nullptr; }
  /// Roughly, the cycles that reading a row takes.
  [[nodiscard]] size_t cost() const;
  Neighborhood neighborhood();

 private:
  size_t rows_;
  std::optional<Matrix> matrix_;
  Graph graph_;
  /// Just above the limit, as many times as a row is long.
  Buffer<double> limits_;
  PerWorker<Buffer<double>> scratch_;
};

}  // namespace botrys
