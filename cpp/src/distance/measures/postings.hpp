// Some sparse rows, column by column.
#pragma once

#include <mutex>

#include "distance/sparse_rows.hpp"

namespace botrys {

class Postings {
 public:
  /// More rows spread the cost of finding a column, but their sums must stay in the first cache.
  static constexpr size_t most_rows = 1024;

  /// Builds the lists, unless a thread has.
  void build(const SparseRows& source, View<double> row_sizes, Rows rows) {
    std::call_once(built_, [&] { index(source, row_sizes, rows); });
  }

  /// Lists the columns that a row has too, ascending, and returns their number.
  size_t meet(const SparseRow& row, simd::Posting* postings) const;

  /// The rows' sizes, in whole strips.
  Buffer<double> sizes;

 private:
  /// Which of 32 columns have a list, and how many earlier ones do.
  struct Present {
    std::uint32_t bits = 0;
    std::uint32_t before = 0;
  };

  void index(const SparseRows& source, View<double> row_sizes, Rows rows);
  /// The number of a column's list, or else of the next one.
  [[nodiscard]] size_t list_of(Index column) const;

  std::once_flag built_;
  std::vector<Present> present_;
  /// Where each list begins. One that is as long as `sizes` has every row's value, in order.
  Buffer<size_t> starts_;
  Buffer<double> values_;
  Buffer<std::uint16_t> rows_;
};

}  // namespace botrys
