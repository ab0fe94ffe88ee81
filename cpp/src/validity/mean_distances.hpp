// How far each row is, on average, from its own cluster and from the nearest other.
#pragma once

#include "distance/distances.hpp"
#include "validity/partition.hpp"

namespace botrys {

/// By place.
struct MeanDistances {
  /// The weighted sum of the distances to the row's own cluster.
  Buffer<double> own_sum;
  /// The least weighted mean of the distances to another cluster.
  Buffer<double> nearest_mean;
};

MeanDistances mean_distances(const Distances& distances, const Partition& partition,
                             Runner& runner);

}  // namespace botrys
