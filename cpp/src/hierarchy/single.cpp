#include "graph/boruvka.hpp"
#include "graph/ordering.hpp"
#include "hierarchy/methods.hpp"

namespace botrys {
namespace {

/// Longer lists cost more to find and spare more searches, which are dearer in more dimensions.
size_t list_length(size_t dims) { return std::min<size_t>(2 + dims, 11); }

/// Prim's method measures every pair, but on few short rows it ends before an index is built.
bool is_small(size_t rows, size_t dims) { return rows <= 1300 && rows * dims <= 32'000; }

}  // namespace

Buffer<Edge> single_linkage(const Distances& distances, Rows rows, Runner& runner) {
  const Points* points = distances.points();
  if (points != nullptr && NeighborIndex::pays(*points) && !is_small(rows.count, points->dims())) {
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
  order_densely(distances, std::move(block), infinity, /*reduced=*/true, order, runner);
  distances.finish(order.reachability.data(), order.reachability.size());
  Buffer<Edge> edges;
  edges.reserve(rows.count);
  for (const Index row : std::span(order.ordering).subspan(1)) {
    edges.push_back({order.predecessor[row], row, order.reachability[row]});
  }
  return edges;
}

}  // namespace botrys
