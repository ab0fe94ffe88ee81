#include "centroid/constraints.hpp"

#include <queue>
#include <utility>

#include "base/check.hpp"
#include "base/union_find.hpp"

namespace botrys {

Constraints::Constraints(size_t n, View<Index> must_link, View<Index> cannot_link, Runner& runner)
    : group_of(n, none), cannot_link_(cannot_link), end_groups_(cannot_link.size()) {
  for (const auto& [name, pairs] :
       {std::pair("must_link", must_link), std::pair("cannot_link", cannot_link)}) {
    require(pairs.size() % 2 == 0, name, " must be pairs of rows");
    for (const Index row : pairs) {
      require(row >= 0 && std::cmp_less(row, n), name, " names row ", row, " of ", n);
      group_of[row] = 0;
    }
  }
  rows = indices_where(n, runner, [&](size_t row) { return group_of[row] == 0; });
  UnionFind sets(n, runner);
  for (size_t i = 0; i < must_link.size(); i += 2) sets.unite(must_link[i], must_link[i + 1]);
  Index n_groups = 0;
  for (const Index row : rows) {
    if (sets.find(row) == row) group_of[row] = n_groups++;
  }
  for (const Index row : rows) group_of[row] = group_of[sets.find(row)];
  members = Groups(group_of, n_groups, runner);
  for (size_t end = 0; end < cannot_link.size(); ++end) {
    end_groups_[end] = group_of[cannot_link[end]];
    require(end % 2 == 0 || end_groups_[end] != end_groups_[end - 1],
            "the constraints contradict each other: cannot_link parts rows ",
            cannot_link[end & ~size_t{1}], " and ", cannot_link[end],
            ", which are one row or which must_link joins");
  }
  ends_ = Groups(end_groups_, n_groups, runner);
  find_components(runner);
}

// Each next group is the one with most rivals before it, so that a dead end shows early.
void Constraints::find_components(Runner& runner) {
  std::vector<Index> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Index group) { return ends_[group].size(); });
  constexpr int taken = -1;
  std::vector<int> rivals(order.size());
  components_.starts = {0};
  for (const Index first : order) {
    if (rivals[first] == taken) continue;
    runner.checkpoint();
    std::priority_queue<std::pair<int, Index>> waiting;
    for (waiting.emplace(0, first); !waiting.empty();) {
      const Index group = waiting.top().second;
      waiting.pop();
      if (std::exchange(rivals[group], taken) == taken) continue;
      components_.items.push_back(group);
      for (const Index end : ends_[group]) {
        if (const Index other = end_groups_[end ^ 1]; rivals[other] != taken)
          waiting.emplace(++rivals[other], other);
      }
    }
    components_.starts.push_back(components_.items.size());
  }
}

Label Constraints::next_free(Index group, Label previous, View<Label> labels, View<double> costs,
                             size_t k) const {
  const auto rank = [&](Label label) { return std::pair(costs[group * k + label], label); };
  Label best = none;
  for (Label label = 0; std::cmp_less(label, k); ++label) {
    if ((previous != none && rank(label) <= rank(previous)) ||
        (best != none && rank(best) < rank(label)))
      continue;
    if (std::ranges::none_of(ends_[group],
                             [&](Index end) { return labels[end_groups_[end ^ 1]] == label; }))
      best = label;
  }
  return best;
}

Index Constraints::color(View<Index> component, std::span<Label> labels, View<double> costs,
                         size_t k, size_t steps) const {
  for (const Index group : component) labels[group] = none;
  // Labels are interchangeable, so the first group keeps its cheapest.
  size_t deepest = 0;
  for (size_t place = 0; place < component.size();) {
    const Index group = component[place];
    labels[group] = next_free(group, labels[group], labels, costs, k);
    deepest = std::max(deepest, place);
    if (labels[group] != none) {
      ++place;
    } else if (--place == 0 || steps-- == 0) {
      return component[deepest];
    }
  }
  return none;
}

void Constraints::improve(std::vector<Label>& labels, View<double> costs, size_t k,
                          Runner& runner) const {
  const bool is_first = labels.empty();
  labels.resize(members.size());
  std::vector<Label> fresh(labels.size());
  for (size_t number = 0; number < components_.size(); ++number) {
    const View<Index> component = components_[number];
    const auto cost = [&](View<Label> chosen) {
      double sum = 0;
      for (const Index group : component) sum += costs[group * k + chosen[group]];
      return sum;
    };
    if (number % 64 == 0) runner.checkpoint();
    const size_t steps = is_first ? 1'000'000 : component.size();
    Index stuck = color(component, fresh, costs, k, steps);
    if (stuck != none && is_first) {
      // Using the fewest labels leaves the most room.
      stuck = color(component, fresh, std::vector<double>(costs.size()), k, steps);
    }
    if (stuck != none && is_first) {
      const Index end = ends_[stuck][0] & ~1;
      refuse("found no way to part every pair of cannot_link with n_clusters=", k, ". Rows ",
             cannot_link_[end], " and ", cannot_link_[end + 1],
             " are one of the pairs that conflict");
    }
    if (stuck == none && (is_first || cost(fresh) < cost(labels))) {
      for (const Index group : component) labels[group] = fresh[group];
    }
    for (const Index group : component) labels[group] = next_free(group, none, labels, costs, k);
  }
}

}  // namespace botrys
