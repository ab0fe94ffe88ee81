// Gaussians made ready to weigh panels of rows.
#pragma once

#include <botrys/mixture.hpp>

#include "iteration/panels.hpp"

namespace botrys {

class Densities {
 public:
  /// Checks and copies the Gaussians, which are of the columns from `first_column`. Unless it is
  /// empty, `log_weights` replaces their weights.
  Densities(const GaussiansView& gaussians, size_t first_column, View<double> log_weights = {});

  [[nodiscard]] size_t k() const { return offsets_.size(); }
  [[nodiscard]] const Range& columns() const { return columns_; }
  /// Roughly, the cycles that a row takes.
  [[nodiscard]] size_t cost() const { return k() * (8 + factors_.size() / k() / 4) / 4; }

  /// Leaves the posteriors in `shares`, with the log densities as scores, and their entropies in
  /// the scratch. With `exact`, even the least are kept.
  void weigh(const PanelView& panel, const simd::Shares& shares, PanelScratch& scratch,
             bool exact) const;

 private:
  Range columns_;
  simd::Order order_;
  std::vector<double> means_;
  std::vector<double> factors_;
  /// Not empty if the components share one full factor, so that rows are whitened once.
  std::vector<double> whitened_means_;
  /// The logarithm of each weighted density at its mean.
  std::vector<double> offsets_;
};

/// The same for the sum of the views' posteriors, each times its part, with their summed log
/// densities as scores.
simd::Shares weigh_views(View<Densities> views, View<double> parts, const PanelView& panel,
                         PanelScratch& scratch, bool exact);

MixturePrediction predict_views(const Points& points, View<Densities> views,
                                bool with_probabilities, Runner& runner);

}  // namespace botrys
