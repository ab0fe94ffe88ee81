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

/// The same from the clusters' means and spreads, if the rows are sparse, the metric is cosine or
/// sqeuclidean, and that is quicker.
std::optional<MeanDistances> sparse_mean_distances(const Data& data, const Metric& metric,
                                                   const Partition& partition, Runner& runner);

}  // namespace botrys
