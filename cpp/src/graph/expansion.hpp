// Density expansion: clusters as the components of core rows, under any notion of neighbour.
#pragma once

#include <functional>

#include "base/union_find.hpp"

namespace botrys {

/// The label, among those of core rows, of a row that is not core.
inline constexpr Label not_core = std::numeric_limits<Label>::max();

/// A row's neighbours among the training rows, with or without itself. It may fill `list`.
using Neighborhood = std::function<View<Index>(Index row, Buffer<Index>& list, size_t worker)>;

/// Gives each item whose label is not `not_core` the number of its set. Sets are numbered by their
/// lowest rows; item i is row rows[i], or without `rows` row i.
void number_clusters(UnionFind& sets, View<Index> rows, std::span<Label> labels, Runner& runner);

/// The labels of the core rows among `n`. A neighbourhood takes about `cost` cycles.
Buffer<Label> expand_clusters(size_t n, const Neighborhood& neighbors, size_t cost, Weights weights,
                              double core_weight, Runner& runner);

/// For each of `n` rows: its label in `known` if it is core there, or else the lowest label among
/// its core neighbours, or noise.
std::vector<Label> join_clusters(size_t n, const Neighborhood& neighbors, size_t cost,
                                 View<Label> core_labels, View<Label> known, Runner& runner);

}  // namespace botrys
