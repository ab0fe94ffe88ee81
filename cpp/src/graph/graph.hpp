// Weighted graphs.
#pragma once

#include "base/runner.hpp"

namespace botrys {

struct Edge {
  Index a;
  Index b;
  double weight;
};

/// The arcs that leave each node, in compressed rows.
struct Graph {
  Buffer<size_t> starts;
  Buffer<Index> targets;
  Buffer<double> weights;

  [[nodiscard]] size_t size() const { return starts.size() - 1; }
  [[nodiscard]] Range arcs(size_t node) const { return {starts[node], starts[node + 1]}; }
};

/// Checks sparse distances and keeps those of at most `limit`, each row's nearest first. Training
/// distances get both directions of every pair, and lose their diagonal.
Graph graph_of(const Data& sparse, bool is_training, double limit, Runner& runner);

}  // namespace botrys
