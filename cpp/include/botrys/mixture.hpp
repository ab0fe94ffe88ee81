// Mixtures of Gaussians, on dense points. Sums are float64 and about each component's own mean, and
// a share below 2^-64 of a row counts as none; results agree between processors to about 1e-6.
#pragma once

#include <botrys/context.hpp>
#include <botrys/predictor.hpp>
#include <optional>
#include <vector>

namespace botrys {

/// Whether the components' volumes, shapes and orientations are Equal, Vary, or are those of the
/// Identity (Celeux and Govaert, 1995). scikit-learn's four are VII, VVI, EEE and VVV.
enum class Covariance : std::uint8_t {
  EII,
  VII,
  EEI,
  VEI,
  EVI,
  VVI,
  EEE,
  VEE,
  EVE,
  VVE,
  EEV,
  VEV,
  EVV,
  VVV
};

constexpr bool is_diagonal(Covariance model) { return model <= Covariance::VVI; }

/// k Gaussians in d dimensions. Each of their matrices is d values if it is diagonal, or else d x
/// d.
template <template <class> class Array>
struct GaussianArrays {
  Array<double> weights;
  Array<double> means;
  Array<double> covariances;
  /// The upper triangular U with U U' the inverse of the covariance.
  Array<double> precision_factors;
};

using Gaussians = GaussianArrays<Vector>;
using GaussiansView = GaussianArrays<View>;

inline GaussiansView view(const Gaussians& all) {
  return {all.weights, all.means, all.covariances, all.precision_factors};
}

enum class MixtureInit : std::uint8_t {
  /// The clusters of k-means.
  kmeans,
  /// The rows nearest to each of the seeds of k-means++, or to each of some random rows.
  kmeans_plusplus,
  random_rows,
  /// Random labels.
  random,
};

struct MixtureOptions {
  int n_components = 1;
  Covariance covariance = Covariance::VVV;
  /// A run stops when its mean lower bound changes by less than this.
  double tol = 1e-3;
  /// Added to every variance. Unless set, it is a millionth of the column's variance within the
  /// clusters of the first start.
  std::optional<double> reg_covar = {};
  int max_iter = 100;
  /// The number of runs; the one of highest lower bound is kept.
  int n_init = 1;
  MixtureInit init = MixtureInit::kmeans;
  /// A component for each row. If given, they replace `init` and there is one run.
  std::span<const Label> initial_labels = {};
  /// Each that is given replaces what the start would give. Means also replace `init`, by the rows
  /// nearest to each.
  std::span<const double> initial_weights = {};
  std::span<const double> initial_means = {};
  /// The inverses of the covariances.
  std::span<const double> initial_precisions = {};
  std::uint32_t seed = 0;
  Weights weights = {};
};

struct MixtureResult {
  Gaussians components;
  /// Each row's likeliest component, the lowest on a tie.
  std::vector<Label> labels;
  /// For each iteration, the mean log-likelihood before its update, or the variational bound.
  std::vector<double> lower_bounds;
  bool converged = false;
  /// What was added to each column's variances.
  std::vector<double> regularization;
};

/// Maximum likelihood by EM (Dempster et al., 1977). An iteration takes O(n k d^2) time, or O(n k
/// d) for diagonal models. It keeps a float64 copy of the rows.
BOTRYS_API MixtureResult gaussian_mixture(Data points, const MixtureOptions& options = {},
                                          const Context& context = {});

/// The free parameters of a mixture.
BOTRYS_API std::int64_t count_parameters(Covariance model, int k, int d);

/// Those that are unset are as scikit-learn sets them.
struct MixturePriors {
  /// Stick-breaking weights, or else those of a Dirichlet distribution.
  bool dirichlet_process = true;
  /// 1 / k.
  std::optional<double> weight_concentration = {};
  double mean_precision = 1;
  /// The data's mean.
  std::vector<double> mean = {};
  /// d.
  std::optional<double> degrees_of_freedom = {};
  /// The data's covariance, as one of the components' matrices.
  std::vector<double> covariance = {};
};

/// By component.
struct MixturePosterior {
  /// Under the Dirichlet process, the k first parameters of the sticks and then the k second.
  std::vector<double> weight_concentration = {};
  std::vector<double> mean_precision = {};
  std::vector<double> degrees_of_freedom = {};
  /// What mixture_predict takes for the logarithms of the weights.
  std::vector<double> log_weights = {};
};

struct BayesianMixtureOptions {
  /// Its model is VII, VVI, EEE or VVV.
  MixtureOptions mixture = {};
  MixturePriors priors = {};
  /// With initial means and precisions, these continue an earlier fit.
  std::span<const double> initial_log_weights = {};
};

struct BayesianMixtureResult {
  MixtureResult mixture;
  MixturePriors priors;
  MixturePosterior posterior;
};

/// Variational inference (Attias, 2000; Blei and Jordan, 2006), which leaves the components that it
/// does not need with almost no weight. Its costs are gaussian_mixture's.
BOTRYS_API BayesianMixtureResult bayesian_mixture(Data points,
                                                  const BayesianMixtureOptions& options = {},
                                                  const Context& context = {});

struct MultiViewOptions {
  /// It takes no initial weights, means or precisions. Starts are found on all columns, with each
  /// view scaled to the same total variance.
  MixtureOptions mixture = {};
  /// The number of columns in each view. Views follow each other.
  std::span<const Index> view_sizes = {};
  /// The share of a view's posteriors that comes from the other views, at first; and the factor by
  /// which that falls in each iteration.
  double coupling = 1;
  double decay = 0.8;
};

struct MultiViewResult {
  /// Its lower bounds are sums over the views, and its components are empty.
  MixtureResult mixture;
  std::vector<Gaussians> views;
};

/// Co-EM (Bickel and Scheffer, 2004 and 2005): each view has a mixture, which is updated in turn by
/// posteriors that are partly those of the others. A row's label is by the mean of the views'.
BOTRYS_API MultiViewResult multi_view_mixture(Data points, const MultiViewOptions& options,
                                              const Context& context = {});

struct MixturePredictOptions {
  /// One mixture, or one for each view. Covariances are not read.
  std::span<const GaussiansView> views = {};
  /// If given, these replace the logarithms of the weights.
  std::span<const double> log_weights = {};
  bool with_probabilities = false;
};

struct MixturePrediction {
  std::vector<Label> labels;
  /// Summed over the views.
  std::vector<double> log_densities;
  /// The posterior of each row's own component.
  std::vector<double> certainties;
  /// n x k posteriors, averaged over the views.
  std::vector<double> probabilities;
};

BOTRYS_API MixturePrediction mixture_predict(Data points, const MixturePredictOptions& options,
                                             const Context& context = {});

}  // namespace botrys
