// Finding repeated rows, so that each point is handled once.
#pragma once

#include "distance/distances.hpp"

namespace botrys {

/// The different points among the rows that have weight, in order of their first rows.
struct Distinct {
  /// Each point's first row.
  Buffer<Index> rows;
  /// Each row's point, or `none` if its weight is 0.
  Buffer<Index> point_of;

  Distinct(const Points& points, Weights weights, Runner& runner);
  /// Rows without coordinates are equal if their bytes are. Objects and given distances have no
  /// repeats.
  Distinct(const Distances& distances, Weights weights, Runner& runner);
  /// Takes each of `n` rows as a point of its own.
  Distinct(size_t n, Weights weights, Runner& runner);

  /// Judges from a sample whether most rows are repeats.
  static bool common(const Points& points);

  [[nodiscard]] size_t size() const { return rows.size(); }
  /// The total weight of each of the points, named by a row; empty if all weights are 1.
  [[nodiscard]] Buffer<double> totals(Weights weights, View<Index> order, Runner& runner) const;

  /// Calls visit(a point's first row, a later one) for each repeat, in order.
  template <class Visit>
  void for_each_repeat(const Visit& visit) const {
    for (size_t row = 0; size() < point_of.size() && row < point_of.size(); ++row) {
      const auto own = static_cast<Index>(row);
      if (point_of[row] != none && rows[point_of[row]] != own) visit(rows[point_of[row]], own);
    }
  }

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

 private:
  template <class Source>
  void find(const Source& points, size_t cycles, Weights weights, Runner& runner);
  void take_all(Weights weights, Runner& runner);
};

}  // namespace botrys
