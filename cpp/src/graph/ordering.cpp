#include "graph/ordering.hpp"

#include <queue>
#include <utility>

namespace botrys {

OpticsOrder empty_order(size_t n) {
  OpticsOrder order{{}, filled(n, infinity), filled(n, infinity), filled(n, none)};
  order.ordering.reserve(n);
  return order;
}

namespace {

/// With `reduced`, all distances are reduced ones. No row is reached at less than its floor, if
/// there are any.
void traverse(const Distances& distances, Block waiting, double limit, bool reduced,
              Buffer<double> floors, OpticsOrder& order, Runner& runner) {
  constexpr double done = std::numeric_limits<double>::quiet_NaN();
  constexpr size_t run = 1024;
  const size_t n = waiting.size();
  const size_t reload_cost = distances.matrix() != nullptr ? 4 : distances.chunk() > 0 ? 512 : 32;
  const size_t grain = grain_for(4 * distances.cost(), distances.tile_width(32));
  const auto& kernels = simd::kernels();
  // Spare lanes count as done, so that every strip is whole.
  Buffer<double> reach(round_up(n, strip_rows), done);
  std::fill_n(reach.begin(), n, infinity);
  Buffer<double> sources(reach.size(), none);
  std::vector<size_t> nearest(ceil_div(n, grain));
  size_t next = 0;
  size_t finished = 0;
  runner.stage("ordering");
  for (size_t step = 0; step < n; ++step) {
    if (step % 64 == 0) runner.advance(1 - square(1 - static_cast<double>(step) / n));
    const Index row = waiting.rows[next];
    order.ordering.push_back(row);
    order.reachability[row] = reach[next];
    order.predecessor[row] = static_cast<Index>(sources[next]);

    // Finished rows are dropped once they have cost about as much as dropping them does.
    if (finished * finished > reload_cost * waiting.size()) {
      Buffer<Index> rows(waiting.size());
      const size_t current = next;
      size_t kept = 0;
      for (size_t i = 0; i < waiting.size(); ++i) {
        if (i == current) next = kept;
        const double value = reach[i];
        reach[kept] = value;
        sources[kept] = sources[i];
        rows[kept] = waiting.rows[i];
        if (!floors.empty()) floors[kept] = floors[i];
        kept += std::isnan(value) ? 0 : 1;
      }
      std::fill(reach.data() + kept, reach.data() + round_up(kept, strip_rows), done);
      distances.load({rows.data(), kept}, waiting, runner);
      finished = 0;
    }
    const Range source{next, next + 1};
    reach[next] = done;
    ++finished;

    const double core = order.core_distances[row];
    if (core == infinity) {
      next = kernels.argmin(reach.data(), waiting.size());
      continue;
    }
    const auto better = [&](size_t held, size_t found) {
      return found < n && (held == n || reach[found] < reach[held]) ? found : held;
    };
    const auto relax = [&](const Range& range) {
      size_t best = n;
      for (size_t first = range.begin; first < range.end; first += run) {
        const Range some{first, std::min(range.end, first + run)};
        const size_t lanes = round_up(some.size(), strip_rows);
        alignas(64) double values[run];
        distances.tile(waiting, source, waiting, some, values, 0);
        if (!reduced) distances.finish(values, lanes);
        if (!floors.empty())
          kernels.merges.fold_rows(&floors[first], 1, 0, some.size(), nullptr, values);
        const size_t found =
            kernels.relax(values, lanes, core, limit, row, &reach[first], &sources[first]);
        if (found < lanes) best = better(best, first + found);
      }
      return best;
    };
    if (waiting.size() <= grain) {
      next = relax(waiting.all());
      continue;
    }
    runner.ranges(waiting.size(), grain,
                  [&](const Range& range) { nearest[range.task] = relax(range); });
    next = std::accumulate(nearest.data(), nearest.data() + ceil_div(waiting.size(), grain), n,
                           better);
  }
}

}  // namespace

void order_densely(const Distances& distances, Block waiting, double limit, OpticsOrder& order,
                   Runner& runner) {
  traverse(distances, std::move(waiting), limit, false, {}, order, runner);
}

Buffer<Edge> dense_spanning_tree(const Distances& distances, Block rows, View<double> cores,
                                 Runner& runner) {
  OpticsOrder order = empty_order(distances.size());
  for (size_t i = 0; i < rows.size(); ++i)
    order.core_distances[rows.rows[i]] = cores.empty() ? 0 : cores[i];
  traverse(distances, std::move(rows), infinity, true, {cores.begin(), cores.end()}, order, runner);
  Buffer<Edge> edges;
  edges.reserve(order.ordering.size());
  for (const Index row : order.ordering) {
    if (order.predecessor[row] != none)
      edges.push_back({order.predecessor[row], row, order.reachability[row]});
  }
  return edges;
}

void order_along(const Graph& graph, View<Index> node_of, OpticsOrder& order, Runner& runner) {
  // A node's rows wait in a list, lowest first, and share a reachability.
  struct Waiting {
    double reach = infinity;
    Index row = none;
    Index source = none;
  };
  const size_t n = node_of.size();
  std::vector<Waiting> nodes = filled<Waiting>(graph.size());
  Buffer<Index> next_copy(n);
  for (size_t row = n; row-- > 0;) {
    if (node_of[row] != none)
      next_copy[row] = std::exchange(nodes[node_of[row]].row, static_cast<Index>(row));
  }

  // An entry is stale once its node has moved on to another row.
  struct Entry {
    double reach;
    Index row;
    Index node;
    bool operator<(const Entry& other) const {
      return reach > other.reach || (reach == other.reach && row > other.row);
    }
  };
  std::priority_queue<Entry> heap;
  std::vector<bool> expanded(graph.size());
  const auto visit = [&](Index node) {
    Waiting& own = nodes[node];
    const Index row = std::exchange(own.row, next_copy[own.row]);
    order.ordering.push_back(row);
    order.reachability[row] = own.reach;
    order.predecessor[row] = own.source;
    if (own.row != none && own.reach < infinity) heap.push({own.reach, own.row, node});
    const double core = order.core_distances[row];
    if (expanded[node] || core == infinity) return;
    expanded[node] = true;
    const auto offer = [&](Index target, double reach) {
      Waiting& other = nodes[target];
      if (other.row == none || reach >= other.reach) return;
      other.reach = reach;
      other.source = row;
      heap.push({reach, other.row, target});
    };
    offer(node, core);
    for (size_t arc = graph.starts[node]; arc < graph.starts[node + 1]; ++arc) {
      offer(graph.targets[arc], std::max(core, graph.weights[arc]));
    }
  };

  runner.stage("ordering");
  for (size_t row = 0; row < n; ++row) {
    if (node_of[row] == none || std::cmp_not_equal(nodes[node_of[row]].row, row)) continue;
    heap.push({infinity, static_cast<Index>(row), node_of[row]});
    while (!heap.empty()) {
      const Entry entry = heap.top();
      heap.pop();
      if (nodes[entry.node].row != entry.row) continue;
      if (order.ordering.size() % 1024 == 0)
        runner.advance(static_cast<double>(order.ordering.size()) / n);
      visit(entry.node);
    }
  }
}

}  // namespace botrys
