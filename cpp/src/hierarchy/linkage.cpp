#include <utility>

#include "dendrogram/dendrogram.hpp"
#include "distance/distinct.hpp"
#include "hierarchy/methods.hpp"
#include "prediction/nearest.hpp"

namespace botrys {
namespace {

/// Rows of weight 0 join their nearest, and with `joins_repeats` equal rows join, before
/// method(leaves) merges the rest.
template <class Method>
Dendrogram hierarchy_of(const Distances& distances, Weights weights, bool joins_repeats,
                        Runner& runner, const Method& method) {
  const size_t n = distances.size();
  Buffer<Edge> edges;
  Buffer<Index> rows;
  Buffer<double> totals;
  if (joins_repeats) {
    Distinct distinct(distances, weights, runner);
    distinct.for_each_repeat([&](Index first, Index row) { edges.push_back({first, row, 0}); });
    totals = distinct.totals(weights, distinct.rows, runner);
    rows = std::move(distinct.rows);
  } else {
    rows = present_rows(n, weights, runner);
    totals = weights_at(rows, weights);
  }
  if (const Buffer<Index> absent = absent_rows(weights, runner); !absent.empty()) {
    const Buffer<Neighbor> nearest = nearest_among(distances, rows, Rows(absent), runner);
    for (size_t i = 0; i < absent.size(); ++i) edges.push_back({nearest[i].point, absent[i], 0});
  }
  if (rows.size() > 1) {
    Buffer<Edge> later = method(Leaves{Rows(rows), totals});
    if (edges.empty()) return dendrogram_of(std::move(later), runner);
    edges.insert(edges.end(), later.begin(), later.end());
  }
  return dendrogram_of(std::move(edges), runner);
}

void check_rows(const Data& data, const Metric& metric, Weights weights) {
  require(data.rows >= 2, "a hierarchy needs at least 2 rows, not ", data.rows,
          " (n_samples=", data.rows, ")");
  require(!has_coordinates(data, metric) || !looks_like_distances(data),
          "the points form a symmetric matrix with a zero diagonal. If these are distances, pass "
          "metric=\"precomputed\"; if they are points, pass their pairwise_distances that way");
  check_weights(weights, data.rows);
}

void check_options(const Data& data, const LinkageOptions& options) {
  require(options.algorithm != LinkageAlgorithm::slink || options.method == Linkage::single,
          "algorithm=\"slink\" is for single linkage only");
  require(options.algorithm != LinkageAlgorithm::clink || options.method == Linkage::complete,
          "algorithm=\"clink\" is for complete linkage only");
  require(options.algorithm == LinkageAlgorithm::automatic ||
              (options.weights.empty() && options.connectivity.row_starts.empty()),
          "SLINK and CLINK take no weights and no connectivity");
  const Metric& metric = options.metric;
  require(!has_centers(options.method) || is_given(data) ||
              metric.kind == Metric::Kind::euclidean ||
              (metric.kind == Metric::Kind::minkowski && metric.p == 2),
          "Ward, centroid and median linkage are defined for the Euclidean metric only");
  require(
      !has_centers(options.method) || data.layout != Data::Layout::sparse,
      "Ward, centroid and median linkage need dense points; the other linkages take sparse ones");
}

void require_squares(const Matrix& matrix) {
  Buffer<double> first_row(matrix.size());
  matrix.gather(0, Rows(Range{0, matrix.size()}), first_row.data());
  const double largest = std::ranges::max(first_row);
  require(largest == 0 || largest >= 1 / largest_value, "distances such as ", largest,
          " are too small to square. Rescale them");
}

}  // namespace

Dendrogram linkage(Data data, const LinkageOptions& options, const Context& context) {
  // With fewer rows, looking for repeats costs more than they can.
  constexpr size_t fewest_rows_to_join = 200;
  check_options(data, options);
  check_rows(data, options.metric, options.weights);
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  if (has_centers(options.method) && distances.matrix() != nullptr)
    require_squares(*distances.matrix());
  const bool is_constrained = !options.connectivity.row_starts.empty();
  const bool is_automatic = options.algorithm == LinkageAlgorithm::automatic;
  const bool joins_repeats = is_automatic && !is_constrained && data.rows >= fewest_rows_to_join;
  return hierarchy_of(distances, options.weights, joins_repeats, runner, [&](const Leaves& leaves) {
    if (is_constrained)
      return agglomerate_along(options.connectivity, distances, leaves, options.method, runner);
    if (is_automatic && options.method != Linkage::single)
      return agglomerate(distances, leaves, options.method, runner);
    Buffer<Edge> edges =
        is_automatic ? single_linkage(distances, leaves.rows, runner)
                     : (options.method == Linkage::single ? slink : clink)(distances, runner);
    sort_edges(edges, runner);
    return edges;
  });
}

Dendrogram diana(Data data, const DianaOptions& options, const Context& context) {
  check_rows(data, options.metric, options.weights);
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  // Under the triangle inequality, a row's copies follow it to a splinter group at once.
  const bool joins_repeats =
      distances.points() != nullptr && distances.points()->geometry().is_metric();
  return hierarchy_of(distances, options.weights, joins_repeats, runner, [&](const Leaves& leaves) {
    return divide(distances.tabulated(leaves.size(), runner), leaves, runner);
  });
}

}  // namespace botrys
