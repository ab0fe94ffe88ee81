// Scores that judge a clustering.
#pragma once

#include <botrys/distance.hpp>
#include <vector>

namespace botrys {

/// What a score does with the rows labelled `noise`.
enum class NoiseRule : std::uint8_t { exclude, cluster };

struct SilhouetteOptions {
  Metric metric = {};
  NoiseRule noise = NoiseRule::exclude;
  Weights weights = {};
};

struct SilhouetteResult {
  /// One a row: 0 for a row alone in its cluster, and NaN for excluded noise and for weight 0.
  std::vector<double> widths;
  /// The weighted mean over the rows that have a width.
  double mean = 0;
};

/// Silhouette widths (Rousseeuw, 1987) of points or of their distances, under any integer labels.
/// O(n^2) distances at most, and O(n k) for sqeuclidean and cosine; linear memory. It needs from 2
/// to n - 1 clusters.
BOTRYS_API SilhouetteResult silhouette(Data data, std::span<const Label> labels,
                                       const SilhouetteOptions& options = {},
                                       const Context& context = {});

}  // namespace botrys
