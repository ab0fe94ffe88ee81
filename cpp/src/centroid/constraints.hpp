// Rows that must share a cluster, and rows that must not.
#pragma once

#include "base/sort.hpp"

namespace botrys {

/// Rows that must share a cluster are a group. Labelling the groups colours a graph.
class Constraints {
 public:
  /// Throws if two rows are both linked and parted. Borrows the pairs.
  Constraints(size_t n, View<Index> must_link, View<Index> cannot_link, Runner& runner);

  /// Gives each group one of `k` labels, at a low sum of costs[group * k + label]. Labels that are
  /// already there are replaced only by cheaper ones. Throws if it finds none that part every pair.
  void improve(std::vector<Label>& labels, View<double> costs, size_t k, Runner& runner) const;

  /// The rows that are in some pair, ascending.
  Buffer<Index> rows;
  /// `none` for any other row.
  Buffer<Index> group_of;
  Groups members;

 private:
  /// Labels a component greedily in its order, going back at most `steps` times. Returns the group
  /// at which it was stuck, or `none`.
  Index color(View<Index> component, std::span<Label> labels, View<double> costs, size_t k,
              size_t steps) const;
  /// The cheapest label after `previous` that no rival has, or `none`.
  [[nodiscard]] Label next_free(Index group, Label previous, View<Label> labels, View<double> costs,
                                size_t k) const;
  void find_components(Runner& runner);

  View<Index> cannot_link_;
  /// For each group, the places in `cannot_link` of its rows. The other end is at place ^ 1.
  Groups ends_;
  Buffer<Index> end_groups_;
  /// Each connected set of groups, with those that have most rivals among themselves first.
  Groups components_;
};

}  // namespace botrys
