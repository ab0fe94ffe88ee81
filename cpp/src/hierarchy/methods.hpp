// The linkage algorithms. Each returns its merges as edges between rows.
#pragma once

#include "distance/distances.hpp"
#include "graph/graph.hpp"

namespace botrys {

/// Of the listed rows, which ascend.
Buffer<Edge> single_linkage(const Distances& distances, Rows rows, Runner& runner);
Buffer<Edge> complete_linkage(const Distances& distances, Rows rows, Runner& runner);

Buffer<Edge> slink(const Distances& distances, Runner& runner);
Buffer<Edge> clink(const Distances& distances, Runner& runner);

/// Renames the edges' ends as rows, and finishes their reduced weights.
void finish_edges(std::span<Edge> edges, View<Index> rows, const Distances& distances,
                  Runner& runner);

}  // namespace botrys
