// The methods that build a hierarchy. Each returns its merges as edges between rows, in an order in
// which they can be made.
#pragma once

#include <botrys/hierarchy.hpp>

#include "distance/distances.hpp"
#include "graph/graph.hpp"

namespace botrys {

/// The rows that a method works on.
struct Leaves {
  Rows rows;
  /// Empty if all are 1.
  Weights weights;

  [[nodiscard]] size_t size() const { return rows.count; }
};

/// Whether the linkage is a distance between centres, which is squared until the end.
constexpr bool has_centers(Linkage method) { return method >= Linkage::ward; }
/// Whether a merge brings no cluster nearer to another.
constexpr bool is_reducible(Linkage method) { return method <= Linkage::ward; }

/// The share of a merged cluster that is due to its first part.
constexpr double share_of(Linkage method, double size, double other_size) {
  return method == Linkage::weighted || method == Linkage::median ? 0.5
                                                                  : size / (size + other_size);
}

/// Of rows that ascend. The edges are in no order.
Buffer<Edge> single_linkage(const Distances& distances, Rows rows, Runner& runner);
Buffer<Edge> slink(const Distances& distances, Runner& runner);
Buffer<Edge> clink(const Distances& distances, Runner& runner);

/// Any other linkage, of rows that ascend.
Buffer<Edge> agglomerate(const Distances& distances, const Leaves& leaves, Linkage method,
                         Runner& runner);
Buffer<Edge> agglomerate_along(const Connectivity& connectivity, const Distances& distances,
                               const Leaves& leaves, Linkage method, Runner& runner);

Buffer<Edge> divide(const Distances& distances, const Leaves& leaves, Runner& runner);

/// Turns the values that a linkage compares into heights.
void finish_merges(std::span<Edge> merges, const Distances& distances, Linkage method,
                   Runner& runner);

}  // namespace botrys
