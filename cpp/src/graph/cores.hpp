// Core distances: the least radius within which the rows, a row's own included, have some weight.
// They are infinite where there is none.
#pragma once

#include "distance/distances.hpp"
#include "graph/graph.hpp"

namespace botrys {

/// Among the block's rows, by brute force. Weights and results are by place. A finished radius
/// beyond `limit` counts as none.
Buffer<double> reduced_core_distances(const Distances& distances, const Block& block,
                                      Weights weights, double weight, double limit, Runner& runner);

// These two are by row, and infinite for a row of weight 0.

std::vector<double> core_distances(const Graph& graph, Weights weights, double weight,
                                   Runner& runner);
std::vector<double> core_distances(const Distances& distances, Weights weights, double weight,
                                   Runner& runner);

}  // namespace botrys
