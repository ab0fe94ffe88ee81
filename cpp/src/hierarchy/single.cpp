#include "graph/boruvka.hpp"
#include "graph/ordering.hpp"
#include "hierarchy/methods.hpp"

namespace botrys {
namespace {

/// Longer lists cost more to find and spare more searches, which are dearer in more dimensions.
size_t list_length(size_t dims) { return std::min<size_t>(2 + dims, 11); }

}  // namespace

Buffer<Edge> single_linkage(const Distances& distances, Rows rows, Runner& runner) {
  const Points* points = distances.points();
  if (points != nullptr && NeighborIndex::pays(*points)) {
    const NeighborIndex index(*points, rows, runner);
    const NeighborLists lists(index, NeighborRule::nearest(list_length(points->dims())), runner);
    Buffer<Edge> edges = spanning_tree(index, lists, runner);
    finish_edges(edges, index.rows(), distances, runner);
    return edges;
  }

  Block block;
  distances.load(rows, block, runner);
  OpticsOrder order = empty_order(distances.size());
  std::ranges::fill(order.core_distances, 0);
  order_densely(distances, std::move(block), infinity, order, runner);
  Buffer<Edge> edges;
  for (const Index row : std::span(order.ordering).subspan(1)) {
    edges.push_back({order.predecessor[row], row, order.reachability[row]});
  }
  return edges;
}

}  // namespace botrys
