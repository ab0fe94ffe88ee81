// Partitioning around medoids.
#pragma once

#include <botrys/distance.hpp>
#include <vector>

namespace botrys {

enum class KMedoidsMethod : std::uint8_t {
  /// Makes a good swap as soon as it finds one (Schubert and Rousseeuw, 2021).
  fasterpam,
  /// Makes the best of all swaps in each step (Kaufman and Rousseeuw, 1990).
  pam,
};

enum class KMedoidsInit : std::uint8_t {
  /// `build` for pam and `plusplus` for fasterpam.
  automatic,
  /// PAM's greedy BUILD. As in R, a tie goes to the highest row.
  build,
  /// Rows drawn in proportion to their distance from the medoids so far.
  plusplus,
  random,
};

struct KMedoidsOptions {
  int n_clusters = 8;
  Metric metric = {};
  KMedoidsMethod method = KMedoidsMethod::fasterpam;
  KMedoidsInit init = KMedoidsInit::automatic;
  /// n_clusters distinct rows to start from. If given, they replace `init`.
  std::span<const Index> initial_medoids = {};
  /// The most passes over the candidates; 0 returns the start, and a negative number is no limit.
  int max_iter = -1;
  std::uint32_t seed = 0;
  Weights weights = {};
};

struct KMedoidsResult {
  /// The medoids' rows, ascending. Label c belongs to medoids[c].
  std::vector<Index> medoids;
  std::vector<Label> labels;
  /// The weighted sum of distances from rows to their medoids.
  double inertia = 0;
  int n_iter = 0;
  /// The clusters that have rows: fewer than n_clusters if there are too few distinct rows.
  int n_clusters_found = 0;
};

/// Medoids that no single swap improves, from points or their distances. O(n^2) distances a pass
/// and linear memory. A row equally near two medoids goes to the lower.
BOTRYS_API KMedoidsResult kmedoids(Data data, const KMedoidsOptions& options = {},
                                   const Context& context = {});

struct ClaraOptions {
  int n_clusters = 8;
  Metric metric = {};
  /// The rows in a sample. 0 means sqrt(n k), but from 400 to 2,000, and at least 80 + 4 k.
  int n_sampling = 0;
  /// The number of samples.
  int n_sampling_iter = 5;
  std::uint32_t seed = 0;
  Weights weights = {};
};

/// CLARA (Kaufman and Rousseeuw, 1990): of the medoids of several samples, those that suit all rows
/// best. Each sample includes the best so far. O(n k) distances a sample, beside its own matrix.
BOTRYS_API KMedoidsResult clara(Data data, const ClaraOptions& options = {},
                                const Context& context = {});

struct ClaransOptions {
  int n_clusters = 8;
  Metric metric = {};
  /// The number of runs; the one of lowest inertia is kept.
  int n_init = 2;
  /// A run ends when this many rows in turn would improve on none of the medoids.
  int max_neighbors = 250;
  std::uint32_t seed = 0;
  Weights weights = {};
};

/// CLARANS (Ng and Han, 2002): swaps with random rows, each of which is tried in the place of every
/// medoid at once (Schubert and Rousseeuw, 2021). O(n) distances a try, and linear memory.
BOTRYS_API KMedoidsResult clarans(Data data, const ClaransOptions& options = {},
                                  const Context& context = {});

struct KMedoidsPredictOptions {
  /// The medoids, or any other centres, as data of the queries' kind.
  Data centers = {};
  /// The medoids' rows, where the queries are distances to the training rows.
  std::span<const Index> medoids = {};
  Metric metric = {};
  Weights weights = {};
};

struct KMedoidsPrediction {
  std::vector<Label> labels;
  double inertia = 0;
};

/// The nearest medoid of each query; a tie goes to the lowest. O(n k) distances.
BOTRYS_API KMedoidsPrediction kmedoids_predict(Data queries, const KMedoidsPredictOptions& options,
                                               const Context& context = {});

}  // namespace botrys
