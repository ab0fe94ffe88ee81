// The variational mixture, as in chapter 10 of Bishop (2006).
#include "base/check.hpp"
#include "base/weights.hpp"
#include "linalg/symmetric.hpp"
#include "mixture/em.hpp"

namespace botrys {
namespace {

/// For positive x: the recurrence up to 12, and then the asymptotic series.
double digamma(double x) {
  double sum = 0;
  while (x < 12) sum -= 1 / x++;
  const double r = 1 / square(x);
  return sum + std::log(x) - 0.5 / x -
         r * (1.0 / 12 -
              r * (1.0 / 120 -
                   r * (1.0 / 252 - r * (1.0 / 240 - r * (1.0 / 132 - r * 691 / 32760)))));
}

// NOLINTNEXTLINE(concurrency-mt-unsafe): no sign is read
double log_gamma(double x) { return std::lgamma(x); }

/// The moments of all rows but those that are 10,000 times as far from a central row as most are.
/// Such rows, like a code for a missing value, would set the priors by themselves.
Statistics ordinary_statistics(Em& em) {
  const Points& points = em.points;
  const Buffer<Index> present = present_rows(points.size(), em.options.weights, em.runner);
  Buffer<double> squares(round_up(points.size(), strip_rows));
  Statistics all = em.overall_statistics(em.is_full);
  points.squares(points.all(), all.means.data(), nullptr, squares.data());
  const Index central = std::ranges::min(present, {}, [&](Index row) { return squares[row]; });
  Buffer<double> copy;
  points.squares(points.all(), points.copy({&central, 1}, copy), nullptr, squares.data());
  std::vector<double> gaps;
  for (const Index row : present) {
    if (squares[row] > 0) gaps.push_back(squares[row]);
  }
  if (gaps.empty()) return all;
  const auto most = gaps.begin() + static_cast<std::ptrdiff_t>((gaps.size() - 1) * 3 / 4);
  std::ranges::nth_element(gaps, most);
  const double limit = 1e8 * *most;
  if (std::ranges::max(gaps) <= limit) return all;
  std::vector<Label> is_wild(points.size());
  for (const Index row : present) is_wild[row] = squares[row] > limit ? 1 : 0;
  all = statistics_of(em.panels, em.all_columns(), em.is_full, is_wild, 2);
  all.k = 1;
  all.weights.resize(1);
  all.means.resize(all.d);
  all.covariances.resize(all.matrix_size());
  return all;
}

/// Checks the priors, and sets those that are not.
MixturePriors completed(MixturePriors priors, Em& em) {
  const size_t d = em.points.dims();
  const auto is_positive = [](double value) { return value > 0 && value < infinity; };
  const double concentration = priors.weight_concentration.value_or(1 / static_cast<double>(em.k));
  const double freedom = priors.degrees_of_freedom.value_or(d);
  require(is_positive(concentration), "weight_concentration_prior must be positive, not ",
          concentration);
  require(is_positive(priors.mean_precision), "mean_precision_prior must be positive, not ",
          priors.mean_precision);
  require(is_positive(freedom + 1 - static_cast<double>(d)),
          "degrees_of_freedom_prior must be more than ", d - 1, ", not ", freedom);
  priors.weight_concentration = concentration;
  priors.degrees_of_freedom = freedom;

  Statistics all = ordinary_statistics(em);
  if (priors.mean.empty()) priors.mean = all.means;
  require(priors.mean.size() == d, "mean_prior has ", priors.mean.size(), " values for ", d,
          " columns");
  Points::checked(dense(priors.mean.data(), 1, d), {}, em.runner, "mean_prior");
  if (priors.covariance.empty()) {
    const double weight = em.panels.weight();
    const double spent = std::min(1.0, weight / static_cast<double>(em.panels.rows().size()));
    for (double& value : all.covariances) value *= weight / (weight - spent);
    if (em.options.covariance == Covariance::VII)
      CovarianceModel(Covariance::VII).constrain(all, em.runner);
    priors.covariance = all.covariances;
  } else {
    require(priors.covariance.size() == all.matrix_size() &&
                (em.is_full ? inverse_root(priors.covariance, d).has_value()
                            : std::ranges::all_of(priors.covariance, is_positive)),
            "covariance_prior must be ", all.matrix_size(), " values, and positive definite");
  }
  return priors;
}

class Run {
 public:
  Run(Em& em, const MixturePriors& priors, View<double> initial_log_weights)
      : em_(em),
        priors_(priors),
        concentration_(priors.weight_concentration.value_or(0)),
        freedom_(priors.degrees_of_freedom.value_or(0)) {
    update(em.first_statistics(em.all_columns()));
    if (initial_log_weights.empty()) return;
    CovarianceModel model(em.options.covariance);
    gaussians = em.with_given_parts(em.first_statistics(em.all_columns()), model);
    origins_ = gaussians.means;
    densities_ = {Densities(view(gaussians), 0, initial_log_weights)};
  }

  double step() {
    Statistics statistics = em_.expect(densities_, {}, 0, origins_);
    const double entropy = statistics.entropy;
    return entropy + update(std::move(statistics));
  }

  static bool may_stop() { return true; }
  [[nodiscard]] View<Densities> densities() const { return densities_; }

  Gaussians gaussians;
  MixturePosterior posterior;

 private:
  /// Returns the lower bound, but for the entropy and the terms that never change.
  double update(Statistics statistics) {
    const std::vector<double> counts = statistics.weights;
    origins_ = statistics.means;
    update_gaussians(statistics);
    gaussians = gaussians_of(statistics, !em_.options.reg_covar, em_.runner);
    double bound = update_weights(counts);
    const auto d = static_cast<double>(statistics.d);
    for (size_t c = 0; c < counts.size(); ++c) {
      const double freedom = posterior.degrees_of_freedom[c];
      const double precision = posterior.mean_precision[c];
      posterior.log_weights[c] += d / 2 * (std::log(2 / freedom) - 1 / precision);
      bound += d / 2 * (freedom * std::log(2 / freedom) - std::log(precision));
      for (size_t j = 0; j < statistics.d; ++j) {
        const double half = (freedom - static_cast<double>(j)) / 2;
        posterior.log_weights[c] += digamma(half) / 2;
        bound += log_gamma(half) +
                 freedom * std::log(gaussians.precision_factors[c * statistics.matrix_size() +
                                                                statistics.diagonal(j)]);
      }
    }
    densities_ = {Densities(view(gaussians), 0, posterior.log_weights)};
    return bound;
  }

  /// Turns the rows' moments into the posterior means and covariances.
  void update_gaussians(Statistics& statistics) {
    const size_t k = statistics.k;
    const size_t d = statistics.d;
    const size_t size = statistics.matrix_size();
    const Covariance model = em_.options.covariance;
    posterior.mean_precision.resize(k);
    posterior.degrees_of_freedom.resize(k);
    std::vector<double> offsets(d);
    for (size_t c = 0; c < k; ++c) {
      const double count = statistics.weights[c];
      const double precision = posterior.mean_precision[c] = priors_.mean_precision + count;
      const double pull = priors_.mean_precision / precision;
      for (size_t j = 0; j < d; ++j) {
        offsets[j] = statistics.means[c * d + j] - priors_.mean[j];
        statistics.means[c * d + j] -= pull * offsets[j];
      }
      for (size_t i = 0; i < size; ++i)
        statistics.covariance(c)[i] +=
            pull * offsets[i % d] * offsets[statistics.is_full ? i / d : i];
    }
    CovarianceModel(model).constrain(statistics, em_.runner);
    for (size_t c = 0; c < k; ++c) {
      const double count = model == Covariance::EEE ? em_.panels.weight() / static_cast<double>(k)
                                                    : statistics.weights[c];
      const double freedom = posterior.degrees_of_freedom[c] = freedom_ + count;
      for (size_t i = 0; i < size; ++i)
        statistics.covariance(c)[i] =
            (priors_.covariance[i] + count * statistics.covariance(c)[i]) / freedom;
    }
  }

  /// Sets the weights and their expected logarithms, and returns their part of the bound.
  double update_weights(View<double> counts) {
    const size_t k = counts.size();
    std::vector<double>& concentration = posterior.weight_concentration;
    concentration.resize(priors_.dirichlet_process ? 2 * k : k);
    posterior.log_weights.resize(k);
    double bound = 0;
    if (priors_.dirichlet_process) {
      double later = 0;
      for (size_t c = k; c-- > 0; later += counts[c]) concentration[k + c] = concentration_ + later;
      double log_left = 0;
      double left = 1;
      for (size_t c = 0; c < k; ++c) {
        const double taken = concentration[c] = 1 + counts[c];
        const double rest = concentration[k + c];
        posterior.log_weights[c] = log_left + digamma(taken) - digamma(taken + rest);
        gaussians.weights[c] = left * taken / (taken + rest);
        log_left += digamma(rest) - digamma(taken + rest);
        left *= rest / (taken + rest);
        bound += log_gamma(taken) + log_gamma(rest) - log_gamma(taken + rest);
      }
    } else {
      const double total = concentration_ * static_cast<double>(k) +
                           std::accumulate(counts.begin(), counts.end(), 0.0);
      bound = -log_gamma(total);
      for (size_t c = 0; c < k; ++c) {
        gaussians.weights[c] = concentration[c] = concentration_ + counts[c];
        posterior.log_weights[c] = digamma(concentration[c]) - digamma(total);
        bound += log_gamma(concentration[c]);
      }
    }
    const double sum = std::accumulate(gaussians.weights.begin(), gaussians.weights.end(), 0.0);
    for (double& weight : gaussians.weights) weight /= sum;
    return bound;
  }

  Em& em_;
  const MixturePriors& priors_;
  double concentration_;
  double freedom_;
  /// The means of the components' rows.
  std::vector<double> origins_;
  std::vector<Densities> densities_;
};

}  // namespace

BayesianMixtureResult bayesian_mixture(Data points, const BayesianMixtureOptions& options,
                                       const Context& context) {
  using enum Covariance;
  const Covariance model = options.mixture.covariance;
  require(model == VII || model == VVI || model == EEE || model == VVV,
          "a Bayesian mixture's covariance_type is 'full', 'tied', 'diag' or 'spherical'");
  Runner runner(context);
  Em em(points, options.mixture, context, runner);
  MixturePriors priors = completed(options.priors, em);
  auto [run, result] = em.best_run([&] {
    em.start(points);
    return Run(em, priors, options.initial_log_weights);
  });
  result.components = std::move(run.gaussians);
  return {std::move(result), std::move(priors), std::move(run.posterior)};
}

}  // namespace botrys
