#include "distance/matrix.hpp"

namespace botrys {
namespace {

/// A block of this side and its mirror image fit in a core's cache.
constexpr size_t block_side = 256;

/// Where row `row` of a condensed matrix would have column 0.
size_t condensed_origin(size_t row, size_t n) { return row * (2 * n - row - 3) / 2 - 1; }

void require_square(const Data& data) {
  require(data.rows == data.columns, "a precomputed distance matrix must be square, not ",
          data.rows, " x ", data.columns);
}

/// Throws at the first entry that is no distance.
void check_entries(const Data& data, const Rounding& rounding, bool is_training) {
  with_values(data, [&](const auto* values) {
    const bool condensed = data.layout == Data::Layout::condensed;
    for (size_t row = 0; row < data.rows; ++row) {
      for (size_t column = condensed ? row + 1 : 0; column < data.columns; ++column) {
        rounding.check_entry(*values++, row, column, is_training && row == column);
      }
    }
  });
}

/// Throws at the first fault of a square matrix.
void check_slowly(const Data& data, const Rounding& rounding) {
  check_entries(data, rounding, true);
  with_values(data, [&](const auto* values) {
    for (size_t row = 0; row < data.rows; ++row) {
      for (size_t column = 0; column < row; ++column) {
        rounding.check_mirror(values[row * data.rows + column], values[column * data.rows + row],
                              row, column);
      }
    }
  });
}

void check_flat(const Data& data, size_t n_values, Runner& runner) {
  const Rounding rounding(data, n_values);
  runner.ranges(n_values, 4 * grain_for(1), [&](const Range& range) {
    Extent extent;
    with_values(data, [&](const auto* values) { extent.add(values + range.begin, range.size()); });
    if (!extent.usable() || extent.low() < -rounding.absolute) check_entries(data, rounding, false);
  });
}

/// Reads the matrix once: each block above the diagonal for its range, and then against its mirror.
void check_square(const Data& data, Runner& runner) {
  const size_t n = data.rows;
  const Rounding rounding(data, n * n);
  const size_t blocks = ceil_div(n, block_side);
  with_values(data, [&](const auto* values) {
    for (size_t row = 0; row < n; ++row)
      rounding.check_entry(values[row * n + row], row, row, true);
    runner.each(blocks * blocks, [&](size_t task, size_t /*worker*/) {
      const size_t top = task / blocks * block_side;
      const size_t left = task % blocks * block_side;
      if (left < top) return;
      const size_t height = std::min(block_side, n - top);
      const size_t width = std::min(block_side, n - left);
      Extent extent;
      for (size_t row = top; row < top + height; ++row) extent.add(values + row * n + left, width);
      if (!extent.usable() || extent.low() < -rounding.absolute ||
          !kernels_for(values).mirrors(values + left * n + top, values + top * n + left, n, width,
                                       height, Rounding::relative, rounding.absolute)) {
        check_slowly(data, rounding);
      }
    });
  });
}

}  // namespace

Rounding::Rounding(const Data& data, size_t n) {
  constexpr size_t sample_size = 63;
  constexpr size_t prime = 2'654'435'761;
  std::vector<double> sample;
  with_values(data, [&](const auto* values) {
    for (size_t i = 0; i < std::min(n, sample_size); ++i) {
      const double value = values[(i + 1) * prime % n];
      if (value > 0 && value <= largest_value) sample.push_back(value);
    }
  });
  std::ranges::sort(sample);
  if (!sample.empty()) absolute = 1e-6 * sample[sample.size() / 2];
}

void Rounding::check_entry(double value, size_t row, size_t column, bool is_diagonal) const {
  if (!(std::abs(value) <= largest_value)) {
    refuse("the distances contain ", fault_of(value), " at row ", row, ", column ", column,
           value == infinity
               ? ". The density methods take a sparse matrix, in which absent pairs are that far"
               : "");
  }
  require(value >= -absolute, "Negative values in data: the distance at row ", row, ", column ",
          column, " is negative (", value, ")");
  require(!is_diagonal || value <= absolute, "a distance matrix has a zero diagonal, but row ", row,
          " has ", value, " there. If these are similarities, turn them into distances first");
}

void Rounding::check_mirror(double value, double mirrored, size_t row, size_t column) const {
  require(agree(value, mirrored), "a distance matrix must be symmetric, but row ", row, ", column ",
          column, " is ", value, " and row ", column, ", column ", row, " is ", mirrored);
}

Matrix Matrix::training(const Data& data, Runner& runner) {
  require(
      data.layout != Data::Layout::sparse_matrix,
      "this method needs every distance, and a sparse matrix leaves some out. Give a dense one");
  require_square(data);
  check_row_count(data);
  runner.stage("checking distances");
  if (data.layout == Data::Layout::condensed) {
    check_flat(data, data.rows * (data.rows - 1) / 2, runner);
  } else {
    check_square(data, runner);
  }
  return {data, true};
}

Matrix Matrix::queries(const Data& data, Runner& runner) {
  require(data.layout == Data::Layout::matrix,
          "X must be a dense matrix of distances from the new rows to the training rows");
  check_row_count(data);
  check_flat(data, data.rows * data.columns, runner);
  return {data, false};
}

void Matrix::gather(Index row, Rows columns, double* out) const {
  const size_t n = data_.columns;
  const size_t count = columns.count;
  const auto own = static_cast<size_t>(row);
  const auto read = [=](const auto& entry) {
    if (const Index* list = columns.list) {
      for (size_t i = 0; i < count; ++i) out[i] = entry(static_cast<size_t>(list[i]));
    } else {
      for (size_t i = 0; i < count; ++i) out[i] = entry(columns.first + i);
    }
  };
  with_values(data_, [&](const auto* values) {
    if (data_.layout == Data::Layout::matrix) {
      return read([=, start = values + own * n](size_t column) { return start[column]; });
    }
    const size_t origin = condensed_origin(own, n);
    if (columns.list != nullptr) {
      return read([=](size_t column) {
        if (column > own) return values[origin + column];
        return column < own ? values[condensed_origin(column, n) + own] : 0;
      });
    }
    const size_t before = std::clamp(own, columns.first, columns.first + count) - columns.first;
    for (size_t i = 0, at = condensed_origin(columns.first, n) + own; i < before; ++i) {
      out[i] = values[at];
      at += n - (columns.first + i) - 2;
    }
    const size_t after = before + (before < count && columns.first + before == own ? 1 : 0);
    if (after > before) out[before] = 0;
    if (after < count)
      std::copy_n(values + (origin + columns.first + after), count - after, out + after);
  });
  simd::kernels().clean_row(out, count, columns.list,
                            has_diagonal_ ? row - static_cast<Index>(columns.first) : none);
}

Rounding check_sparse(const Data& data, bool is_training) {
  if (is_training) require_square(data);
  check_row_count(data);
  const std::int64_t* starts = data.row_starts;
  const Rounding rounding(data, check_starts(data, "a sparse matrix"));
  with_values(data, [&](const auto* values) {
    for (size_t row = 0; row < data.rows; ++row) {
      for (auto entry = starts[row]; entry < starts[row + 1]; ++entry) {
        const auto column = static_cast<size_t>(data.column_indices[entry]);
        require(column < data.columns, "row ", row, " of the sparse matrix names column ",
                data.column_indices[entry], " of ", data.columns);
        rounding.check_entry(values[entry], row, column, is_training && row == column);
      }
    }
  });
  return rounding;
}

bool looks_like_distances(const Data& data) {
  const size_t n = data.rows;
  if (n != data.columns) return false;
  const Rounding rounding(data, n * n);
  return rounding.absolute > 0 && with_values(data, [&](const auto* values) {
           for (size_t row = 0; row < n; ++row) {
             if (!rounding.agree(0, values[row * n + row])) return false;
             for (size_t column = 0; column < row; ++column) {
               const double value = values[row * n + column];
               if (value < -rounding.absolute || !rounding.agree(value, values[column * n + row])) {
                 return false;
               }
             }
           }
           return true;
         });
}

}  // namespace botrys
