// Seeded data sets, chosen to reach every route that the core picks by size and dimension.
#pragma once

#include <botrys/botrys.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace botrys::test {

enum class Shape : std::uint8_t { clustered, uniform, multi_scale, lattice, duplicated };

struct Recipe {
  Shape shape = Shape::clustered;
  std::size_t n = 0;
  std::size_t d = 0;
  Metric metric = {};
  bool float32 = false;
  /// Weights of 0 to 3 in halves, which add up exactly.
  bool weighted = false;
};

struct Sample : Recipe {
  explicit Sample(const Recipe& recipe);

  /// The first `count` rows, or all of them, in the recipe's type.
  [[nodiscard]] Data rows(std::size_t count) const;
  [[nodiscard]] Data rows() const { return rows(n); }
  [[nodiscard]] const double* row(std::size_t i) const { return &values[i * d]; }
  [[nodiscard]] double weight(std::size_t i) const { return weighted ? weights[i] : 1; }
  /// The promised relative accuracy.
  [[nodiscard]] double tolerance() const { return float32 ? 1e-5 : 1e-9; }
  [[nodiscard]] std::string name() const;

  std::vector<double> values;
  std::vector<float> floats;
  std::vector<double> weights;
};

/// From a few rows to a few thousand.
const std::vector<Sample>& samples();

/// The library's distances. test_distance.cpp holds them to a twin, so that the other tests can
/// start from them and demand equality.
struct Matrix {
  explicit Matrix(const Sample& sample);

  double operator()(std::size_t i, std::size_t j) const { return values[i * n + j]; }
  [[nodiscard]] Data square() const { return distance_matrix(values.data(), n); }
  /// A positive distance that occurs, near that of a row's rank-th neighbour.
  [[nodiscard]] double radius(std::size_t rank) const;

  std::size_t n;
  std::vector<double> values;
};

double squared_distance(const double* x, const double* y, std::size_t d);

}  // namespace botrys::test
