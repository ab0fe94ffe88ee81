// Relatives of k-means.
#pragma once

#include <botrys/centroid.hpp>
#include <botrys/predictor.hpp>
#include <optional>

namespace botrys {

struct MiniBatchOptions {
  /// Of these, `spherical` and `algorithm` are not read. `max_iter` counts passes' worth of rows,
  /// `tol` may be 0 for no limit, and of `n_init` starts only the best is run.
  KMeansOptions kmeans = {.max_iter = 100, .tol = 0};
  int batch_size = 1024;
  /// The run stops after this many batches in turn that do not lower the smoothed inertia; with 0,
  /// never.
  int max_no_improvement = 10;
  /// The rows that starts are chosen from; 0 means 3 batches.
  int init_size = 0;
  /// A centre that has taken less than this share of the busiest one's weight moves to a random
  /// row.
  double reassignment_ratio = 0.01;
  bool with_labels = true;
};

/// What a stream of batches has left so far. At first it is empty.
struct MiniBatchState {
  std::vector<double> centers;
  /// The weight that each centre has taken.
  std::vector<double> counts;
  std::int64_t n_steps = 0;
  std::int64_t rows_since_reassignment = 0;
};

struct MiniBatchResult {
  MiniBatchState state;
  /// Without labels, the inertia is estimated from the batches.
  KMeansPrediction placed;
};

/// Mini-batch k-means (Sculley, 2010) of dense or sparse points: each centre is the mean of the
/// rows that random batches have given it. O(batch_size k d) time a step.
BOTRYS_API MiniBatchResult minibatch_kmeans(Data points, const MiniBatchOptions& options = {},
                                            const Context& context = {});
/// One step, with all of the points as its batch.
BOTRYS_API MiniBatchResult minibatch_step(Data points, MiniBatchState state,
                                          const MiniBatchOptions& options = {},
                                          const Context& context = {});

struct BisectingOptions {
  /// Those of each split, but for `n_clusters`, which is the total. It is not spherical.
  KMeansOptions kmeans = {.init = KMeansInit::random};
  /// Whether to split the heaviest cluster, and not that of the greatest inertia.
  bool by_weight = false;
};

/// Split s parts the rows of one cluster between two centres, which are nodes 2 s and 2 s + 1.
template <template <class> class Array>
struct SplitArrays {
  Array<double> centers;
  /// For each node: the later split of its rows, or else -1 - its label.
  Array<Index> next;
};

struct BisectingResult : KMeansResult {
  SplitArrays<Vector> splits;
};

/// Bisecting k-means (Steinbach et al., 2000) of dense or sparse points. About O(n d log k) time an
/// iteration.
BOTRYS_API BisectingResult bisecting_kmeans(Data points, const BisectingOptions& options = {},
                                            const Context& context = {});

struct BisectingPredictOptions {
  SplitArrays<View> splits = {};
  /// The clusters' centres, for the inertia.
  std::span<const double> centers = {};
  Weights weights = {};
};

/// The cluster that each row reaches by going to the nearer centre of each split.
BOTRYS_API KMeansPrediction bisecting_predict(Data points, const BisectingPredictOptions& options,
                                              const Context& context = {});

struct GrowingOptions {
  /// Those of each run of k-means, which is not spherical. `n_clusters` is the least number.
  KMeansOptions kmeans = {.n_clusters = 1};
  int max_clusters = 100;
  /// G-means: the significance level of each test.
  double alpha = 1e-4;
};

/// X-means (Pelleg and Moore, 2000) of dense points: k-means, whose clusters split and merge as
/// that raises the BIC of spherical Gaussians. Where no split does, all split for a few rounds, and
/// the best model is kept.
BOTRYS_API KMeansResult xmeans(Data points, const GrowingOptions& options = {},
                               const Context& context = {});

/// G-means (Hamerly and Elkan, 2003): the same, by Anderson and Darling's test of whether the rows
/// are Gaussian along the line between two centres.
BOTRYS_API KMeansResult gmeans(Data points, const GrowingOptions& options = {},
                               const Context& context = {});

/// k-medians of dense points: the distance is Manhattan's, and a centre has its rows' median in
/// each column. It reads neither `tol`, `spherical` nor `algorithm`. kmedoids_predict places new
/// rows.
BOTRYS_API KMeansResult kmedians(Data points, const KMeansOptions& options = {},
                                 const Context& context = {});

struct ConstrainedOptions {
  /// It is Lloyd's, and not spherical.
  KMeansOptions kmeans = {};
  /// Pairs of rows, one after another.
  std::span<const Index> must_link = {};
  std::span<const Index> cannot_link = {};
};

/// COP-k-means (Wagstaff et al., 2001) of dense points. Every constraint holds in the result; where
/// the greedy choice would break one, it goes back and chooses again.
BOTRYS_API KMeansResult cop_kmeans(Data points, const ConstrainedOptions& options,
                                   const Context& context = {});

struct FuzzyOptions {
  /// It reads neither `spherical` nor `algorithm`.
  KMeansOptions kmeans = {.tol = 1e-8};
  /// Above 1. More makes memberships more even.
  double m = 2;
};

struct FuzzyPrediction {
  std::vector<Label> labels;
  /// n x k.
  std::vector<double> memberships;
  /// The weighted sum of membership^m times squared distance.
  double inertia = 0;
};

struct FuzzyResult : FuzzyPrediction {
  std::vector<double> centers;
  int n_iter = 0;
  int n_clusters_found = 0;
};

/// Fuzzy c-means (Bezdek, 1981) of dense points. O(n k d) time an iteration. Results agree between
/// processors to about 1e-6.
BOTRYS_API FuzzyResult fuzzy_cmeans(Data points, const FuzzyOptions& options = {},
                                    const Context& context = {});

struct FuzzyPredictOptions {
  std::span<const double> centers = {};
  double m = 2;
  Weights weights = {};
};

BOTRYS_API FuzzyPrediction fuzzy_predict(Data points, const FuzzyPredictOptions& options,
                                         const Context& context = {});

struct MapOptions {
  int rows = 10;
  int columns = 10;
  /// Odd rows of a hexagonal map lie half a step to the right.
  bool hexagonal = false;
  /// The width of the Gaussian neighbourhood, in steps of the grid, falls evenly in ratio between
  /// these. Unless set, it starts at half the longer side.
  std::optional<double> initial_sigma = {};
  double final_sigma = 0.5;
  int n_epochs = 20;
  /// Whether to start from random rows, and not on the plane of the first principal components.
  bool random_start = false;
  std::uint32_t seed = 0;
  Weights weights = {};
};

/// Its clusters are the units, row after row.
struct MapResult : KMeansResult {
  /// Each unit's place in the plane, as x and y.
  std::vector<double> positions;
  /// Each unit's mean distance to its 4 or 6 neighbours.
  std::vector<double> u_matrix;
};

/// The batch self-organising map (Kohonen, 1990) of dense points. For m units, an epoch takes at
/// most O((n + m) m d) time. kmeans_predict places new rows.
BOTRYS_API MapResult self_organizing_map(Data points, const MapOptions& options = {},
                                         const Context& context = {});

}  // namespace botrys
