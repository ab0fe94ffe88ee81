#include "graph/cores.hpp"

#include "base/weights.hpp"
#include "distance/distinct.hpp"
#include "distance/selection.hpp"
#include "neighbors/nearest.hpp"

namespace botrys {
namespace {

/// Whether so much of the data is neighbours that selecting from all distances beats listing them.
bool is_wide(double weight, Weights weights, size_t n) {
  const double total = weights.empty() ? static_cast<double>(n)
                                       : std::accumulate(weights.begin(), weights.end(), 0.0);
  const double neighbors = weight / total * static_cast<double>(n);
  return neighbors > 64 && 128 * weight > total;
}

struct Selection {
  Buffer<double> tile;
  Buffer<Index> list;
  Buffer<Neighbor> weighted;
};

double select_weighted(const double* values, Weights weights, double weight, Selection& scratch) {
  std::span items(room(scratch.weighted, weights.size()), weights.size());
  for (size_t i = 0; i < items.size(); ++i) items[i] = {values[i], static_cast<Index>(i)};
  return radius_holding(items, weights, weight);
}

Buffer<double> by_selection(const Distances& distances, const Block& block, Weights weights,
                            double weight, Runner& runner) {
  const size_t n = block.size();
  const size_t stride = round_up(n, strip_rows) + 24;
  const auto rank = static_cast<size_t>(std::ceil(weight)) - 1;
  Buffer<double> cores(n, infinity);
  if (weights.empty() && rank >= n) return cores;
  runner.stage("finding neighbours");
  PerWorker<Selection> scratches(runner);
  runner.ranges(n, distances.cost() > 2 ? 16 : 4, [&](const Range& rows) {
    Selection& scratch = scratches[rows.worker];
    double* values = room(scratch.tile, rows.size() * stride);
    distances.tile(block, rows, block, block.all(), values, stride);
    for (size_t i = rows.begin; i < rows.end; ++i, values += stride) {
      cores[i] = weights.empty() ? select_run(values, n, rank, rank, scratch.list).first
                                 : select_weighted(values, weights, weight, scratch);
    }
  });
  return cores;
}

}  // namespace

Buffer<double> reduced_core_distances(const Distances& distances, const Block& block,
                                      Weights weights, double weight, double limit,
                                      Runner& runner) {
  if (const Points* points = distances.points()) limit = points->geometry().reduced_limit(limit);
  if (!is_wide(weight, weights, block.size()))
    return NeighborLists(distances, block, {weight, weights, limit, 0}, runner).core;
  Buffer<double> cores = by_selection(distances, block, weights, weight, runner);
  std::ranges::replace_if(cores, [&](double core) { return core > limit; }, infinity);
  return cores;
}

std::vector<double> core_distances(const Graph& graph, Weights weights, double weight,
                                   Runner& runner) {
  std::vector<double> cores = filled(graph.size(), infinity);
  runner.items(graph.size(), [&](size_t row) {
    double total = weight_of(weights, row);
    if (total == 0) return;
    double distance = 0;
    for (size_t arc = graph.starts[row]; arc < graph.starts[row + 1] && total < weight; ++arc) {
      total += weight_of(weights, graph.targets[arc]);
      distance = graph.weights[arc];
    }
    if (total >= weight) cores[row] = distance;
  });
  return cores;
}

std::vector<double> core_distances(const Distances& distances, Weights weights, double weight,
                                   Runner& runner) {
  const size_t n = distances.size();
  std::vector<double> cores = filled(n, infinity);
  const auto keep = [&](const Distances& source, View<Index> rows, Buffer<double> reduced) {
    source.finish(reduced.data(), reduced.size());
    runner.items(rows.size(), [&](size_t i) { cores[rows[i]] = reduced[i]; });
  };
  const Points* points = distances.points();
  const Distinct distinct(distances, weights, runner);
  if (points != nullptr && NeighborIndex::pays(*points) && !is_wide(weight, weights, n)) {
    const NeighborIndex index(*points, Rows(distinct.rows), runner);
    keep(distances, index.rows(),
         NeighborLists(index, {weight, distinct.totals(weights, index.rows(), runner), infinity, 0},
                       runner)
             .core);
  } else {
    // A few repeats do not repay the slower selection by weight.
    const bool merges = !weights.empty() || 2 * distinct.size() < n;
    const Buffer<Index> rows = merges ? distinct.rows : present_rows(n, weights, runner);
    const Distances source =
        points != nullptr ? distances : distances.tabulated(rows.size(), runner);
    Block block;
    source.load(Rows(rows), block, runner);
    keep(source, rows,
         reduced_core_distances(source, block,
                                merges ? distinct.totals(weights, rows, runner) : Buffer<double>(),
                                weight, infinity, runner));
  }
  distinct.spread(std::span(cores), runner);
  return cores;
}

}  // namespace botrys
