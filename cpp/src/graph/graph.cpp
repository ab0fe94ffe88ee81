#include "graph/graph.hpp"

#include "base/sort.hpp"
#include "base/union_find.hpp"
#include "distance/matrix.hpp"

namespace botrys {

void sort_edges(Buffer<Edge>& edges, Runner& runner) {
  sort_by_value(edges, runner, [](const Edge& edge) { return edge.weight; });
}

void keep_spanning_forest(Buffer<Edge>& edges, size_t n, Runner& runner) {
  sort_edges(edges, runner);
  UnionFind sets(n, runner);
  size_t kept = 0;
  for (const Edge& edge : edges) {
    if (sets.find(edge.a) == sets.find(edge.b)) continue;
    sets.unite(edge.a, edge.b);
    edges[kept++] = edge;
  }
  edges.resize(kept);
}

void rename_edges(std::span<Edge> edges, Rows names, Runner& runner) {
  runner.items(edges.size(), [&](size_t i) {
    edges[i] = {names[edges[i].a], names[edges[i].b], edges[i].weight};
  });
}

void finish_edges(std::span<Edge> edges, const Geometry& geometry, Runner& runner) {
  constexpr size_t run = 4096;
  runner.ranges(edges.size(), run, [&](const Range& range) {
    const std::span<Edge> some = edges.subspan(range.begin, range.size());
    double weights[run];
    std::ranges::transform(some, weights, &Edge::weight);
    geometry.finish(weights, some.size());
    for (size_t i = 0; i < some.size(); ++i) some[i].weight = weights[i];
  });
}

Graph graph_of(const Data& sparse, bool is_training, double limit, Runner& runner) {
  const Rounding rounding = check_sparse(sparse, is_training);
  Buffer<Edge> given;
  with_values(sparse, [&](const auto* values) {
    for (size_t row = 0; row < sparse.rows; ++row) {
      for (auto entry = sparse.row_starts[row]; entry < sparse.row_starts[row + 1]; ++entry) {
        const Edge edge{static_cast<Index>(row), sparse.column_indices[entry],
                        std::max<double>(values[entry], 0)};
        if (is_training && edge.a == edge.b) continue;
        given.push_back(edge);
        if (is_training) given.push_back({edge.b, edge.a, edge.weight});
      }
    }
  });
  Buffer<Edge> arcs(given.size());
  const auto starts = place_by_key(
      given.size(), sparse.rows, runner, [&](size_t i) { return given[i].a; },
      [&](size_t i, size_t position) { arcs[position] = given[i]; });
  given = Buffer<Edge>();

  Graph graph{Buffer<size_t>(sparse.rows + 1, 0), {}, {}};
  const size_t grain = grain_for(64 * (1 + arcs.size() / (1 + sparse.rows)));
  runner.ranges(sparse.rows, grain, [&](const Range& rows) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      std::span own(arcs.data() + starts[row], arcs.data() + starts[row + 1]);
      std::ranges::sort(own, {}, [](const Edge& arc) { return std::pair(arc.b, arc.weight); });
      size_t kept = 0;
      Edge previous{none, none, 0};
      for (const Edge arc : own) {
        if (arc.b == previous.b) {
          if (is_training) rounding.check_mirror(previous.weight, arc.weight, row, arc.b);
          continue;
        }
        previous = arc;
        if (arc.weight <= limit) own[kept++] = arc;
      }
      std::ranges::sort(own.first(kept), {},
                        [](const Edge& arc) { return std::pair(arc.weight, arc.b); });
      graph.starts[row + 1] = kept;
    }
  });
  std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
  graph.targets.resize(graph.starts.back());
  graph.weights.resize(graph.starts.back());
  runner.items(sparse.rows, [&](size_t row) {
    for (size_t i = 0; i < graph.arcs(row).size(); ++i) {
      graph.targets[graph.starts[row] + i] = arcs[starts[row] + i].b;
      graph.weights[graph.starts[row] + i] = arcs[starts[row] + i].weight;
    }
  });
  return graph;
}

}  // namespace botrys
