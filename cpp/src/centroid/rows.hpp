// Dense or sparse points, for the variants that run k-means on parts of them.
#pragma once

#include <optional>

#include "base/random.hpp"
#include "centroid/kmeans.hpp"
#include "distance/sparse_rows.hpp"

namespace botrys {

/// A copy of some rows, with their weights.
struct RowCopy {
  Data data;
  /// Empty if all are 1.
  Buffer<double> weights;
  std::shared_ptr<void> storage;
};

/// The total weight and the inertia of each cluster.
struct ClusterSizes {
  std::vector<double> weights;
  std::vector<double> inertias;
};

/// Checks and borrows the data.
class KMeansRows {
 public:
  KMeansRows(const Data& data, Runner& runner);

  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] RowCopy copy(View<Index> rows, Weights weights) const;
  /// Some rows, dense, row after row.
  [[nodiscard]] std::vector<double> coordinates(View<Index> rows) const;
  /// The mean of the columns' variances.
  [[nodiscard]] double variance(Weights weights) const;
  /// The start that the options ask for.
  [[nodiscard]] std::vector<double> start(const KMeansOptions& options, Random& random) const;
  [[nodiscard]] ClusterSizes sizes(View<double> centers, View<Label> labels, Weights weights) const;

 private:
  Runner& runner_;
  std::optional<Points> points_;
  std::optional<SparseRows> sparse_;
  Data data_;
};

}  // namespace botrys
