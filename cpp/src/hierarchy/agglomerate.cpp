// The route that each linkage takes.
#include "hierarchy/contraction.hpp"
#include "hierarchy/indexed.hpp"
#include "hierarchy/matrix.hpp"

namespace botrys {
namespace {

/// Below this many rows the whole matrix stays in cache, and nothing else is quicker.
constexpr size_t fewest_rows_to_contract = 1000;
/// Longer neighbour lists prove more merges, and so leave a smaller matrix.
constexpr size_t list_length = 31;
/// Lists of that length seldom leave fewer than one cluster for this many rows.
constexpr size_t best_contraction = 16;

/// Whether a matrix beats an index of the centres. One no larger than twice the points is still
/// linear memory, and ties cost it nothing.
bool is_small(size_t rows, size_t dims) {
  return rows < std::max(std::min(125 * (dims + 1), fewest_rows_to_contract), 2 * dims);
}

/// How many clusters to leave for the matrix. Their centres rule out fewer pairs in more
/// dimensions.
size_t matrix_side(const Distances& distances) {
  constexpr size_t most_dims = 10;
  const Points* points = distances.points();
  const bool has_bounds =
      points != nullptr && points->geometry().is_convex() && points->dims() <= most_dims;
  return has_bounds ? 2048 * std::max<size_t>(points->dims(), 2) : distances.size();
}

/// The weights of the leaves, in another order.
Buffer<double> weights_of(View<Index> rows, const Leaves& leaves, size_t n_rows) {
  if (leaves.weights.empty()) return {};
  Buffer<double> by_row(n_rows);
  for (size_t i = 0; i < leaves.size(); ++i) by_row[leaves.rows[i]] = leaves.weights[i];
  Buffer<double> weights(rows.size());
  std::ranges::transform(rows, weights.begin(), [&](Index row) { return by_row[row]; });
  return weights;
}

Buffer<Edge> merge_all(Agglomeration& clusters, Linkage method, Runner& runner) {
  Buffer<Edge> merges;
  if (!is_reducible(method)) merge_closest_pairs(clusters, 1, merges, runner);
  // Rounding can close a chain on itself. A fresh start always finds a pair.
  for (size_t before = clusters.size();
       merges.size() + 1 < clusters.size() && merges.size() != before;) {
    before = merges.size();
    merge_reciprocal_pairs(clusters, 1, merges, runner);
  }
  require_one_cluster(merges, clusters.size());
  return merges;
}

Buffer<Edge> by_centers(const Points& points, const Leaves& leaves, Linkage method,
                        Runner& runner) {
  const Buffer<Index> rows = spatial_order(points, leaves.rows, runner);
  IndexedClusters clusters(points, {Rows(rows), weights_of(rows, leaves, points.size())}, method,
                           runner);
  Buffer<Edge> merges = merge_all(clusters, method, runner);
  rename_edges(merges, Rows(rows), runner);
  return merges;
}

/// Makes the merges that need no matrix.
Members early_merges(const Distances& distances, const Leaves& leaves, Linkage method,
                     Buffer<Edge>& merges, Runner& runner) {
  // Neighbour lists would measure dear distances twice more.
  const bool is_dear = distances.measure() != nullptr && distances.repays_matrix();
  if (has_centers(method) || leaves.size() < fewest_rows_to_contract || is_dear)
    return {distances, leaves, method};
  const NeighborRule rule = NeighborRule::nearest(list_length);
  if (distances.points() == nullptr) {
    Members members(distances, leaves, method);
    Block all;
    distances.load(leaves.rows, all, runner);
    contract(NeighborLists(distances, all, rule, runner), members, merges, runner);
    return members;
  }
  const NeighborIndex index(*distances.points(), leaves.rows, runner);
  const Buffer<double> weights = weights_of(index.rows(), leaves, distances.size());
  const Leaves ordered{Rows(index.rows()), weights};
  Members members(distances, ordered, method);
  contract(NeighborLists(index, rule, runner), members, merges, runner);
  if (const size_t side = matrix_side(distances); merges.size() + side < leaves.size()) {
    IndexedClusters clusters(*distances.points(), ordered, method, runner);
    for (const Edge& merge : merges) clusters.merge({&merge, 1});
    clusters.measure_by(members);
    merge_reciprocal_pairs(clusters, side, merges, runner);
  }
  return members;
}

Buffer<Edge> by_matrix(const Distances& distances, const Leaves& leaves, Linkage method,
                       Runner& runner) {
  ClusterMatrix::require_room(
      has_centers(method) ? leaves.size()
                          : std::min(leaves.size() / best_contraction, matrix_side(distances)),
      distances.size(), method);
  Buffer<Edge> merges;
  const Members members = early_merges(distances, leaves, method, merges, runner);
  ClusterMatrix matrix(members, runner);
  Buffer<Edge> later = merge_all(matrix, method, runner);
  rename_edges(later, Rows(matrix.names()), runner);
  merges.insert(merges.end(), later.begin(), later.end());
  rename_edges(merges, Rows(members.rows), runner);
  return merges;
}

}  // namespace

void finish_merges(std::span<Edge> merges, const Distances& distances, Linkage method,
                   Runner& runner) {
  if (has_centers(method)) {
    runner.items(merges.size(),
                 [&](size_t i) { merges[i].weight = std::sqrt(std::max(merges[i].weight, 0.0)); });
  } else if (method <= Linkage::complete && distances.points() != nullptr) {
    finish_edges(merges, distances.points()->geometry(), runner);
  }
}

Buffer<Edge> agglomerate(const Distances& distances, const Leaves& leaves, Linkage method,
                         Runner& runner) {
  const bool is_indexed = has_centers(method) && distances.points() != nullptr &&
                          !is_small(leaves.size(), distances.points()->dims());
  Buffer<Edge> merges = is_indexed ? by_centers(*distances.points(), leaves, method, runner)
                                   : by_matrix(distances, leaves, method, runner);
  finish_merges(merges, distances, method, runner);
  if (!is_reducible(method)) return merges;
  // Rounding may not put a merge below one of its parts.
  Buffer<double> heights(distances.size(), 0);
  for (auto& [kept, gone, height] : merges)
    height = heights[kept] = std::max({height, heights[kept], heights[gone]});
  sort_edges(merges, runner);
  return merges;
}

}  // namespace botrys
