// The density ordering: from the lowest row, always the most reachable row next, and the lowest of
// equals. A row reaches another at the greater of their distance and its own core distance. With
// no core distances this is Prim's algorithm.
#pragma once

#include <botrys/density.hpp>

#include "distance/distances.hpp"
#include "graph/graph.hpp"

namespace botrys {

/// An order of `n` rows that has none of them yet.
OpticsOrder empty_order(size_t n);

/// Orders the block's rows, which ascend, in O(n^2) distances. Reads order.core_distances.
void order_densely(const Distances& distances, Block waiting, double limit, OpticsOrder& order,
                   Runner& runner);

/// A minimum spanning tree of the block's rows, which ascend, under mutual reachability: the
/// greatest of a pair's distance and their `cores`. These are by place and may be empty. All are
/// reduced.
Buffer<Edge> dense_spanning_tree(const Distances& distances, Block rows, View<double> cores,
                                 Runner& runner);

/// Orders rows along a graph's arcs. Equal rows share a node; a row with none is left out. Reads
/// order.core_distances.
void order_along(const Graph& graph, View<Index> node_of, OpticsOrder& order, Runner& runner);

}  // namespace botrys
