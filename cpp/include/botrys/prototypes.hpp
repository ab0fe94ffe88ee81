// k-modes and k-prototypes, for tables of categories and numbers.
#pragma once

#include <botrys/centroid.hpp>
#include <optional>

namespace botrys {

enum class PrototypesInit : std::uint8_t {
  /// The row of commonest categories, and then each time the row with the greatest product of that
  /// density and its distance from the seeds (Cao et al., 2009). Later runs, and all if a column is
  /// numeric, draw rows in proportion to that product.
  cao,
  /// The rows nearest to centres whose values are drawn column by column (Huang, 1998).
  huang,
  random,
};

struct KPrototypesOptions {
  int n_clusters = 8;
  /// All other columns are categories. With none, this is k-modes.
  std::span<const Index> numeric_columns = {};
  /// What a mismatch of categories costs, beside squared differences. Unless set, it is half the
  /// mean variance of the numeric columns, or 1 if that is 0.
  std::optional<double> gamma = {};
  PrototypesInit init = PrototypesInit::cao;
  /// n_clusters x d starting centres. If given, they replace `init` and there is one run.
  std::span<const double> initial_centers = {};
  /// The number of runs; the one of lowest inertia is kept.
  int n_init = 1;
  int max_iter = 100;
  std::uint32_t seed = 0;
  Weights weights = {};
};

struct KPrototypesResult : KMeansResult {
  double gamma = 1;
  /// Those of the fit's metric, Metric::Kind::huang. With that, kmedoids_predict places new rows.
  std::vector<Variable> variables;
};

/// k-prototypes (Huang, 1998) on dense rows, in which a category is any number and NaN is missing.
/// A centre has the means of numbers and the modes of categories, the lowest on a tie; the inertia
/// sums over the values that are present. O(n k d) time an iteration, and linear memory.
BOTRYS_API KPrototypesResult kprototypes(Data table, const KPrototypesOptions& options = {},
                                         const Context& context = {});

}  // namespace botrys
