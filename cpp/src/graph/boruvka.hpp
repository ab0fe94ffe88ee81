// Minimum spanning forests of indexed points, by Borůvka's method. Edges join the index's
// positions, and their weights are reduced.
#pragma once

#include <optional>

#include "graph/graph.hpp"
#include "neighbors/nearest.hpp"

namespace botrys {

/// Longer lists cost more to find and spare more searches, which are dearer in more dimensions.
inline size_t list_length_for_tree(size_t dims) { return std::min<size_t>(2 + dims, 11); }

/// A minimum spanning tree, under distance or under mutual reachability: the greatest of a pair's
/// distance and their core distances. Lists of any length will do; longer ones spare more searches.
Buffer<Edge> spanning_tree(const NeighborIndex& index, const NeighborLists& lists, bool mutual,
                           Runner& runner);

/// Under mutual reachability: every pair within `limit` that is in some minimum spanning forest and
/// is not in the lists, with its distance, among a few others. Gives nothing if ties make more than
/// `most` of them.
std::optional<Buffer<Edge>> bridging_edges(const NeighborIndex& index, const NeighborLists& lists,
                                           double limit, size_t most, Runner& runner);

}  // namespace botrys
