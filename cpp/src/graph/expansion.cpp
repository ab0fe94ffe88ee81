#include "graph/expansion.hpp"

#include <utility>

#include "base/memory.hpp"
#include "base/sort.hpp"

namespace botrys {
namespace {

/// Calls visit(row, its neighbours) for the rows that are wanted.
template <class Wanted, class Visit>
void for_each_neighborhood(size_t n, const Neighborhood& neighbors, size_t cost, Runner& runner,
                           const Wanted& wanted, const Visit& visit) {
  PerWorker<Buffer<Index>> lists(runner);
  runner.ranges(n, grain_for(cost), [&](const Range& rows) {
    for (auto row = static_cast<Index>(rows.begin); std::cmp_less(row, rows.end); ++row) {
      if (wanted(row)) visit(row, neighbors(row, lists[rows.worker], rows.worker));
    }
  });
}

}  // namespace

void number_clusters(UnionFind& sets, View<Index> rows, std::span<Label> labels, Runner& runner) {
  const size_t n = labels.size();
  Buffer<Shared<Index>> numbers(n);
  runner.items(n, [&](size_t item) { numbers[item].set(not_core); });
  runner.items(n, [&](size_t item) {
    if (labels[item] == not_core) return;
    labels[item] = sets.find(static_cast<Index>(item));
    numbers[labels[item]].lower(rows.empty() ? static_cast<Index>(item) : rows[item]);
  });
  Buffer<Index> roots =
      indices_where(n, runner, [&](size_t item) { return std::cmp_equal(labels[item], item); });
  sort_by_value(roots, runner,
                [&](Index root) { return static_cast<double>(numbers[root].get()); });
  runner.items(roots.size(),
               [&](size_t number) { numbers[roots[number]].set(static_cast<Index>(number)); });
  runner.items(n, [&](size_t item) {
    if (labels[item] != not_core) labels[item] = numbers[labels[item]].get();
  });
}

Buffer<Label> expand_clusters(size_t n, const Neighborhood& neighbors, size_t cost, Weights weights,
                              double core_weight, Runner& runner) {
  Buffer<Label> labels(n, not_core);
  runner.stage("finding core rows");
  for_each_neighborhood(
      n, neighbors, cost, runner, [&](Index row) { return weight_of(weights, row) > 0; },
      [&](Index row, View<Index> list) {
        double total = weight_of(weights, row);
        for (size_t i = 0; i < list.size() && total < core_weight; ++i) {
          if (list[i] != row) total += weight_of(weights, list[i]);
        }
        if (total >= core_weight) labels[row] = 0;
      });

  UnionFind sets(n, runner);
  runner.stage("linking");
  for_each_neighborhood(
      n, neighbors, cost, runner, [&](Index row) { return labels[row] != not_core; },
      [&](Index row, View<Index> list) {
        for (const Index other : list) {
          if (other < row && labels[other] != not_core) sets.unite(row, other);
        }
      });
  number_clusters(sets, {}, labels, runner);
  return labels;
}

std::vector<Label> join_clusters(size_t n, const Neighborhood& neighbors, size_t cost,
                                 View<Label> core_labels, View<Label> known, Runner& runner) {
  std::vector<Label> labels(known.begin(), known.end());
  labels.resize(n, not_core);
  runner.stage("labelling");
  for_each_neighborhood(
      n, neighbors, cost, runner, [&](Index row) { return labels[row] == not_core; },
      [&](Index row, View<Index> list) {
        Label lowest = not_core;
        for (const Index other : list) lowest = std::min(lowest, core_labels[other]);
        labels[row] = lowest == not_core ? noise : lowest;
      });
  return labels;
}

}  // namespace botrys
