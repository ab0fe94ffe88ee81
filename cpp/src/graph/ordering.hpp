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
/// With `reduced`, all distances are reduced ones.
void order_densely(const Distances& distances, Block waiting, double limit, bool reduced,
                   OpticsOrder& order, Runner& runner);

/// Orders rows along a graph's arcs. Equal rows share a node; a row with none is left out. Reads
/// order.core_distances.
void order_along(const Graph& graph, View<Index> node_of, OpticsOrder& order, Runner& runner);

}  // namespace botrys
