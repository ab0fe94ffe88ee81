// The mean and spread of weighted rows.
#pragma once

#include "distance/points.hpp"

namespace botrys {

/// Sums about an origin. One near the rows keeps their digits.
struct Moments {
  double weight = 0;
  double squares = 0;
  /// A strip, whose lanes add up to the sum of the rows' offsets.
  Buffer<double> sums;

  /// `strips` holds `rows`, packed.
  void add(const double* strips, Rows rows, Weights weights, const double* origin, size_t dims) {
    constexpr size_t run = 256;
    sums.resize(dims * strip_rows, 0);
    for (size_t first = 0; first < rows.count; first += run) {
      const Rows some = rows.part(first, run);
      double lanes[run];
      for (size_t i = 0; i < some.count; ++i) weight += lanes[i] = weight_of(weights, some[i]);
      std::fill(lanes + some.count, lanes + round_up(some.count, strip_rows), 0);
      squares += simd::kernels().moments(strips + first * dims, ceil_div(some.count, strip_rows),
                                         dims, lanes, origin, sums.data());
    }
  }

  void add(const Moments& other) {
    weight += other.weight;
    squares += other.squares;
    sums.resize(other.sums.size(), 0);
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += other.sums[i];
  }

  /// Coordinate j of the mean, less the origin's.
  [[nodiscard]] double offset(size_t j) const {
    return std::accumulate(&sums[j * strip_rows], &sums[j * strip_rows] + strip_rows, 0.0) / weight;
  }

  /// The mean squared distance from the mean.
  [[nodiscard]] double spread() const {
    double mean_square = squares / weight;
    for (size_t j = 0; j < sums.size() / strip_rows; ++j) mean_square -= square(offset(j));
    return std::max(mean_square, 0.0);
  }
};

}  // namespace botrys
