// Metrics and matrices of distances.
#pragma once

#include <botrys/context.hpp>
#include <botrys/data.hpp>

namespace botrys {

/// The distance between two points. It is computed in float64, summed in coordinate order without
/// fused multiply-add, so a pair has one value in every algorithm and in either order.
struct Metric {
  enum class Kind : std::uint8_t {
    euclidean,
    sqeuclidean,
    manhattan,
    chebyshev,
    minkowski,
    /// One minus the cosine. A zero row is at 0 from other zero rows and at 1 from all else.
    cosine,
    /// The great circle between (latitude, longitude) pairs.
    haversine,
  };

  Kind kind = Kind::euclidean;
  /// Minkowski's exponent: positive, or infinite.
  double p = 2;
  /// Haversine: the radius of the sphere, in the unit of the result.
  double radius = 1;
  /// Haversine: whether coordinates are degrees rather than radians.
  bool degrees = false;
};

/// The mean radius of the Earth (IUGG).
inline constexpr double earth_radius_km = 6371.0088;

struct PairwiseOptions {
  Metric metric = {};
};

/// Writes the distance from every row of `x` to every row of `y` into `out`, row after row.
/// Passing the same view twice halves the work. O(n m d) time.
BOTRYS_API void pairwise_distances(Data x, Data y, std::span<double> out,
                                   const PairwiseOptions& options = {},
                                   const Context& context = {});
BOTRYS_API void pairwise_distances(Data x, Data y, std::span<float> out,
                                   const PairwiseOptions& options = {},
                                   const Context& context = {});

}  // namespace botrys
