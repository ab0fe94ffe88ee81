#include "linalg/cholesky.hpp"

#include "simd/kernels.hpp"

namespace botrys {

Cholesky::Cholesky(View<double> matrix, size_t n) : n_(n), scales_(n) {
  // What the other columns leave of one is rounding below this.
  constexpr double negligible = 1e-13;
  constexpr double largest_remainder = 1e-6;
  std::vector<double> left(n);
  for (size_t i = 0; i < n; ++i) {
    const double diagonal = matrix[i * n + i];
    is_semidefinite_ &= diagonal >= 0 && diagonal < infinity;
    scales_[i] = diagonal > 0 ? std::sqrt(diagonal) : 1;
    left[i] = diagonal > 0 ? 1 : 0;
  }
  std::vector<double> column(n);
  std::vector<double> factors;
  const auto find_remainder = [&](size_t j) {
    for (size_t i = 0; i < n; ++i)
      column[i] = matrix[std::max(i, j) * n + std::min(i, j)] / scales_[i] / scales_[j];
    factors.resize(rank());
    for (size_t r = 0; r < rank(); ++r) factors[r] = -columns_[r * n + j];
    if (rank() > 0)
      simd::kernels().merges.fold_rows(columns_.data(), rank(), n, n, factors.data(),
                                       column.data());
  };
  for (auto pivot = std::ranges::max_element(left); *pivot > negligible;
       pivot = std::ranges::max_element(left)) {
    const auto j = static_cast<size_t>(pivot - left.begin());
    find_remainder(j);
    const double root = std::sqrt(*pivot);
    for (size_t i = 0; i < n; ++i) left[i] -= square(columns_.emplace_back(column[i] / root));
    left[j] = 0;
    pivots_.push_back(j);
  }
  for (size_t j = 0; j < n; ++j) {
    find_remainder(j);
    is_semidefinite_ &= std::ranges::all_of(
        column, [](double value) { return std::abs(value) <= largest_remainder; });
  }
}

std::vector<double> Cholesky::factor() const {
  std::vector<double> result(n_ * rank());
  for (size_t i = 0; i < n_; ++i) {
    for (size_t r = 0; r < rank(); ++r) result[i * rank() + r] = columns_[r * n_ + i] * scales_[i];
  }
  return result;
}

std::vector<double> Cholesky::inverse_factor() const {
  std::vector<double> result(n_ * rank());
  // Each pivot's row is a column of the inverse of the pivots' triangle.
  for (size_t p = 0; p < rank(); ++p) {
    double* row = &result[pivots_[p] * rank()];
    row[p] = 1 / scales_[pivots_[p]];
    for (size_t r = p; r < rank(); ++r) {
      const double* column = &columns_[r * n_];
      row[r] /= column[pivots_[r]];
      for (size_t later = r + 1; later < rank(); ++later)
        row[later] -= column[pivots_[later]] * row[r];
    }
  }
  return result;
}

}  // namespace botrys
