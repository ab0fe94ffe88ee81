// The minimum spanning tree under mutual reachability, by the route that suits the input.
#include <utility>

#include "base/union_find.hpp"
#include "distance/distinct.hpp"
#include "graph/boruvka.hpp"
#include "graph/cores.hpp"
#include "graph/ordering.hpp"
#include "hdbscan/steps.hpp"
#include "prediction/nearest.hpp"

namespace botrys {
namespace {

class TreeBuilder {
 public:
  TreeBuilder(size_t n, const HdbscanOptions& options, Runner& runner)
      : options_(options),
        weight_(options.min_samples > 0 ? options.min_samples : options.min_cluster_size),
        runner_(runner),
        absent_(absent_rows(options.weights, runner)),
        cores_(filled(n, infinity)) {}

  void on_points(const Distances& distances, Predictor& predictor) {
    const Points& points = *distances.points();
    const Distinct distinct(points, options_.weights, runner_);
    NeighborIndex index(points, Rows(distinct.rows), runner_);
    if (NeighborIndex::pays(points)) {
      // Longer lists spare the spanning tree little.
      constexpr size_t longest_list = 64;
      const Buffer<double> weights = distinct.totals(options_.weights, index.rows(), runner_);
      NeighborLists lists(
          index, {weight_, weights, infinity, longest_list, list_length_for_tree(points.dims())},
          runner_);
      keep_cores(distances, index.rows(), lists.core);
      edges_ = spanning_tree(index, lists, /*mutual=*/true, runner_);
      rename_edges(edges_, Rows(index.rows()), runner_);
      finish(distances);
    } else {
      densely(distances, distinct);
    }
    attach_repeats(distinct);
    attach_absent(nearest_in(index, points, Rows(absent_), infinity, runner_));
    predictor = index.release();
  }

  void on_measure(const Distances& distances, Predictor& predictor) {
    const Distinct distinct(distances, options_.weights, runner_);
    densely(distances, distinct);
    attach_repeats(distinct);
    attach_absent(nearest_among(distances, distinct.rows, Rows(absent_), runner_));
    predictor.rows = distinct.rows;
  }

  void on_distances(const RowDistances& given, Predictor& predictor) {
    predictor.rows = present_rows(cores_.size(), options_.weights, runner_);
    if (const Graph* graph = given.graph()) {
      cores_ = core_distances(*graph, options_.weights, weight_, runner_);
      for (Index row = 0; std::cmp_less(row, graph->size()); ++row) {
        for (size_t arc = graph->starts[row]; arc < graph->starts[row + 1]; ++arc) {
          const Index other = graph->targets[arc];
          const double length =
              std::max({graph->weights[arc] / options_.alpha, cores_[row], cores_[other]});
          if (row < other && length < infinity) edges_.push_back({row, other, length});
        }
      }
      keep_spanning_forest(edges_, graph->size(), runner_);
    } else {
      densely(Distances(*given.matrix()), predictor.rows,
              weights_at(predictor.rows, options_.weights));
    }
    attach_absent(nearest_among(given, predictor.rows, Rows(absent_), runner_));
  }

  ReachabilityTree tree() && {
    const size_t n = cores_.size();
    if (edges_.size() + 1 < n) {
      UnionFind sets(n, runner_);
      for (const Edge& edge : edges_) sets.unite(edge.a, edge.b);
      for (Index row = 1; std::cmp_less(row, n); ++row) {
        if (sets.find(row) == row) edges_.push_back({0, row, infinity});
      }
    }
    sort_edges(edges_, runner_);
    ReachabilityTree tree{filled<Index>(2 * (n - 1)), filled<double>(n - 1), std::move(cores_)};
    runner_.items(n - 1, [&](size_t i) {
      tree.ends[2 * i] = edges_[i].a;
      tree.ends[2 * i + 1] = edges_[i].b;
      tree.lengths[i] = edges_[i].weight;
    });
    return tree;
  }

 private:
  void densely(const Distances& distances, const Distinct& distinct) {
    densely(distances.tabulated(distinct.size(), runner_), distinct.rows,
            distinct.totals(options_.weights, distinct.rows, runner_));
  }

  void densely(const Distances& distances, View<Index> rows, Weights weights) {
    Block block;
    distances.load(Rows(rows), block, runner_);
    Buffer<double> reduced =
        reduced_core_distances(distances, block, weights, weight_, infinity, runner_);
    keep_cores(distances, rows, reduced);
    edges_ = dense_spanning_tree(distances, std::move(block), reduced, runner_);
    finish(distances);
  }

  /// Stores the core distances. Then multiplies them by alpha, which gives the same tree as
  /// dividing all other distances by it.
  void keep_cores(const Distances& distances, View<Index> rows, Buffer<double>& reduced) {
    Buffer<double> finished = reduced;
    distances.finish(finished.data(), finished.size());
    runner_.items(rows.size(), [&](size_t i) {
      cores_[rows[i]] = finished[i];
      if (options_.alpha != 1) reduced[i] = scaled(distances, finished[i]);
    });
  }

  [[nodiscard]] double scaled(const Distances& distances, double core) const {
    const Points* points = distances.points();
    return points != nullptr ? points->geometry().reduced(options_.alpha * core)
                             : options_.alpha * core;
  }

  void finish(const Distances& distances) {
    const Points* points = distances.points();
    const auto core_of = [&](const Edge& edge) { return std::max(cores_[edge.a], cores_[edge.b]); };
    // An edge that is as long as a core distance gets its very bits, so that it ties with others.
    for (size_t i = 0; options_.alpha != 1 && i < edges_.size(); ++i) {
      if (edges_[i].weight <= scaled(distances, core_of(edges_[i]))) edges_[i].weight = 0;
    }
    if (points != nullptr) finish_edges(edges_, points->geometry(), runner_);
    for (size_t i = 0; options_.alpha != 1 && i < edges_.size(); ++i) {
      edges_[i].weight = std::max(edges_[i].weight / options_.alpha, core_of(edges_[i]));
    }
  }

  void attach_repeats(const Distinct& distinct) {
    distinct.spread(std::span(cores_), runner_);
    distinct.for_each_repeat(
        [&](Index first, Index row) { edges_.push_back({first, row, cores_[row]}); });
  }

  void attach_absent(View<Neighbor> nearest) {
    for (size_t i = 0; i < absent_.size(); ++i) {
      const auto [distance, row] = nearest[i];
      if (row == none) continue;
      cores_[absent_[i]] = cores_[row];
      edges_.push_back({row, absent_[i], std::max(distance, cores_[row])});
    }
  }

  const HdbscanOptions& options_;
  double weight_;
  Runner& runner_;
  Buffer<Index> absent_;
  std::vector<double> cores_;
  Buffer<Edge> edges_;
};

}  // namespace

ReachabilityTree reachability_tree(const Data& data, const HdbscanOptions& options,
                                   Predictor& predictor, Runner& runner) {
  TreeBuilder builder(data.rows, options, runner);
  if (is_given(data)) {
    builder.on_distances(RowDistances(data, true, infinity, runner), predictor);
  } else if (has_coordinates(data, options.metric)) {
    builder.on_points(Distances(data, options.metric, runner), predictor);
  } else {
    builder.on_measure(Distances(data, options.metric, runner), predictor);
  }
  return std::move(builder).tree();
}

}  // namespace botrys
