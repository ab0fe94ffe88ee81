// Finding repeated rows, so that each point is handled once.
#pragma once

#include "distance/points.hpp"

namespace botrys {

/// The different points among the rows that have weight, in order of their first rows.
struct Distinct {
  /// Each point's first row.
  Buffer<Index> rows;
  /// Each row's point, or `none` if its weight is 0.
  Buffer<Index> point_of;

  Distinct(const Points& points, Weights weights, Runner& runner);

  /// Judges from a sample whether most rows are repeats.
  static bool common(const Points& points);

  [[nodiscard]] size_t size() const { return rows.size(); }
  /// The total weight of each of the points, named by a row; empty if all weights are 1.
  [[nodiscard]] Buffer<double> totals(Weights weights, View<Index> order, Runner& runner) const;

  /// Gives each repeat the value of its point's first row.
  template <class T>
  void spread(std::span<T> values, Runner& runner) const {
    if (size() == point_of.size()) return;
    runner.items(values.size(), [&](size_t row) {
      if (point_of[row] == none) return;
      const auto first = static_cast<size_t>(rows[point_of[row]]);
      if (first != row) values[row] = values[first];
    });
  }
};

}  // namespace botrys
