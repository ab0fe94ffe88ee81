// A centre for each cluster of a labelling. Noise is left out, and every label up to the highest
// must have a row with weight.
#pragma once

#include <botrys/distance.hpp>
#include <vector>

namespace botrys {

struct CenterOptions {
  Metric metric = {};
  Weights weights = {};
};

/// The weighted means, row after row. Under haversine they are taken on the sphere.
BOTRYS_API std::vector<double> cluster_means(Data data, std::span<const Label> labels,
                                             const CenterOptions& options = {},
                                             const Context& context = {});

/// The row with the least weighted sum of distances to its cluster, and the lowest of equals. The
/// time is quadratic in a cluster's size.
BOTRYS_API std::vector<Index> cluster_medoids(Data data, std::span<const Label> labels,
                                              const CenterOptions& options = {},
                                              const Context& context = {});

}  // namespace botrys
