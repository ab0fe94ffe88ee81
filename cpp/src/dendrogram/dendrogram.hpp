// Making a Dendrogram.
#pragma once

#include <botrys/hierarchy.hpp>

#include "graph/graph.hpp"

namespace botrys {

/// Each of the n - 1 edges merges the clusters of its two rows. Equal heights keep their order.
Dendrogram dendrogram_of(Buffer<Edge> edges, Runner& runner);

}  // namespace botrys
