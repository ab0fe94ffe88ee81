// Stable, parallel filtering, grouping and sorting.
#pragma once

#include "base/runner.hpp"

namespace botrys {

/// Calls place(i, position) for each i in [0, n) so that positions are ordered by key(i), which is
/// below `n_keys`, and then by i. Returns where each key starts, and n.
template <class Key, class Place>
std::vector<size_t> place_by_key(size_t n, size_t n_keys, Runner& runner, const Key& key,
                                 const Place& place) {
  const size_t grain = std::max({grain_for(3), 4 * n_keys, ceil_div(n, 2 * runner.workers())});
  auto counts = runner.map(n, grain, [&](const Range& range) {
    std::vector<size_t> count(n_keys);
    for (size_t i = range.begin; i < range.end; ++i) ++count[key(i)];
    return count;
  });
  std::vector<size_t> starts(n_keys + 1, n);
  size_t position = 0;
  for (size_t k = 0; k < n_keys; ++k) {
    starts[k] = position;
    for (auto& count : counts) position += std::exchange(count[k], position);
  }
  runner.ranges(n, grain, [&](const Range& range) {
    size_t* next = counts[range.task].data();
    for (size_t i = range.begin; i < range.end; ++i) place(i, next[key(i)]++);
  });
  return starts;
}

/// The i in [0, n) for which keep(i) holds, ascending.
template <class Result = Buffer<Index>, class Keep>
Result indices_where(size_t n, Runner& runner, const Keep& keep) {
  constexpr size_t grain = grain_for(2);
  auto starts = runner.map(n, grain, [&](const Range& range) {
    size_t count = 0;
    for (size_t i = range.begin; i < range.end; ++i) count += keep(i) ? 1 : 0;
    return count;
  });
  starts.push_back(0);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), size_t{0});
  Result kept(starts.back());
  runner.ranges(n, grain, [&](const Range& range) {
    const size_t end = starts[range.task + 1];
    for (size_t i = range.begin, next = starts[range.task]; next < end; ++i) {
      kept[next] = static_cast<Index>(i);
      next += keep(i) ? 1 : 0;
    }
  });
  return kept;
}

/// The items of each group, ascending.
struct Groups {
  std::vector<size_t> starts;
  Buffer<Index> items;

  Groups() = default;
  /// `group_of` is negative for an item in no group.
  Groups(View<Index> group_of, size_t n_groups, Runner& runner) : items(group_of.size()) {
    starts = place_by_key(
        items.size(), n_groups + 1, runner,
        [&](size_t i) { return std::min(static_cast<size_t>(group_of[i]), n_groups); },
        [&](size_t i, size_t position) { items[position] = static_cast<Index>(i); });
    starts.pop_back();
    items.resize(starts.back());
  }

  [[nodiscard]] size_t size() const { return starts.size() - 1; }
  View<Index> operator[](size_t group) const {
    return {items.data() + starts[group], items.data() + starts[group + 1]};
  }
};

/// Sorts by value(item), which is not negative. Equal items keep their order.
template <class T, class Value>
void sort_by_value(Buffer<T>& items, Runner& runner, const Value& value) {
  const auto sort = [&](size_t begin, size_t end) {
    std::ranges::stable_sort(items.begin() + begin, items.begin() + end, {}, value);
  };
  constexpr unsigned digit_bits = 11;
  constexpr unsigned digits = 3;
  constexpr size_t n_keys = size_t{1} << digit_bits;
  const size_t n = items.size();
  if (n < n_keys) return sort(0, n);

  // A radix sort on the leading bits leaves only short runs to compare.
  const auto prefix = [&](size_t i) {
    return std::bit_cast<std::uint64_t>(value(items[i]) + 0.0) >> (63 - digits * digit_bits);
  };
  Buffer<T> spare(n);
  for (unsigned digit = 0; digit < digits; ++digit) {
    place_by_key(
        n, n_keys, runner, [&](size_t i) { return (prefix(i) >> (digit * digit_bits)) % n_keys; },
        [&](size_t i, size_t position) { spare[position] = items[i]; });
    items.swap(spare);
  }
  using Runs = std::vector<std::pair<size_t, size_t>>;
  const auto unsorted = runner.map(n, grain_for(4), [&](const Range& range) {
    Runs runs;
    size_t begin = range.begin;
    while (begin > 0 && begin < range.end && prefix(begin) == prefix(begin - 1)) ++begin;
    for (size_t end = begin + 1; begin < range.end; begin = end++) {
      bool sorted = true;
      for (; end < n && prefix(end) == prefix(begin); ++end) {
        sorted &= value(items[end - 1]) <= value(items[end]);
      }
      if (!sorted) runs.emplace_back(begin, end);
    }
    return runs;
  });
  runner.each(unsorted.size(), [&](size_t task, size_t /*worker*/) {
    for (const auto& [begin, end] : unsorted[task]) sort(begin, end);
  });
}

}  // namespace botrys
