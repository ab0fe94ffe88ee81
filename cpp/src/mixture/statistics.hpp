// What an update needs of the rows.
#pragma once

#include <functional>

#include "iteration/panels.hpp"

namespace botrys {

/// The rows' weighted moments in each of k components, over some columns.
struct Statistics {
  size_t k = 0;
  size_t d = 0;
  bool is_full = false;
  std::vector<double> weights;
  std::vector<double> means;
  /// About those means, and over those weights: d values a component, or if full d x d.
  std::vector<double> covariances;
  /// Weighted sums over the rows.
  double score = 0;
  double entropy = 0;

  [[nodiscard]] size_t matrix_size() const { return is_full ? d * d : d; }
  /// Where a matrix has the variance of a column.
  [[nodiscard]] size_t diagonal(size_t j) const { return is_full ? j * (d + 1) : j; }
  std::span<double> covariance(size_t c) {
    return {&covariances[c * matrix_size()], matrix_size()};
  }
  [[nodiscard]] View<double> covariance(size_t c) const {
    return {&covariances[c * matrix_size()], matrix_size()};
  }

  /// Adds a value for each column to its variances.
  void regularize(View<double> amounts);
};

/// Gives a panel's shares in the components, before the rows' weights.
using Sharer = std::function<simd::Shares(const PanelView&, PanelScratch&)>;

/// Sums about `origins`, which should be near the means, and again about those if they are not. A
/// component that has no rows keeps its origin, and gets a trace of weight.
Statistics gather_statistics(Panels& panels, const Range& columns, bool is_full,
                             View<double> origins, size_t cycles_a_row, const Sharer& share);

/// The same where each row is wholly in one component.
Statistics statistics_of(Panels& panels, const Range& columns, bool is_full, View<Label> labels,
                         size_t k);

}  // namespace botrys
