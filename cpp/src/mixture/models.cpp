#include "mixture/models.hpp"

#include <utility>

#include "base/check.hpp"
#include "linalg/symmetric.hpp"

namespace botrys {
namespace {

/// An update that has no closed form stops at this relative change, or after this many rounds.
constexpr double settled = 1e-13;
constexpr int most_rounds = 200;

/// A model's three letters.
struct Letters {
  char volume;
  char shape;
  char orientation;

  explicit Letters(Covariance model) {
    constexpr std::string_view all = "EIIVIIEEIVEIEVIVVIEEEVEEEVEVVEEEVVEVEVVVVV";
    const size_t first = 3 * static_cast<size_t>(model);
    volume = all[first];
    shape = all[first + 1];
    orientation = all[first + 2];
  }
};

double mean_of(View<double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Of a component's variances, relative to the first so that units do not round it.
double geometric_mean(View<double> variances, size_t component) {
  double sum = 0;
  for (const double variance : variances) {
    if (!(variance > 0)) refuse_collapse(component);
    sum += std::log(variance / variances[0]);
  }
  return variances[0] * std::exp(sum / static_cast<double>(variances.size()));
}

/// The weighted mean of the components' runs of values.
std::vector<double> pooled(View<double> weights, View<double> values) {
  const size_t size = values.size() / weights.size();
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> mean(size);
  simd::kernels().merges.fold_rows(values.data(), weights.size(), size, size, weights.data(),
                                   mean.data());
  for (double& value : mean) value /= total;
  return mean;
}

void pool(View<double> weights, std::span<double> values) {
  const std::vector<double> mean = pooled(weights, values);
  for (size_t first = 0; first < values.size(); first += mean.size())
    std::ranges::copy(mean, &values[first]);
}

/// Turns two rows of a square matrix, or with `step` = n two columns.
void rotate(double* first, double* second, size_t n, size_t step, double cosine, double sine) {
  for (size_t at = 0; at < n * step; at += step) {
    const double a = first[at];
    first[at] = cosine * a + sine * second[at];
    second[at] = cosine * second[at] - sine * a;
  }
}

/// Turns each pair of axes to the angle that best suits the given variances (Flury and Gautschi,
/// 1986). `turned` holds the components' covariances along the axes.
void sweep_axes(View<double> weights, View<double> variances, std::span<double> turned,
                std::span<double> axes, size_t d) {
  for (size_t i = 0; i < d; ++i) {
    for (size_t j = 0; j < i; ++j) {
      double along = 0;
      double across = 0;
      for (size_t c = 0; c < weights.size(); ++c) {
        const double* matrix = &turned[c * d * d];
        const double gain = weights[c] * (1 / variances[c * d + j] - 1 / variances[c * d + i]);
        along += gain * (matrix[i * d + i] - matrix[j * d + j]);
        across += gain * 2 * matrix[i * d + j];
      }
      const double angle = std::atan2(across, along) / 2;
      const double cosine = std::cos(angle);
      const double sine = std::sin(angle);
      rotate(&axes[i * d], &axes[j * d], d, 1, cosine, sine);
      for (size_t first = 0; first < turned.size(); first += d * d) {
        rotate(&turned[first + i * d], &turned[first + j * d], d, 1, cosine, sine);
        rotate(&turned[first + i], &turned[first + j], d, d, cosine, sine);
      }
    }
  }
}

size_t grain_for_matrices(size_t d) { return grain_for(1000 + d * d * d); }

}  // namespace

void refuse_collapse(size_t component) {
  refuse("component ", component,
         " has collapsed: its rows are too few, or lie on a line or plane, so "
         "its covariance has no inverse. Raise reg_covar or leave it unset, lower n_components, or "
         "take a simpler covariance_type");
}

void CovarianceModel::constrain_variances(View<double> weights, std::span<double> variances) {
  const Letters letters(model_);
  const size_t k = weights.size();
  const size_t d = variances.size() / k;
  const auto of = [&](size_t c) { return variances.subspan(c * d, d); };
  if (letters.shape == 'I') {
    for (size_t c = 0; c < k; ++c) std::ranges::fill(of(c), mean_of(of(c)));
  }
  if (letters.volume == 'E' && letters.shape != 'V') return pool(weights, variances);
  if (letters.volume == 'E') {
    std::vector<double> volumes(k);
    for (size_t c = 0; c < k; ++c) volumes[c] = geometric_mean(of(c), c);
    const double common = pooled(weights, volumes)[0];
    for (size_t i = 0; i < k * d; ++i) variances[i] *= common / volumes[i / d];
    return;
  }
  if (letters.shape != 'E') return;

  volumes_.resize(k, 1);
  std::vector<double> shape;
  std::vector<double> scaled(k * d);
  for (int round = 0; round < most_rounds; ++round) {
    for (size_t i = 0; i < k * d; ++i) scaled[i] = variances[i] / volumes_[i / d];
    shape = pooled(weights, scaled);
    double change = 0;
    for (size_t c = 0; c < k; ++c) {
      const double volume = std::inner_product(of(c).begin(), of(c).end(), shape.begin(), 0.0,
                                               std::plus(), std::divides()) /
                            static_cast<double>(d);
      if (!(volume > 0 && volume < infinity)) refuse_collapse(c);
      change = std::max(change, std::abs(std::exchange(volumes_[c], volume) / volume - 1));
    }
    if (change <= settled) break;
  }
  for (size_t i = 0; i < k * d; ++i) variances[i] = volumes_[i / d] * shape[i % d];
}

void CovarianceModel::along_own_axes(Statistics& statistics, Runner& runner) {
  const size_t d = statistics.d;
  std::vector<Eigenpairs> own(statistics.k);
  std::vector<double> variances(statistics.k * d);
  runner.ranges(own.size(), grain_for_matrices(d), [&](const Range& range) {
    for (size_t c = range.begin; c < range.end; ++c) {
      own[c] = eigenpairs(statistics.covariance(c), d);
      std::ranges::copy(own[c].values, &variances[c * d]);
    }
  });
  constrain_variances(statistics.weights, variances);
  runner.ranges(own.size(), grain_for_matrices(d), [&](const Range& range) {
    for (size_t c = range.begin; c < range.end; ++c)
      std::ranges::copy(from_eigenpairs({&variances[c * d], d}, own[c].vectors),
                        statistics.covariance(c).begin());
  });
}

void CovarianceModel::along_common_axes(Statistics& statistics, Runner& runner) {
  const size_t k = statistics.k;
  const size_t d = statistics.d;
  const View<double> weights = statistics.weights;
  // Each round costs k d^3, and EM's next update goes on from here.
  const int rounds = axes_.empty() ? most_rounds : 5;
  if (axes_.empty()) axes_ = eigenpairs(pooled(weights, statistics.covariances), d).vectors;
  std::vector<double> turned(k * d * d);
  for (size_t c = 0; c < k; ++c)
    std::ranges::copy(congruent(axes_, statistics.covariance(c), d), &turned[c * d * d]);
  std::vector<double> variances(k * d);
  double cost = infinity;
  for (int round = 0;; ++round) {
    runner.checkpoint();
    for (size_t i = 0; i < k * d; ++i) variances[i] = turned[i * d + i % d];
    constrain_variances(weights, variances);
    std::vector<double> log_volumes(k);
    for (size_t c = 0; c < k; ++c)
      log_volumes[c] = std::log(geometric_mean({&variances[c * d], d}, c));
    const double before = std::exchange(cost, pooled(weights, log_volumes)[0]);
    if (round == rounds || before - cost <= settled) break;
    sweep_axes(weights, variances, turned, axes_, d);
  }
  for (size_t c = 0; c < k; ++c)
    std::ranges::copy(from_eigenpairs({&variances[c * d], d}, axes_),
                      statistics.covariance(c).begin());
}

void CovarianceModel::constrain(Statistics& statistics, Runner& runner) {
  if (model_ == Covariance::VVV) return;
  if (model_ == Covariance::EEE) return pool(statistics.weights, statistics.covariances);
  if (is_diagonal(model_)) return constrain_variances(statistics.weights, statistics.covariances);
  Letters(model_).orientation == 'V' ? along_own_axes(statistics, runner)
                                     : along_common_axes(statistics, runner);
}

Gaussians gaussians_of(Statistics statistics, bool widen, Runner& runner) {
  const size_t size = statistics.matrix_size();
  std::vector<double> factors(statistics.k * size);
  const View<double> all = statistics.covariances;
  const bool are_equal = std::ranges::equal(all.subspan(size), all.first(all.size() - size));
  const size_t distinct = are_equal ? 1 : statistics.k;
  const auto collapsed = runner.map(
      distinct, grain_for(size * (statistics.is_full ? 8 + statistics.d / 4 : 8)),
      [&](const Range& range) {
        for (size_t c = range.begin; c < range.end; ++c) {
          const std::span<double> covariance = statistics.covariance(c);
          for (size_t j = 0; j < statistics.d; ++j) {
            if (!(covariance[statistics.diagonal(j)] >= std::numeric_limits<double>::min()))
              return c;
            if (!statistics.is_full) factors[c * size + j] = 1 / std::sqrt(covariance[j]);
          }
          if (!statistics.is_full) continue;
          for (size_t j = 0; widen && j < statistics.d; ++j)
            covariance[statistics.diagonal(j)] *= 1 + 1e-8;
          const auto root = inverse_root(covariance, statistics.d);
          if (!root) return c;
          std::ranges::copy(*root, &factors[c * size]);
        }
        return statistics.k;
      });
  if (const size_t c = std::ranges::min(collapsed); c < statistics.k) refuse_collapse(c);
  for (size_t c = distinct; c < statistics.k; ++c) {
    std::copy_n(factors.data(), size, &factors[c * size]);
    std::ranges::copy(statistics.covariance(0), statistics.covariance(c).begin());
  }
  const double total = std::accumulate(statistics.weights.begin(), statistics.weights.end(), 0.0);
  for (double& weight : statistics.weights) weight /= total;
  return {std::move(statistics.weights), std::move(statistics.means),
          std::move(statistics.covariances), std::move(factors)};
}

std::vector<double> factors_of_precisions(View<double> precisions, size_t k, size_t d,
                                          bool is_full) {
  const size_t size = is_full ? d * d : d;
  require(precisions.size() == k * size, "precisions_init has ", precisions.size(), " values, not ",
          k * size);
  std::vector<double> factors;
  for (size_t c = 0; c < k; ++c) {
    const View<double> own = precisions.subspan(c * size, size);
    std::optional<std::vector<double>> factor;
    if (is_full) {
      factor = inverse_root(own, d);
      if (factor) factor = inverse_root(outer_square(*factor, d), d);
    } else if (std::ranges::all_of(own,
                                   [](double value) { return value > 0 && value < infinity; })) {
      std::ranges::transform(own, factor.emplace(d).begin(),
                             [](double value) { return std::sqrt(value); });
    }
    if (!factor) refuse("precisions_init of component ", c, " is not positive definite");
    factors.insert(factors.end(), factor->begin(), factor->end());
  }
  return factors;
}

std::int64_t count_parameters(Covariance model, int k, int d) {
  const Letters letters(model);
  const auto copies = [=](char letter) -> std::int64_t {
    return letter == 'V' ? k : letter == 'E' ? 1 : 0;
  };
  return (k - 1) + std::int64_t{k} * d + copies(letters.volume) + copies(letters.shape) * (d - 1) +
         copies(letters.orientation) * d * (d - 1) / 2;
}

}  // namespace botrys
