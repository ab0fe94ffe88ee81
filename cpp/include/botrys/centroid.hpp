// k-means and its seeding, on dense or sparse points.
#pragma once

#include <botrys/distance.hpp>
#include <vector>

namespace botrys {

struct KMeansPlusPlusOptions {
  int n_clusters = 8;
  /// Candidates tried for each centre; 0 means 2 + floor(ln k), and 1 is the plain method.
  int n_local_trials = 0;
  std::uint32_t seed = 0;
  Weights weights = {};
};

struct KMeansPlusPlusResult {
  /// The rows chosen as centres.
  std::vector<Index> indices;
};

/// Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of a few rows drawn
/// in proportion to their squared distance from the centres so far. O(n k d) time for each trial
/// at most, linear memory. Of equally good candidates the first drawn wins.
BOTRYS_API KMeansPlusPlusResult kmeans_plusplus(Data points,
                                                const KMeansPlusPlusOptions& options = {},
                                                const Context& context = {});

enum class KMeansInit : std::uint8_t { kmeans_plusplus, random };

enum class KMeansAlgorithm : std::uint8_t {
  lloyd,
  /// The exchange method (Hartigan and Wong, 1979), for dense rows: one row at a time moves
  /// wherever that lowers the inertia, until none can. It does not read `tol`, and runs on one
  /// thread.
  hartigan_wong,
};

struct KMeansOptions {
  int n_clusters = 8;
  /// Spherical k-means (Dhillon and Modha, 2001): the distance is Metric's cosine, and a centre is
  /// the direction of the sum of its rows' directions, or zero where zero rows outweigh that sum.
  bool spherical = false;
  KMeansAlgorithm algorithm = KMeansAlgorithm::lloyd;
  KMeansInit init = KMeansInit::kmeans_plusplus;
  /// n_clusters x d starting centres. If given, they replace `init` and there is one run.
  std::span<const double> initial_centers = {};
  /// The number of runs; the one of lowest inertia is kept.
  int n_init = 1;
  int max_iter = 300;
  /// A run stops when the centres' summed squared movement is at most `tol` times the mean
  /// variance of the columns, or when no row changes cluster.
  double tol = 1e-4;
  std::uint32_t seed = 0;
  Weights weights = {};
};

struct KMeansResult {
  /// n_clusters x d, row after row.
  std::vector<double> centers;
  std::vector<Label> labels;
  /// The weighted sum of squared distances, or of cosine distances, from rows to their centres.
  double inertia = 0;
  int n_iter = 0;
  /// The clusters that have rows: fewer than n_clusters if there are too few distinct rows.
  int n_clusters_found = 0;
};

/// Lloyd's algorithm (1982), with the same result as computing every distance but sparing most by
/// group bounds (Ding et al., 2015). O(n k d) time an iteration at most; O(n d) memory, and up to
/// 64 bounds a row. A tie goes to the lowest centre. An empty cluster takes the row farthest from
/// its centre.
BOTRYS_API KMeansResult kmeans(Data points, const KMeansOptions& options = {},
                               const Context& context = {});

struct KMeansPredictOptions {
  /// k x d, row after row.
  std::span<const double> centers = {};
  bool spherical = false;
  /// Whether to compute the inertia too.
  bool with_inertia = false;
  Weights weights = {};
};

struct KMeansPrediction {
  std::vector<Label> labels;
  double inertia = 0;
};

/// The nearest centre of each row; a tie goes to the lowest. O(n k d) time.
BOTRYS_API KMeansPrediction kmeans_predict(Data points, const KMeansPredictOptions& options,
                                           const Context& context = {});

}  // namespace botrys
