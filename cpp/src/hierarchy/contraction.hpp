// The early merges of complete linkage, from neighbour lists alone.
#pragma once

#include "graph/graph.hpp"
#include "neighbors/nearest.hpp"

namespace botrys {

/// Makes every merge that lists of up to `width` neighbours can prove, and appends them as edges
/// between the lists' points. Returns each point's cluster, named by one of its points.
Buffer<Index> contract(const NeighborLists& lists, size_t width, Buffer<Edge>& merges,
                       Runner& runner);

}  // namespace botrys
