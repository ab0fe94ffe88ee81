// A metric as a norm on embedded points and an increasing function that finishes it.
#pragma once

#include <botrys/distance.hpp>

#include "base/common.hpp"
#include "simd/kernels.hpp"

namespace botrys {

/// Searches compare reduced distances, the norm's own values, and finish only those they report.
class Geometry {
 public:
  explicit Geometry(const Metric& metric);

  /// The reduced distance is the squared Euclidean one.
  [[nodiscard]] bool is_euclidean() const { return norm_ == Norm::euclidean; }
  /// The distance is a multiple of the reduced Euclidean one.
  [[nodiscard]] bool is_quadratic() const { return is_euclidean() && finish_ <= Finish::half; }
  /// The distance is a convex function of one point, so a mean of points is nearer than they are on
  /// average.
  [[nodiscard]] bool is_convex() const { return p_ >= 1; }
  /// The distance obeys the triangle inequality.
  [[nodiscard]] bool is_metric() const { return is_convex() && !is_quadratic(); }
  /// Roughly, the cycles that a strip of distances takes.
  [[nodiscard]] size_t cost(size_t dims) const {
    return norm_ == Norm::minkowski ? 32 + 8 * dims : dims;
  }
  [[nodiscard]] double p() const { return p_; }
  [[nodiscard]] const simd::NormKernels& kernels() const { return *kernels_; }

  void finish(double* values, size_t n) const;
  [[nodiscard]] double finished(double reduced) const {
    finish(&reduced, 1);
    return reduced;
  }
  /// The inverse of `finished`, but for rounding. It goes on rising past the largest distance.
  [[nodiscard]] double reduced(double distance) const;
  /// No coordinate differs by more than this between points within a reduced distance. The margins
  /// cover rounding, and squares that underflow.
  [[nodiscard]] double reach_on_an_axis(double reduced) const {
    return (is_euclidean() ? std::sqrt(reduced) + 1e-150 : reduced) * (1 + 1e-11);
  }
  /// The largest reduced distance that finishes at no more than `distance`.
  [[nodiscard]] double reduced_limit(double distance) const;

  /// Reduced distances that finish at one value are within this factor of each other.
  static constexpr double tie_factor = 1 + 0x1p-46;

 private:
  enum class Norm : std::uint8_t { euclidean, manhattan, chebyshev, minkowski };
  enum class Finish : std::uint8_t { nothing, half, root, arc };

  Norm norm_ = Norm::euclidean;
  Finish finish_ = Finish::nothing;
  double p_ = 2;
  double radius_ = 1;
  const simd::NormKernels* kernels_;
};

}  // namespace botrys
