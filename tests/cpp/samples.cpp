#include "samples.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace botrys::test {
namespace {

constexpr std::size_t n_groups = 9;

std::vector<double> draw(const Recipe& recipe, std::mt19937& engine) {
  const std::size_t n = recipe.n;
  const std::size_t d = recipe.d;
  std::uniform_real_distribution<double> anywhere(-10, 10);
  std::normal_distribution<double> normal;
  std::vector<double> centers(n_groups * d);
  for (double& value : centers) value = anywhere(engine);
  const auto side = static_cast<unsigned>(std::pow(2.0 * n, 1.0 / d)) + 1;

  std::vector<double> values(n * d);
  for (std::size_t i = 0; i < n; ++i) {
    double* row = &values[i * d];
    if (recipe.shape == Shape::duplicated && i > 0 && engine() % 4 != 0) {
      std::copy_n(&values[engine() % i * d], d, row);
      continue;
    }
    const std::size_t group = engine() % n_groups;
    for (std::size_t j = 0; j < d; ++j) {
      const double center = centers[group * d + j];
      if (recipe.shape == Shape::lattice) {
        row[j] = engine() % side;
      } else if (recipe.shape == Shape::multi_scale) {
        row[j] = center * (i % 401 == 400 ? 1e6 : 1e3) + normal(engine) * std::pow(0.4, group);
      } else {
        const bool stray = recipe.shape == Shape::uniform || i % 23 == 0;
        row[j] = stray ? anywhere(engine) : center + normal(engine);
      }
    }
  }
  return values;
}

}  // namespace

Sample::Sample(const Recipe& recipe) : Recipe(recipe) {
  std::mt19937 engine(n * 1000 + d);
  values = draw(recipe, engine);
  if (metric.kind == Metric::Kind::haversine) {
    // Over both poles and the antimeridian.
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = std::remainder(values[i] * 20, i % 2 == 0 ? 180 : 360);
    }
  }
  if (float32) {
    floats.assign(values.begin(), values.end());
    values.assign(floats.begin(), floats.end());
  }
  if (weighted) {
    weights.resize(n);
    for (double& weight : weights) weight = 0.5 * (engine() % 7);
  }
}

Data Sample::rows(std::size_t count) const {
  return float32 ? dense(floats.data(), count, d) : dense(values.data(), count, d);
}

std::string Sample::name() const { return std::to_string(n) + " x " + std::to_string(d); }

const std::vector<Sample>& samples() {
  using enum Shape;
  using enum Metric::Kind;
  static const std::vector<Sample> all = {
      Sample({.shape = uniform, .n = 13, .d = 2}),
      Sample({.shape = lattice, .n = 67, .d = 1, .float32 = true}),
      Sample({.shape = clustered, .n = 3001, .d = 2, .weighted = true}),
      Sample({.shape = lattice, .n = 2203, .d = 3, .float32 = true}),
      Sample({.shape = duplicated, .n = 1500, .d = 5}),
      Sample({.shape = multi_scale, .n = 2100, .d = 8}),
      Sample({.shape = uniform, .n = 1100, .d = 17, .float32 = true, .weighted = true}),
      Sample({.shape = multi_scale, .n = 2111, .d = 40}),
      Sample({.shape = clustered, .n = 700, .d = 150, .float32 = true}),
      Sample({.shape = lattice, .n = 600, .d = 17, .metric = {.kind = sqeuclidean}}),
      Sample({.shape = clustered, .n = 900, .d = 5, .metric = {.kind = manhattan}}),
      Sample({.shape = lattice, .n = 500, .d = 2, .metric = {.kind = chebyshev}, .weighted = true}),
      Sample({.shape = uniform, .n = 257, .d = 3, .metric = {.kind = minkowski, .p = 3}}),
      Sample({.shape = duplicated, .n = 800, .d = 33, .metric = {.kind = cosine}, .float32 = true}),
      Sample({.n = 750, .d = 2, .metric = {.kind = haversine, .radius = 6371, .degrees = true}}),
  };
  return all;
}

Matrix::Matrix(const Sample& sample) : n(sample.n), values(n * n) {
  pairwise_distances(sample.rows(), sample.rows(), values, {.metric = sample.metric});
}

double Matrix::radius(std::size_t rank) const {
  std::vector<double> found;
  for (std::size_t i = 0; i < n; i += n / 20 + 1) {
    std::vector<double> row(values.data() + i * n, values.data() + (i + 1) * n);
    std::erase(row, 0.0);
    std::ranges::sort(row);
    found.push_back(row[std::min(rank, row.size()) - 1]);
  }
  std::ranges::sort(found);
  return found[found.size() / 2];
}

double squared_distance(const double* x, const double* y, std::size_t d) {
  double sum = 0;
  for (std::size_t j = 0; j < d; ++j) sum += (x[j] - y[j]) * (x[j] - y[j]);
  return sum;
}

}  // namespace botrys::test
