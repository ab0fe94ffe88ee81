// Precomputed distances.
#pragma once

#include "distance/input.hpp"
#include "distance/points.hpp"

namespace botrys {

/// How far given distances may stray from symmetry, a zero diagonal and non-negativity: as far as
/// float32 rounding could take them.
struct Rounding {
  static constexpr double relative = 1e-5;
  double absolute = 0;

  /// Takes the scale from a sample of the `n` values.
  Rounding(const Data& data, size_t n);

  /// Throws if the entry is not a distance.
  void check_entry(double value, size_t row, size_t column, bool is_diagonal) const;
  [[nodiscard]] bool agree(double a, double b) const {
    return std::abs(a - b) <= relative * a + absolute;
  }
  /// Throws if two mirrored entries differ.
  void check_mirror(double value, double mirrored, size_t row, size_t column) const;
};

/// A checked square, rectangular or condensed matrix.
class Matrix {
 public:
  /// The distances between training rows.
  static Matrix training(const Data& data, Runner& runner);
  /// The distances from new rows to training rows.
  static Matrix queries(const Data& data, Runner& runner);
  /// A square matrix that needs no check.
  static Matrix computed(const double* values, size_t n) {
    return {distance_matrix(values, n), true};
  }

  [[nodiscard]] size_t size() const { return data_.rows; }
  [[nodiscard]] size_t columns() const { return data_.columns; }
  /// Roughly, the cycles that an entry takes to gather. Half of a condensed row lies in columns.
  [[nodiscard]] size_t cost() const { return data_.layout == Data::Layout::matrix ? 2 : 8; }

  /// Some of a row, with the rounding errors below zero and on the diagonal removed.
  void gather(Index row, Rows columns, double* out) const;

  /// Calls visit(values) with a run of a row as it is stored, in place if it is contiguous.
  template <class Visit>
  void with_row(Index row, const Range& columns, Buffer<double>& scratch,
                const Visit& visit) const {
    if (data_.layout == Data::Layout::matrix) {
      return with_values(
          data_, [&](const auto* values) { visit(values + row * data_.columns + columns.begin); });
    }
    gather(row, Rows(columns), room(scratch, columns.size()));
    visit(static_cast<const double*>(scratch.data()));
  }

 private:
  Matrix(const Data& data, bool has_diagonal) : data_(data), has_diagonal_(has_diagonal) {}

  Data data_;
  bool has_diagonal_;
};

/// Checks the structure and the values of sparse distances.
Rounding check_sparse(const Data& data, bool is_training);

/// Whether dense data is square, symmetric, not negative and zero on the diagonal, but not all
/// zero.
bool looks_like_distances(const Data& data);

}  // namespace botrys
