#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

using enum Metric::Kind;

double great_circle(const double* x, const double* y) {
  const double radians = std::numbers::pi / 180;
  const double north = std::sin((x[0] - y[0]) * radians / 2);
  const double east = std::sin((x[1] - y[1]) * radians / 2);
  const double width = std::cos(x[0] * radians) * std::cos(y[0] * radians);
  return 2 * std::asin(std::sqrt(north * north + width * east * east));
}

double twin(const double* x, const double* y, std::size_t d, const Metric& metric) {
  const auto sum = [&](const auto& term) {
    double total = 0;
    for (std::size_t j = 0; j < d; ++j) total += term(x[j], y[j]);
    return total;
  };
  switch (metric.kind) {
    case euclidean:
      return std::sqrt(squared_distance(x, y, d));
    case sqeuclidean:
      return squared_distance(x, y, d);
    case manhattan:
      return sum([](double a, double b) { return std::abs(a - b); });
    case minkowski:
      return std::pow(sum([&](double a, double b) { return std::pow(std::abs(a - b), metric.p); }),
                      1 / metric.p);
    case cosine:
      return 1 - sum([](double a, double b) { return a * b; }) /
                     std::sqrt(sum([](double a, double) { return a * a; }) *
                               sum([](double, double b) { return b * b; }));
    case haversine:
      return metric.radius * great_circle(x, y);
    default:
      break;
  }
  double largest = 0;
  for (std::size_t j = 0; j < d; ++j) largest = std::max(largest, std::abs(x[j] - y[j]));
  return largest;
}

TEST_CASE("distances equal the twin, in either order") {
  for (const Sample& sample : samples()) {
    INFO(sample.name());
    const Matrix matrix(sample);
    const Metric::Kind kind = sample.metric.kind;
    const bool exact = kind != minkowski && kind != cosine && kind != haversine;
    int wrong = 0;
    for (std::size_t i = 0; i < sample.n; i += sample.n / 60 + 1) {
      for (std::size_t j = 0; j < sample.n; ++j) {
        const double expected = twin(sample.row(i), sample.row(j), sample.d, sample.metric);
        const bool close =
            std::abs(matrix(i, j) - expected) <= (exact ? 0 : 1e-9 * expected + 1e-14);
        if (!close || matrix(i, j) != matrix(j, i)) ++wrong;
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a pair has one value in any block and output type") {
  for (const Sample& sample : samples()) {
    INFO(sample.name());
    const Matrix matrix(sample);
    const std::size_t n_rows = 11;
    const std::vector<double> expected(matrix.values.data(), &matrix.values[n_rows * sample.n]);
    std::vector<double> doubles(expected.size());
    std::vector<float> floats(expected.size());
    const Data block = dense(sample.row(0), n_rows, sample.d);
    pairwise_distances(block, sample.rows(), doubles, {.metric = sample.metric});
    pairwise_distances(block, sample.rows(), floats, {.metric = sample.metric});
    CHECK(doubles == expected);
    CHECK(std::ranges::equal(floats, expected,
                             [](double a, double b) { return std::abs(a - b) <= 1e-5 * b; }));
  }
}

TEST_CASE("pairwise_distances refuses bad input") {
  const std::vector<double> values = {0, 1, 2, 3, 4, std::nan("")};
  const Data good = dense(values.data(), 2, 2);
  const Data narrow = dense(values.data(), 2, 1);
  const Data spoiled = dense(&values[2], 2, 2);
  std::vector<double> out(4);
  std::vector<double> too_short(3);
  CHECK_THROWS_AS(pairwise_distances(good, good, too_short), std::invalid_argument);
  CHECK_THROWS_AS(pairwise_distances(good, narrow, out), std::invalid_argument);
  CHECK_THROWS_AS(pairwise_distances(good, spoiled, out), std::invalid_argument);
  CHECK_THROWS_AS(pairwise_distances(condensed(values.data(), 2), good, out),
                  std::invalid_argument);
}

}  // namespace
}  // namespace botrys::test
