#include "graph/boruvka.hpp"
#include "graph/ordering.hpp"
#include "hierarchy/methods.hpp"

namespace botrys {
namespace {

/// Prim's method measures every pair, but on few short rows it ends before an index is built.
bool index_pays_for_tree(const Points& points, size_t rows) {
  return NeighborIndex::pays(points) && (rows > 1300 || rows * points.dims() > 32'000);
}

}  // namespace

Buffer<Edge> single_linkage(const Distances& distances, Rows rows, Runner& runner) {
  const Points* points = distances.points();
  if (points != nullptr && index_pays_for_tree(*points, rows.count)) {
    const NeighborIndex index(*points, rows, runner);
    const NeighborLists lists(index, NeighborRule::nearest(list_length_for_tree(points->dims())),
                              runner);
    Buffer<Edge> edges = spanning_tree(index, lists, /*mutual=*/false, runner);
    rename_edges(edges, Rows(index.rows()), runner);
    finish_edges(edges, points->geometry(), runner);
    return edges;
  }

  Block block;
  distances.load(rows, block, runner);
  Buffer<Edge> edges = dense_spanning_tree(distances, std::move(block), {}, runner);
  finish_merges(edges, distances, Linkage::single, runner);
  return edges;
}

}  // namespace botrys
