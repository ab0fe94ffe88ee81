#include "linalg/symmetric.hpp"

// Threads are the Runner's, and theirs may have small stacks.
#define EIGEN_DONT_PARALLELIZE
#define EIGEN_STACK_ALLOCATION_LIMIT 8192
#define EIGEN_MPL2_ONLY
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace botrys {
namespace {

using Square = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A copy is aligned, so the order of its sums does not depend on where the values lie.
Eigen::MatrixXd copy_of(View<double> values, size_t n) {
  const auto side = static_cast<Eigen::Index>(n);
  return Eigen::Map<const Square>(values.data(), side, side);
}

std::vector<double> values_of(const Square& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

std::vector<double> symmetric_values_of(const Eigen::MatrixXd& matrix) {
  return values_of(matrix.selfadjointView<Eigen::Lower>());
}

}  // namespace

Eigenpairs eigenpairs(View<double> matrix, size_t n) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(copy_of(matrix, n));
  const Eigen::VectorXd values = solver.eigenvalues().reverse();
  return {{values.begin(), values.end()},
          values_of(solver.eigenvectors().rowwise().reverse().transpose())};
}

std::optional<std::vector<double>> inverse_root(View<double> matrix, size_t n) {
  const Eigen::MatrixXd whole = copy_of(matrix, n);
  const Eigen::LLT<Eigen::MatrixXd> cholesky(whole);
  const auto pivots = cholesky.matrixLLT().diagonal().array();
  if (cholesky.info() != Eigen::Success ||
      !(pivots.square() > 0x1p-48 * whole.diagonal().array()).all())
    return {};
  Eigen::MatrixXd inverse = Eigen::MatrixXd::Identity(whole.rows(), whole.rows());
  cholesky.matrixL().solveInPlace(inverse);
  return values_of(inverse.transpose());
}

std::vector<double> outer_square(View<double> a, size_t n) {
  const Eigen::MatrixXd left = copy_of(a, n);
  return symmetric_values_of(left * left.transpose());
}

std::vector<double> congruent(View<double> a, View<double> matrix, size_t n) {
  const Eigen::MatrixXd outer = copy_of(a, n);
  const Eigen::MatrixXd half = outer * copy_of(matrix, n);
  return symmetric_values_of(half * outer.transpose());
}

std::vector<double> from_eigenpairs(View<double> values, View<double> vectors) {
  const size_t n = values.size();
  std::vector<double> root(n * n);
  for (size_t i = 0; i < n * n; ++i)
    root[i] = vectors[i % n * n + i / n] * std::sqrt(values[i % n]);
  return outer_square(root, n);
}

}  // namespace botrys
