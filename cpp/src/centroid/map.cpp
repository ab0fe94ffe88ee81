// The self-organising map: Lloyd's algorithm with another update.
#include <botrys/variants.hpp>
#include <cstring>

#include "base/random.hpp"
#include "base/weights.hpp"
#include "centroid/lloyd.hpp"
#include "distance/input.hpp"
#include "distance/whitening.hpp"
#include "linalg/symmetric.hpp"

namespace botrys {
namespace {

std::vector<double> positions_of(const MapOptions& options) {
  std::vector<double> positions;
  for (int row = 0; row < options.rows; ++row) {
    for (int column = 0; column < options.columns; ++column) {
      positions.push_back(column + (options.hexagonal ? 0.5 * (row % 2) : 0));
      positions.push_back(row * (options.hexagonal ? std::sqrt(0.75) : 1));
    }
  }
  return positions;
}

/// The grid's longer side spans two standard deviations of the first component, and the other side
/// of the second.
std::vector<double> principal_plane(const Points& points, View<double> positions,
                                    const MapOptions& options, Runner& runner) {
  const size_t d = points.dims();
  const auto [mean, covariance] = mean_and_covariance(points, options.weights, runner);
  const auto [variances, axes] = eigenpairs(covariance, d);
  const size_t m = positions.size() / 2;
  std::vector<double> units;
  for (size_t unit = 0; unit < m; ++unit) units.insert(units.end(), mean.begin(), mean.end());
  for (size_t axis = 0; axis < std::min<size_t>(2, d); ++axis) {
    const size_t side = (options.columns >= options.rows ? axis : 1 - axis);
    const double last = positions[2 * (m - 1) + side];
    const View<double> direction(&axes[axis * d], d);
    // An eigenvector's sign is arbitrary.
    const double length =
        std::copysign(std::sqrt(std::max(variances[axis], 0.0)),
                      std::ranges::max(direction, {}, [](double x) { return std::abs(x); }));
    for (size_t i = 0; last > 0 && i < m * d; ++i)
      units[i] += (2 * positions[2 * (i / d) + side] / last - 1) * length * direction[i % d];
  }
  return units;
}

/// Moves each unit to the mean of all rows, weighted by how near their units are on the grid.
void smooth(const CenterSums& sums, View<double> positions, double sigma, std::span<double> units,
            Runner& runner) {
  const size_t m = positions.size() / 2;
  const size_t d = units.size() / m;
  std::vector<bool> has_rows(m);
  for (size_t unit = 0; unit < m; ++unit) has_rows[unit] = sums.rows_in(unit) > 0;
  Buffer<double> means(m * d);
  sums.means(has_rows, means.data(), runner);
  std::vector<double> xs;
  std::vector<double> ys;
  std::vector<double> weights;
  for (size_t unit = 0; unit < m; ++unit) {
    if (!has_rows[unit]) continue;
    std::memmove(&means[weights.size() * d], &means[unit * d], d * sizeof(double));
    xs.push_back(positions[2 * unit]);
    ys.push_back(positions[2 * unit + 1]);
    weights.push_back(sums.weight_in(unit));
  }
  const size_t count = weights.size();
  runner.ranges(m, grain_for(count * (8 + d / 2)), [&](const Range& range) {
    Buffer<double> parts(count);
    for (size_t unit = range.begin; unit < range.end; ++unit) {
      for (size_t i = 0; i < count; ++i)
        parts[i] = square(xs[i] - positions[2 * unit]) + square(ys[i] - positions[2 * unit + 1]);
      const double nearest = parts[simd::kernels().argmin(parts.data(), count)];
      for (double& part : parts) part -= nearest;
      simd::kernels().soft.decay(parts.data(), count, 0.5 / square(sigma));
      std::ranges::transform(parts, weights, parts.begin(), std::multiplies());
      const double scale = 1 / std::accumulate(parts.begin(), parts.end(), 0.0);
      for (double& part : parts) part *= scale;
      std::fill_n(&units[unit * d], d, 0);
      simd::kernels().merges.fold_rows(means.data(), count, d, d, parts.data(), &units[unit * d]);
    }
  });
}

std::vector<double> u_matrix_of(View<double> units, View<double> positions, size_t columns) {
  const size_t m = positions.size() / 2;
  const size_t d = units.size() / m;
  const auto squared = [](const double* a, const double* b, size_t n) {
    return std::inner_product(a, a + n, b, 0.0, std::plus(),
                              [](double x, double y) { return square(x - y); });
  };
  std::vector<double> means(m);
  for (size_t unit = 0; unit < m; ++unit) {
    int count = 0;
    for (size_t other = unit - std::min(unit, columns + 1); other < std::min(m, unit + columns + 2);
         ++other) {
      if (other == unit || squared(&positions[2 * unit], &positions[2 * other], 2) > 1.01) continue;
      means[unit] += std::sqrt(squared(&units[unit * d], &units[other * d], d));
      ++count;
    }
    means[unit] /= std::max(count, 1);
  }
  return means;
}

}  // namespace

MapResult self_organizing_map(Data points, const MapOptions& options, const Context& context) {
  require(options.rows >= 1 && options.columns >= 1 &&
              std::int64_t{options.rows} * options.columns <= 1'000'000,
          "a map has from 1 to a million units, not ", options.rows, " x ", options.columns);
  require_at_least("n_epochs", options.n_epochs, 1);
  const double last = options.final_sigma;
  const double first =
      options.initial_sigma.value_or(std::max(last, std::max(options.rows, options.columns) / 2.0));
  require(std::min(first, last) > 1e-6 && first < infinity && last < infinity,
          "sigma must be positive and finite, not ", first, " to ", last);
  require_rows(points);
  check_weights(options.weights, points.rows);
  Runner runner(context);
  const Points all = Points::training(points, squared_euclidean, runner);
  std::vector<double> positions = positions_of(options);
  const size_t m = positions.size() / 2;
  std::vector<double> units;
  if (options.random_start) {
    const Buffer<Index> present = present_rows(points.rows, options.weights, runner);
    Random random(options.seed);
    Buffer<Index> rows(m);
    for (Index& row : rows)
      row = present[static_cast<size_t>(random.uniform() * static_cast<double>(present.size()))];
    const Buffer<double> values = all.embedded(Rows(rows), runner);
    units.assign(values.begin(), values.end());
  } else {
    units = principal_plane(all, positions, options, runner);
  }

  const bool bounded = Assigner::keeps_bounds(m, points.columns);
  const CodedPoints data(all, options.weights, {.strips = !bounded, .rows = bounded}, runner);
  int epoch = 0;
  const LloydRows rows{
      points,
      options.weights,
      false,
      false,
      [&](const Points& centers) { return Assigner::make(data, centers, runner); },
      [&](const CenterSums& sums, std::span<double> centers) {
        const double done = options.n_epochs > 1 ? epoch++ / (options.n_epochs - 1.0) : 1;
        smooth(sums, positions, first * std::pow(last / first, done), centers, runner);
      }};
  KMeansResult fit = lloyd(rows, std::move(units), {options.n_epochs, -1}, runner);
  std::vector<double> u_matrix =
      u_matrix_of(fit.centers, positions, static_cast<size_t>(options.columns));
  return {std::move(fit), std::move(positions), std::move(u_matrix)};
}

}  // namespace botrys
