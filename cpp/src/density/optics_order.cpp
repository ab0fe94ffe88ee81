#include "density/optics_order.hpp"

#include <utility>

#include "base/weights.hpp"
#include "graph/boruvka.hpp"
#include "graph/cores.hpp"
#include "graph/ordering.hpp"

namespace botrys {
namespace {

/// Both directions of every listed pair and of every bridge, with finished distances.
Graph symmetric_graph(const NeighborLists& lists, const Buffer<Edge>& bridges,
                      const Geometry& geometry, Runner& runner) {
  const size_t n = lists.size();
  const size_t grain = grain_for(32 + 8 * lists[0].size());
  // Calls visit(edge) for the arcs that no list holds.
  const auto for_each_extra = [&](const auto& visit) {
    runner.ranges(n, grain, [&](const Range& points) {
      for (auto point = static_cast<Index>(points.begin); std::cmp_less(point, points.end);
           ++point) {
        for (const auto [distance, other] : lists[point]) {
          if (distance > lists.reach[other]) visit(Edge{other, point, distance});
        }
      }
    });
    runner.items(bridges.size(), [&](size_t i) {
      visit(bridges[i]);
      visit(Edge{bridges[i].b, bridges[i].a, bridges[i].weight});
    });
  };
  Buffer<Shared<Index>> counts(n);
  runner.items(n,
               [&](size_t point) { counts[point].set(static_cast<Index>(lists[point].size())); });
  for_each_extra([&](const Edge& arc) { counts[arc.a].add(1); });

  Graph graph{Buffer<size_t>(n + 1), {}, {}};
  graph.starts[0] = 0;
  for (size_t point = 0; point < n; ++point)
    graph.starts[point + 1] = graph.starts[point] + counts[point].get();
  graph.targets.resize(graph.starts[n]);
  graph.weights.resize(graph.starts[n]);
  const auto put = [&](size_t arc, Index target, double distance) {
    graph.targets[arc] = target;
    graph.weights[arc] = distance;
  };
  // The order of a node's arcs has no bearing on the ordering.
  for_each_extra([&](const Edge& arc) {
    put(graph.starts[arc.a] + counts[arc.a].add(-1) - 1, arc.b, arc.weight);
  });
  runner.ranges(n, grain, [&](const Range& points) {
    for (size_t point = points.begin; point < points.end; ++point) {
      size_t arc = graph.starts[point];
      for (const auto [distance, other] : lists[point]) put(arc++, other, distance);
    }
    const size_t first = graph.starts[points.begin];
    geometry.finish(graph.weights.data() + first, graph.starts[points.end] - first);
  });
  return graph;
}

}  // namespace

// A step of the ordering takes a pair that lies within the core distance of one of its ends, or
// else a lightest pair across the cut under mutual reachability. So neighbour lists and the edges
// of the minimum spanning forests give the same ordering as all pairs do.
std::optional<OpticsOrder> order_by_index(const NeighborIndex& index, const Distinct& distinct,
                                          const OpticsOptions& options, Runner& runner) {
  // Lattices have this many ties; data with far more has few distinct distances.
  constexpr size_t ties_per_point = 128;
  const Geometry& geometry = index.points().geometry();
  const Buffer<double> weights = distinct.totals(options.weights, index.rows(), runner);
  const NeighborRule rule{static_cast<double>(options.min_samples), weights,
                          geometry.reduced_limit(options.max_eps),
                          ties_per_point + 4 * static_cast<size_t>(options.min_samples)};
  OpticsOrder order = empty_order(distinct.point_of.size());
  Buffer<Index> node_of(distinct.point_of.size(), none);
  Graph graph;
  {
    NeighborLists lists(index, rule, runner);
    for (size_t point = 0; point < index.size(); ++point) {
      if (lists.reach[point] < std::min(rule.limit, lists.core[point] * Geometry::tie_factor))
        return {};
    }
    const auto bridges =
        bridging_edges(index, lists, rule.limit, ties_per_point * index.size(), runner);
    if (!bridges) return {};
    graph = symmetric_graph(lists, *bridges, geometry, runner);
    geometry.finish(lists.core.data(), index.size());
    runner.items(index.size(), [&](size_t point) {
      order.core_distances[index.rows()[point]] = lists.core[point];
      node_of[index.rows()[point]] = static_cast<Index>(point);
    });
  }
  distinct.spread(std::span(order.core_distances), runner);
  distinct.spread(std::span(node_of), runner);
  order_along(graph, node_of, order, runner);
  return order;
}

OpticsOrder order_by_distances(const Distances& distances, const OpticsOptions& options,
                               Runner& runner) {
  Block block;
  distances.load(Rows(present_rows(distances.size(), options.weights, runner)), block, runner);
  Buffer<double> cores =
      reduced_core_distances(distances, block, weights_at(block.rows, options.weights),
                             options.min_samples, options.max_eps, runner);
  distances.finish(cores.data(), cores.size());
  OpticsOrder order = empty_order(distances.size());
  for (size_t i = 0; i < block.size(); ++i) order.core_distances[block.rows[i]] = cores[i];
  order_densely(distances, std::move(block), options.max_eps, order, runner);
  return order;
}

OpticsOrder order_by_graph(const Graph& graph, const OpticsOptions& options, Runner& runner) {
  OpticsOrder order = empty_order(graph.size());
  order.core_distances = core_distances(graph, options.weights, options.min_samples, runner);
  Buffer<Index> node_of(graph.size());
  runner.items(graph.size(), [&](size_t row) {
    node_of[row] = weight_of(options.weights, row) > 0 ? static_cast<Index>(row) : none;
  });
  order_along(graph, node_of, order, runner);
  return order;
}

}  // namespace botrys
