// X-means and G-means: two ways to judge whether rows are one cluster.
#include <array>
#include <numbers>

#include "centroid/growing.hpp"

namespace botrys {
namespace {

/// Of spherical Gaussians, but for a constant. Each variance has one row's worth of the pooled one,
/// so that a lone row is not infinitely likely.
double bic(const ClusterSizes& sizes, size_t dims) {
  const auto d = static_cast<double>(dims);
  const auto k = static_cast<double>(sizes.weights.size());
  const double total = std::accumulate(sizes.weights.begin(), sizes.weights.end(), 0.0);
  // Variances need rows to spare.
  if (total < 2 * k + 1) return k == 1 ? -largest_value : -infinity;
  const double pooled =
      std::accumulate(sizes.inertias.begin(), sizes.inertias.end(), 0.0) / (total - k);
  if (pooled == 0) return largest_value / k;
  double sum = -k * (d + 2) / 2 * std::log(total);
  for (size_t c = 0; c < sizes.weights.size(); ++c) {
    const double weight = sizes.weights[c];
    if (weight == 0) continue;
    const double variance = (sizes.inertias[c] + pooled) / std::max(weight, 1.0);
    sum += weight * std::log(weight / total) -
           d / 2 * (weight * std::log(variance) + sizes.inertias[c] / variance);
  }
  return sum;
}

double gain_in_bic(const RowCopy& part, const KMeansResult& halves, Runner& runner) {
  const size_t d = part.data.columns;
  const ClusterSizes two =
      KMeansRows(part.data, runner).sizes(halves.centers, halves.labels, part.weights);
  const double weight = two.weights[0] + two.weights[1];
  double gap = 0;
  for (size_t j = 0; j < d; ++j) gap += square(halves.centers[j] - halves.centers[d + j]);
  const double inertia =
      two.inertias[0] + two.inertias[1] + two.weights[0] / weight * two.weights[1] * gap;
  return bic(two, d) - bic({{weight}, {inertia}}, d);
}

struct Projection {
  double value;
  double weight;
};

/// Anderson and Darling's statistic with Stephens' correction, for a Gaussian of unknown mean and
/// variance. Weights count as copies.
double anderson_darling(Buffer<Projection> sample, Runner& runner) {
  constexpr double fewest_rows = 8;
  const double lowest = std::ranges::min(sample, {}, &Projection::value).value;
  double total = 0;
  double mean = 0;
  for (auto& [value, weight] : sample) {
    total += weight;
    mean += weight * (value -= lowest);
  }
  mean /= total;
  double squares = 0;
  for (const auto [value, weight] : sample) squares += weight * square(value - mean);
  if (total < fewest_rows || squares == 0) return 0;
  sort_by_value(sample, runner, [](const Projection& one) { return one.value; });
  const double scale = 1 / (std::numbers::sqrt2 * std::sqrt(squares / (total - 1)));
  Buffer<double> before(sample.size());
  std::transform_exclusive_scan(sample.begin(), sample.end(), before.begin(), 0.0, std::plus(),
                                [](const Projection& one) { return one.weight; });
  const double sum = runner.sum(sample.size(), grain_for(100), [&](const Range& range) {
    double part = 0;
    for (size_t i = range.begin; i < range.end; ++i) {
      const auto [value, weight] = sample[i];
      const double tail = std::max(std::erfc(std::abs(value - mean) * scale) / 2, 1e-300);
      const double rank = 2 * before[i] + weight;
      const double outer = value < mean ? rank : 2 * total - rank;
      part += weight * (outer * std::log(tail) + (2 * total - outer) * std::log1p(-tail));
    }
    return part;
  });
  return (-total - sum / total) * (1 + 0.75 / total + 2.25 / square(total));
}

/// The statistic whose p-value is alpha, by D'Agostino and Stephens (1986).
double critical_value(double alpha) {
  constexpr double a = 0.0186;
  constexpr double b = 5.709;
  return (b - std::sqrt(b * b - 4 * a * (1.2937 - std::log(alpha)))) / (2 * a);
}

/// The rows' places along the line between the centres.
Buffer<Projection> project(const RowCopy& part, View<double> centers) {
  const size_t d = part.data.columns;
  Buffer<Projection> sample;
  with_values(part.data, [&](const auto* values) {
    for (size_t row = 0; row < part.data.rows; ++row) {
      double sum = 0;
      for (size_t j = 0; j < d; ++j)
        sum += (values[row * d + j] - centers[j]) * (centers[d + j] - centers[j]);
      sample.push_back({sum, weight_of(part.weights, row)});
    }
  });
  const double widest = std::abs(std::ranges::max(sample, {}, [](const Projection& one) {
                                   return std::abs(one.value);
                                 }).value);
  for (Projection& one : sample) one.value /= widest > 0 ? widest : 1;
  return sample;
}

}  // namespace

KMeansResult xmeans(Data points, const GrowingOptions& options, const Context& context) {
  // Many even clusters look like one until there are nearly enough centres.
  constexpr int patience = 5;
  Runner runner(context);
  Grower grower(points, options, runner);
  const Grower::Judge judge = [&](const RowCopy& part, const KMeansResult& halves) {
    return gain_in_bic(part, halves, runner);
  };
  KMeansResult best;
  double highest = -infinity;
  const auto improves = [&] {
    const double score =
        bic(grower.rows.sizes(grower.fit.centers, grower.fit.labels, options.kmeans.weights),
            points.columns);
    if (!best.labels.empty() && score <= highest) return false;
    highest = score;
    best = grower.fit;
    return true;
  };
  improves();
  for (int fruitless = 0; fruitless < patience && grower.split(judge, true);)
    fruitless = improves() ? 0 : fruitless + 1;
  // Merging mends what forced splits broke, and then frees centres for true ones.
  for (const bool from_best : {false, true}) {
    if (from_best) grower.fit = best;
    do {
      grower.merge(judge);
      improves();
    } while (grower.split(judge, false) && improves());
  }
  return best;
}

KMeansResult gmeans(Data points, const GrowingOptions& options, const Context& context) {
  require(options.alpha >= 1e-100 && options.alpha <= 0.1, "alpha must be from 1e-100 to 0.1, not ",
          options.alpha);
  const double critical = critical_value(options.alpha);
  Runner runner(context);
  Grower grower(points, options, runner);
  const Grower::Judge judge = [&](const RowCopy& part, const KMeansResult& halves) {
    const double statistic = anderson_darling(project(part, halves.centers), runner);
    // With few rows for their columns, even a Gaussian has two humps along a line that was chosen
    // for them. So each half of the rows chooses a line, and the other is tested.
    const size_t n = part.data.rows;
    if (statistic <= critical || n < 4 || n > 20 * part.data.columns || part.data.columns < 4)
      return statistic - critical;
    std::vector<Index> order(n);
    std::iota(order.begin(), order.end(), 0);
    Random(options.kmeans.seed).shuffle(order);
    const KMeansRows rows(part.data, runner);
    const std::array sides{rows.copy(View<Index>(order).first(n / 2), part.weights),
                           rows.copy(View<Index>(order).subspan(n / 2), part.weights)};
    double highest = 0;
    for (size_t side = 0; side < 2 && highest <= critical; ++side) {
      const KMeansResult line = grower.bisect(sides[side]);
      highest = std::max(highest, anderson_darling(project(sides[1 - side], line.centers), runner));
    }
    return highest - critical;
  };
  while (grower.split(judge, false)) {
  }
  grower.merge(judge);
  return std::move(grower.fit);
}

}  // namespace botrys
