// Mixtures, against densities worked out row by row.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

using std::size_t;

bool is_small(const Sample& sample) { return sample.n >= 20 && sample.n <= 1500 && sample.d <= 40; }

double log_density(const Gaussians& all, const double* x, size_t d, bool diagonal) {
  std::vector<double> terms;
  for (size_t c = 0; c < all.weights.size(); ++c) {
    const auto factor = [&](size_t i, size_t j) {
      if (!diagonal) return all.precision_factors[(c * d + i) * d + j];
      return i == j ? all.precision_factors[c * d + j] : 0;
    };
    double term = std::log(all.weights[c]);
    for (size_t j = 0; j < d; ++j) {
      double white = 0;
      for (size_t i = 0; i <= j; ++i) white += (x[i] - all.means[c * d + i]) * factor(i, j);
      term += std::log(factor(j, j)) - (white * white + std::log(2 * std::numbers::pi)) / 2;
    }
    terms.push_back(term);
  }
  const double top = std::ranges::max(terms);
  double sum = 0;
  for (const double term : terms) sum += std::exp(term - top);
  return top + std::log(sum);
}

TEST_CASE("every covariance model gives the densities of its Gaussians") {
  int turn = 0;
  for (const Sample& sample : samples()) {
    for (int i = 0; i < 4 && is_small(sample); ++i) {
      const auto model = static_cast<Covariance>(turn++ % 14);
      CAPTURE(sample.name());
      CAPTURE(model);
      const auto fit = gaussian_mixture(
          sample.rows(),
          {.n_components = 3, .covariance = model, .max_iter = 3, .weights = sample.weights});
      const std::array views{view(fit.components)};
      const auto placed = mixture_predict(sample.rows(), {views});
      CHECK(placed.labels == fit.labels);
      for (size_t row = 0; row < sample.n; row += 7) {
        CHECK(placed.log_densities[row] ==
              doctest::Approx(
                  log_density(fit.components, sample.row(row), sample.d, is_diagonal(model)))
                  .epsilon(1e-6));
      }
    }
  }
  CHECK(turn >= 14);
}

TEST_CASE("Bayesian and multi-view mixtures place their own rows as the fit did") {
  for (const Sample& sample : samples()) {
    if (!is_small(sample) || sample.d < 2) continue;
    CAPTURE(sample.name());
    const MixtureOptions options{.n_components = 4, .max_iter = 3, .weights = sample.weights};
    const auto bayesian = bayesian_mixture(sample.rows(), {options});
    const std::array one{view(bayesian.mixture.components)};
    CHECK(mixture_predict(sample.rows(), {one, bayesian.posterior.log_weights}).labels ==
          bayesian.mixture.labels);

    const std::array sizes{1, static_cast<Index>(sample.d) - 1};
    const auto coupled = multi_view_mixture(sample.rows(), {options, sizes});
    const std::array two{view(coupled.views[0]), view(coupled.views[1])};
    CHECK(mixture_predict(sample.rows(), {two}).labels == coupled.mixture.labels);
  }
}

}  // namespace
}  // namespace botrys::test
