#include "distance/geometry.hpp"

#include <numbers>

#include "base/check.hpp"

namespace botrys {

Geometry::Geometry(const Metric& metric) {
  switch (metric.kind) {
    case Metric::Kind::euclidean:
    case Metric::Kind::seuclidean:
    case Metric::Kind::mahalanobis:
      finish_ = Finish::root;
      break;
    case Metric::Kind::sqeuclidean:
      break;
    case Metric::Kind::manhattan:
      p_ = 1;
      break;
    case Metric::Kind::chebyshev:
      p_ = infinity;
      break;
    case Metric::Kind::minkowski:
      require(metric.p > 0, "p must be positive, not ", metric.p);
      p_ = metric.p;
      if (p_ == 2) finish_ = Finish::root;
      break;
    case Metric::Kind::cosine:
    case Metric::Kind::correlation:
      finish_ = Finish::half;
      break;
    case Metric::Kind::haversine:
      require(metric.radius > 0 && metric.radius < largest_value,
              "the sphere's radius must be positive and finite, not ", metric.radius);
      finish_ = Finish::arc;
      radius_ = metric.radius;
      break;
    default:
      refuse("this method needs coordinates, which the metric does not give");
  }
  if (p_ != 2) norm_ = p_ == 1 ? Norm::manhattan : Norm::minkowski;
  if (p_ == infinity) norm_ = Norm::chebyshev;
  kernels_ = &simd::kernels().norms[static_cast<size_t>(norm_)];
}

void Geometry::finish(double* values, size_t n) const {
  if (finish_ == Finish::root) simd::kernels().roots(values, n);
  if (finish_ == Finish::arc) simd::kernels().arcs(values, n, radius_);
  if (finish_ == Finish::half) {
    for (size_t i = 0; i < n; ++i) values[i] /= 2;
  }
}

double Geometry::reduced(double distance) const {
  if (finish_ == Finish::arc) {
    const double half_turns = distance / radius_ / std::numbers::pi;
    return 4 * (half_turns < 1 ? square(std::sin(distance / radius_ / 2)) : half_turns);
  }
  if (finish_ == Finish::root) return square(distance);
  return finish_ == Finish::half ? 2 * distance : distance;
}

double Geometry::reduced_limit(double distance) const {
  if (distance == infinity || finish_ == Finish::nothing) return distance;
  // Positive numbers are ordered as their bits are.
  std::uint64_t inside = 0;
  auto outside = std::bit_cast<std::uint64_t>(infinity);
  while (outside - inside > 1) {
    const std::uint64_t middle = inside + (outside - inside) / 2;
    (finished(std::bit_cast<double>(middle)) <= distance ? inside : outside) = middle;
  }
  return std::bit_cast<double>(inside);
}

}  // namespace botrys
