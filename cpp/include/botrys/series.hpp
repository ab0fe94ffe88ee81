// k-means of time series.
#pragma once

#include <botrys/centroid.hpp>

namespace botrys {

struct SeriesKMeansOptions {
  int n_clusters = 3;
  /// As in Metric.
  int window = -1;
  KMeansInit init = KMeansInit::kmeans_plusplus;
  /// n_clusters series. If given, they replace `init` and there is one run.
  Data initial_centers = {};
  /// The number of runs; the one of lowest inertia is kept.
  int n_init = 1;
  int max_iter = 50;
  /// In each iteration a centre is averaged this many times at most, or until its cluster's inertia
  /// falls by no more than the share `tol`.
  int max_iter_barycenter = 100;
  double tol = 1e-6;
  std::uint32_t seed = 0;
  Weights weights = {};
};

/// k-means under dynamic time warping, with barycentres for centres (Petitjean et al., 2011). These
/// are as long as the longest series that has weight, or the longest of the initial centres. For
/// series of length m, an iteration takes O(n k m^2) time and O(m^2) memory a thread.
BOTRYS_API KMeansResult series_kmeans(Data data, const SeriesKMeansOptions& options = {},
                                      const Context& context = {});

struct SeriesPredictOptions {
  /// Series.
  Data centers = {};
  int window = -1;
  Weights weights = {};
};

/// The nearest centre of each series; a tie goes to the lowest.
BOTRYS_API KMeansPrediction series_kmeans_predict(Data data, const SeriesPredictOptions& options,
                                                  const Context& context = {});

}  // namespace botrys
