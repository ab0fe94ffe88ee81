// Making a Dendrogram.
#pragma once

#include <botrys/dendrogram.hpp>

#include "graph/graph.hpp"

namespace botrys {

/// Each of the n - 1 edges in turn merges the clusters of its two rows.
Dendrogram dendrogram_of(Buffer<Edge> edges, Runner& runner);

}  // namespace botrys
