// Weighted graphs.
#pragma once

#include "distance/points.hpp"

namespace botrys {

struct Edge {
  Index a;
  Index b;
  double weight;
};

/// Equal weights keep their order.
void sort_edges(Buffer<Edge>& edges, Runner& runner);

/// Sorts edges between `n` nodes, and keeps those of a minimum spanning forest (Kruskal, 1956).
void keep_spanning_forest(Buffer<Edge>& edges, size_t n, Runner& runner);

/// Renames the edges' ends.
void rename_edges(std::span<Edge> edges, Rows names, Runner& runner);
/// Finishes their reduced weights.
void finish_edges(std::span<Edge> edges, const Geometry& geometry, Runner& runner);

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
