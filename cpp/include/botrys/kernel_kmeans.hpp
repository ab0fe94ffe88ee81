// k-means in the feature space of a kernel.
#pragma once

#include <botrys/centroid.hpp>
#include <optional>

namespace botrys {

struct Kernel {
  enum class Kind : std::uint8_t {
    /// exp(-gamma * the squared Euclidean distance).
    rbf,
    /// exp(-gamma * the Manhattan distance).
    laplacian,
    /// (gamma * the dot product + coef0)^degree.
    polynomial,
    /// The data is dense, with a column for each training row.
    precomputed,
  };

  Kind kind = Kind::rbf;
  /// Unless set, it is 2 over a trimmed mean of those distances, or for a polynomial 1 / d.
  std::optional<double> gamma = {};
  int degree = 3;
  double coef0 = 1;
};

struct KernelKMeansOptions {
  int n_clusters = 8;
  Kernel kernel = {};
  /// A cluster for each row. If given, there is one run.
  std::span<const Label> initial_labels = {};
  /// Runs start in turn from k-means++ in the feature space and from random labels.
  int n_init = 10;
  int max_iter = 300;
  std::uint32_t seed = 0;
  Weights weights = {};
};

struct KernelKMeansResult {
  std::vector<Label> labels;
  /// The weighted sum of squared distances in the feature space.
  double inertia = 0;
  int n_iter = 0;
  int n_clusters_found = 0;
  double gamma = 0;
  /// The centres: each row's cluster and its part in that centre, and their squared lengths.
  std::vector<Label> members;
  std::vector<double> parts;
  std::vector<double> squared_lengths;
};

/// Kernel k-means (Dhillon et al., 2004) of dense rows. A run takes O(n^2) values of the kernel,
/// and O(n) more for each row that moves. Memory is O(n k), plus the matrix of up to 4,096 rows.
BOTRYS_API KernelKMeansResult kernel_kmeans(Data points, const KernelKMeansOptions& options = {},
                                            const Context& context = {});

struct KernelPredictOptions {
  /// Unused if the kernel is precomputed.
  Data training = {};
  /// With the fit's gamma.
  Kernel kernel = {};
  std::span<const Label> members = {};
  std::span<const double> parts = {};
  std::span<const double> squared_lengths = {};
};

BOTRYS_API std::vector<Label> kernel_kmeans_predict(Data queries,
                                                    const KernelPredictOptions& options,
                                                    const Context& context = {});

}  // namespace botrys
