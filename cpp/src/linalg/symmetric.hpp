// Small symmetric matrices, which are held whole, row after row.
#pragma once

#include <optional>

#include "base/common.hpp"

namespace botrys {

struct Eigenpairs {
  /// Descending.
  std::vector<double> values;
  /// Unit vectors, one after another.
  std::vector<double> vectors;
};

Eigenpairs eigenpairs(View<double> matrix, size_t n);

/// The upper triangular U with U U' the matrix's inverse, if the matrix is positive definite by
/// more than rounding.
std::optional<std::vector<double>> inverse_root(View<double> matrix, size_t n);

/// A A', for a square A.
std::vector<double> outer_square(View<double> a, size_t n);
/// A M A', for a square A.
std::vector<double> congruent(View<double> a, View<double> matrix, size_t n);
/// The matrix that has these eigenvalues and vectors.
std::vector<double> from_eigenpairs(View<double> values, View<double> vectors);

}  // namespace botrys
