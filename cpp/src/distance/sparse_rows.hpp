// Checked sparse points.
#pragma once

#include "distance/measure.hpp"

namespace botrys {

/// A sum of two rows' sizes, less what they share, has lost too many digits below this share of the
/// sizes, and is worked out again from the differences.
inline constexpr double cancelling_share = 0x1p-10;

struct SparseRow {
  const Index* columns;
  const double* values;
  size_t size;
};

/// Borrows the data.
class SparseRows {
 public:
  /// With `unit_length`, rows are embedded as Points embeds them under cosine.
  SparseRows(const Input& input, bool unit_length, Runner& runner);

  [[nodiscard]] size_t size() const { return data_.rows; }
  [[nodiscard]] size_t dims() const { return data_.columns; }
  /// The embedded rows, as doubles.
  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] bool has_negative() const { return has_negative_; }
  /// The mean number of stored values in a row.
  [[nodiscard]] size_t mean_size() const {
    return static_cast<size_t>(data_.row_starts[size()]) / std::max<size_t>(size(), 1);
  }
  SparseRow operator[](size_t row) const { return row_of(data_, row); }
  static SparseRow row_of(const Data& doubles, size_t row) {
    const std::int64_t start = doubles.row_starts[row];
    return {doubles.column_indices + start, static_cast<const double*>(doubles.values) + start,
            static_cast<size_t>(doubles.row_starts[row + 1] - start)};
  }

  /// Numbers the columns again without those that no row has, where there are very many.
  static void drop_unused_columns(std::span<SparseRows> all);

  /// What each row shares with itself.
  [[nodiscard]] Buffer<double> sizes(simd::Sharing sharing, Runner& runner) const;

 private:
  struct Owned {
    Buffer<double> values;
    Buffer<Index> columns;
    Buffer<std::int64_t> starts;
  };

  void check(const char* name, Runner& runner);
  void embed(Runner& runner);

  Data data_;
  bool unit_length_;
  bool has_negative_ = false;
  std::unique_ptr<Owned> owned_ = std::make_unique<Owned>();
};

}  // namespace botrys
