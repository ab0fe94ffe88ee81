// Centres of modes and means.
#pragma once

#include "iteration/measured.hpp"
#include "prototypes/levels.hpp"

namespace botrys {

/// Where a cluster has no value in a column, its centre keeps the one it had. Borrows its
/// arguments.
class Prototypes final : public CenterRule {
 public:
  Prototypes(const Data& table, View<Variable> variables, size_t n_clusters, Weights weights,
             Runner& runner);

  /// A missing value gives way to that of the whole table's centre.
  void place(size_t cluster, Index row) override;
  void place(size_t cluster, View<double> center);
  void update(const Groups& members, View<Label> clusters) override;

  [[nodiscard]] double cell(size_t row, size_t column) const;
  /// The mean of the numeric columns' variances, or 0.
  [[nodiscard]] double mean_variance() const;
  /// For each row, the mean share of the rows that have its category, over the columns where it has
  /// one. In a table without categories, it is 1.
  [[nodiscard]] Buffer<double> densities() const;

 private:
  static constexpr size_t task_columns = 8;

  /// Sets some columns of a centre, and leaves the weights of their levels in `counts`.
  void summarize(View<Index> rows, const Range& columns, double* center, double* counts) const;
  /// The weighted mean of term(value) over the rows that have a value, or NaN.
  template <class Term>
  double mean_of(View<Index> rows, size_t column, const Term& term) const;

  const Data& table_;
  View<Variable> variables_;
  Weights weights_;
  Runner& runner_;
  Levels levels_;
  /// The rows that have weight: their numbers, centre, and levels' weights.
  Buffer<Index> present_;
  std::vector<double> overall_;
  std::vector<double> frequencies_;
};

}  // namespace botrys
