// Averaging time series under dynamic time warping.
#pragma once

#include <botrys/series.hpp>

#include "distance/warping.hpp"
#include "iteration/measured.hpp"

namespace botrys {

/// Each step of a centre moves to the mean of the values that the best paths match to it, again and
/// again (Petitjean et al., 2011). Borrows its arguments.
class Barycenters final : public CenterRule {
 public:
  Barycenters(const SeriesSet& series, size_t length, const SeriesKMeansOptions& options,
              Runner& runner);

  void place(size_t cluster, Index row) override { place(cluster, series_, row); }
  /// Repeats steps evenly to fill the length, which leaves the centre at 0 from the series.
  void place(size_t cluster, const SeriesSet& source, size_t row);
  void update(const Groups& members, View<Label> clusters) override;

 private:
  struct Sums {
    double inertia = 0;
    /// For each step: its channels' weighted offsets from the centre, and then the weight.
    std::vector<double> steps;
  };

  [[nodiscard]] simd::Series center(size_t cluster) const {
    return {&values[cluster * length_ * channels_], length_};
  }
  [[nodiscard]] Sums align(Label cluster, Rows rows, Warper& warper) const;
  void move(Label cluster, const Sums& sums);

  const SeriesSet& series_;
  size_t length_;
  size_t channels_;
  const SeriesKMeansOptions& options_;
  Runner& runner_;
};

}  // namespace botrys
