// OPTICS' core distances and ordering, by the route that suits the input. Rows of weight 0 are left
// out.
#pragma once

#include <botrys/density.hpp>

#include "distance/distances.hpp"
#include "distance/distinct.hpp"
#include "graph/graph.hpp"
#include "neighbors/index.hpp"

namespace botrys {

/// `index` holds the distinct points. Gives nothing where ties would make the graph too large.
std::optional<OpticsOrder> order_by_index(const NeighborIndex& index, const Distinct& distinct,
                                          const OpticsOptions& options, Runner& runner);

OpticsOrder order_by_distances(const Distances& distances, const OpticsOptions& options,
                               Runner& runner);

OpticsOrder order_by_graph(const Graph& graph, const OpticsOptions& options, Runner& runner);

}  // namespace botrys
