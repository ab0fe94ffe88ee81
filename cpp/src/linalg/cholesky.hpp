// Factoring a matrix that may be singular.
#pragma once

#include "base/common.hpp"

namespace botrys {

/// Cholesky's method with pivoting (Higham, 1990), which stops at the rank. The matrix is first
/// scaled to a unit diagonal, so the rank does not depend on the columns' units.
class Cholesky {
 public:
  /// Reads the lower triangle of a symmetric n x n matrix.
  Cholesky(View<double> matrix, size_t n);

  [[nodiscard]] size_t rank() const { return pivots_.size(); }
  /// Whether the factor accounts for the whole matrix.
  [[nodiscard]] bool is_semidefinite() const { return is_semidefinite_; }

  /// The n x rank matrix L such that L L' is the matrix.
  [[nodiscard]] std::vector<double> factor() const;
  /// An n x rank matrix M such that M M' is a generalised inverse of the matrix.
  [[nodiscard]] std::vector<double> inverse_factor() const;

 private:
  size_t n_;
  std::vector<double> scales_;
  std::vector<size_t> pivots_;
  /// Of the scaled matrix: the columns of L, one after another.
  std::vector<double> columns_;
  bool is_semidefinite_ = true;
};

}  // namespace botrys
