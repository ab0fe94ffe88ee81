#include "distance/whitening.hpp"

#include "base/weights.hpp"
#include "distance/input.hpp"
#include "linalg/cholesky.hpp"

namespace botrys {
namespace {

/// Each column's median in a sample.
std::vector<double> origin_of(const Points& points, View<Index> rows) {
  const size_t count = std::min<size_t>(rows.size(), 31);
  Buffer<Index> sample(count);
  for (size_t i = 0; i < count; ++i) sample[i] = rows[i * rows.size() / count];
  Buffer<double> values;
  points.copy(Rows(sample), values);
  std::vector<double> origin(points.dims());
  std::vector<double> column(count);
  for (size_t j = 0; j < origin.size(); ++j) {
    for (size_t i = 0; i < count; ++i) column[i] = values[i * origin.size() + j];
    std::ranges::nth_element(column, column.begin() + std::ssize(column) / 2);
    origin[j] = column[count / 2];
  }
  return origin;
}

/// The mean less the origin, and the variances or with `full` the covariance matrix. Weights count
/// as copies.
std::pair<std::vector<double>, std::vector<double>> covariance_of(const Points& points,
                                                                  View<Index> rows, Weights weights,
                                                                  View<double> origin, bool full,
                                                                  Runner& runner) {
  constexpr size_t batch = 32;
  constexpr size_t most_parts = 32;
  const size_t d = points.dims();
  const auto fold_rows = simd::kernels().merges.fold_rows;
  std::vector<double> mean(d);
  // Sums add(a batch of rows less origin and mean, their weights, sums) over all rows.
  const auto total = [&](size_t n_sums, const auto& add) {
    const size_t parts = std::clamp<size_t>((size_t{1} << 24U) / n_sums, 1, most_parts);
    const size_t grain =
        std::max(grain_for(n_sums, batch), round_up(ceil_div(rows.size(), parts), batch));
    const auto sums = runner.map(rows.size(), grain, [&](const Range& range) {
      std::vector<double> own(n_sums);
      Buffer<double> values;
      for (size_t first = range.begin; first < range.end; first += batch) {
        runner.checkpoint();
        const Rows some = Rows(rows).part(first, batch);
        points.copy(some, values);
        double some_weights[batch];
        for (size_t i = 0; i < some.count; ++i) {
          some_weights[i] = weight_of(weights, some[i]);
          for (size_t j = 0; j < d; ++j)
            values[i * d + j] = values[i * d + j] - origin[j] - mean[j];
        }
        add(values.data(), View<double>(some_weights, some.count), own.data());
      }
      return own;
    });
    std::vector<double> sum(n_sums);
    for (const auto& part : sums) std::ranges::transform(sum, part, sum.begin(), std::plus());
    return sum;
  };

  const double weight = weights.empty() ? static_cast<double>(rows.size())
                                        : std::accumulate(weights.begin(), weights.end(), 0.0);
  mean = total(d, [&](const double* values, View<double> own, double* sums) {
    fold_rows(values, own.size(), d, d, own.data(), sums);
  });
  for (double& value : mean) value /= weight;
  std::vector<double> sums =
      total(full ? d * d : d, [&](double* values, View<double> own, double* out) {
        if (!full) {
          std::transform(values, values + own.size() * d, values, square);
          return fold_rows(values, own.size(), d, d, own.data(), out);
        }
        for (size_t j = 0; j < d; ++j) {
          double factors[batch];
          for (size_t i = 0; i < own.size(); ++i) factors[i] = own[i] * values[i * d + j];
          fold_rows(values, own.size(), d, std::min(d, round_up(j + 1, strip_rows)), factors,
                    out + j * d);
        }
      });
  // One row's worth is spent on the mean, which is less than 1 if the weights are.
  const double freedom = weight - std::min(1.0, weight / static_cast<double>(rows.size()));
  for (double& sum : sums) sum = freedom > 0 ? sum / freedom : 0;
  return {std::move(mean), std::move(sums)};
}

std::vector<double> column_factors(View<double> variances, bool are_given) {
  std::vector<double> factors;
  for (const double variance : variances) {
    require(variance < infinity && (variance > 0 || (variance == 0 && !are_given)),
            "the variance of column ", factors.size(), " must be positive and finite, not ",
            variance);
    factors.push_back(variance > 0 ? 1 / std::sqrt(variance) : 0);
  }
  return factors;
}

/// A matrix M, of d rows, such that M M' is the given one.
std::vector<double> root_of(View<double> inverse, size_t d) {
  // Only the symmetric part has a bearing on a distance.
  std::vector<double> symmetric(d * d);
  for (size_t i = 0; i < d; ++i) {
    for (size_t j = 0; j < d; ++j)
      symmetric[i * d + j] = (inverse[i * d + j] + inverse[j * d + i]) / 2;
  }
  const Cholesky cholesky(symmetric, d);
  require(cholesky.is_semidefinite(),
          "VI must be finite and positive semi-definite, as the inverse of a covariance matrix is");
  return cholesky.factor();
}

}  // namespace

std::pair<std::vector<double>, std::vector<double>> mean_and_covariance(const Points& points,
                                                                        Weights weights,
                                                                        Runner& runner) {
  const Buffer<Index> rows = present_rows(points.size(), weights, runner);
  const std::vector<double> origin = origin_of(points, rows);
  auto moments = covariance_of(points, rows, weights, origin, true, runner);
  std::ranges::transform(moments.first, origin, moments.first.begin(), std::plus());
  return moments;
}

std::vector<double> learn_whitening(const Points& points, const LearnOptions& options,
                                    Runner& runner) {
  const size_t d = points.dims();
  const bool full = options.metric.kind == Metric::Kind::mahalanobis;
  const View<double> given = options.given;
  require(given.empty() || given.size() == (full ? d * d : d), full ? "VI" : "V", " has ",
          given.size(), " values, but ", d, " columns need ", full ? d * d : d);
  const Buffer<Index> rows = present_rows(points.size(), options.weights, runner);
  std::vector<double> learned = origin_of(points, rows);
  std::vector<double> map;
  if (!given.empty()) {
    map = full ? root_of(given, d) : column_factors(given, true);
  } else {
    require(!full || rows.size() > d, "the covariance of ", d, " columns needs more than ", d,
            " rows, and there are ", rows.size(), ". Give VI, or use another metric");
    const auto covariance =
        covariance_of(points, rows, options.weights, learned, full, runner).second;
    map = full ? Cholesky(covariance, d).inverse_factor() : column_factors(covariance, false);
  }
  learned.insert(learned.end(), map.begin(), map.end());
  learned.resize(std::max(learned.size(), 2 * d));
  return learned;
}

std::pair<Buffer<double>, size_t> whiten(const Data& data, const Metric& metric, Runner& runner) {
  const size_t d = data.columns;
  const size_t size = metric.learned.size();
  const bool full = metric.kind == Metric::Kind::mahalanobis;
  require_learned(metric,
                  full ? size % d == 0 && size >= 2 * d && size <= d * (d + 1) : size == 2 * d);
  const size_t dims = full ? size / d - 1 : d;
  const double* origin = metric.learned.data();
  const double* map = origin + d;
  Buffer<double> mapped(data.rows * dims);
  with_values(data, [&](const auto* values) {
    runner.ranges(data.rows, grain_for(8 + d * (full ? 1 + dims / 4 : 1)), [&](const Range& rows) {
      Buffer<double> offsets(d);
      for (size_t row = rows.begin; row < rows.end; ++row) {
        double* out = &mapped[row * dims];
        for (size_t j = 0; j < d; ++j) offsets[j] = values[row * d + j] - origin[j];
        if (full) {
          std::fill_n(out, dims, 0);
          simd::kernels().merges.fold_rows(map, d, dims, dims, offsets.data(), out);
        } else {
          std::transform(map, map + d, offsets.begin(), out, std::multiplies());
        }
      }
    });
  });
  return {std::move(mapped), dims};
}

}  // namespace botrys
