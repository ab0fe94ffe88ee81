// Kernels that read the caller's floats or doubles.
#pragma once

#include <cstring>

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

/// Some listed rows, or without a list the first `count`. Places past the last repeat it.
template <class T>
struct RowReader {
  const T* values;
  size_t columns;
  const int32_t* rows;
  size_t count;
  /// So many rows ahead, about 4 kB, keep memory busy.
  size_t lead = lesser(strip_rows + 4096 / (columns * sizeof(T)), rows != nullptr ? 48 : 1024);

  const T* operator[](size_t i) const {
    i = lesser(i, count - 1);
    return values + (rows != nullptr ? static_cast<size_t>(rows[i]) : i) * columns;
  }
  /// The row to fetch while reading row i. A run is likely to go on in the next call.
  [[nodiscard]] uintptr_t ahead(size_t i) const {
    if (rows != nullptr) return address_of((*this)[i + lead]);
    return address_of(values) + (i + lead) * columns * sizeof(T);
  }
};

template <class T>
BOTRYS_KERNEL void pack(const T* values, size_t columns, const int32_t* rows, size_t count,
                        size_t dims, double* strips) {
  const RowReader<T> reader{values, columns, rows, count};
  const size_t padded = (count + strip_rows - 1) / strip_rows * strip_rows;
  size_t first = 0;
  // With a constant number of columns, the compiler moves a run of short rows with shuffles.
  unrolled<4>([&](auto less_one) {
    constexpr size_t width = less_one + 1;
    if (rows != nullptr || columns != width) return;
    for (; first + strip_rows <= count; first += strip_rows) {
      T block[strip_rows * width];
      memcpy(block, values + first * width, sizeof(block));
      for (size_t i = 0; i < strip_rows; ++i) {
        unrolled<width>(
            [&](size_t j) { strips[first * dims + j * strip_rows + i] = block[i * width + j]; });
      }
    }
  });
  for (; first < padded; first += double_lanes) {
    double* out = strips + first / strip_rows * strip_rows * dims + first % strip_rows;
    const T* from[double_lanes];
    uintptr_t ahead[double_lanes];
    unrolled<double_lanes>([&](size_t i) {
      from[i] = reader[first + i];
      ahead[i] = reader.ahead(first + i);
      prefetch(ahead[i] + (columns - 1) * sizeof(T));
    });
    if (columns <= double_lanes / 2) {
      for (size_t j = 0; j < columns; ++j) {
        unrolled<double_lanes>([&](size_t i) { out[j * strip_rows + i] = from[i][j]; });
      }
      continue;
    }
    if (columns < double_lanes) {
      Doubles square[double_lanes];
      unrolled<double_lanes>([&](size_t i) { square[i] = load_first(from[i], columns); });
      transpose(square);
      unrolled<double_lanes>([&](size_t j) {
        if (j < columns) square[j].store_unaligned(out + j * strip_rows);
      });
      continue;
    }
    for (size_t start = 0; start < columns; start += double_lanes) {
      // The last square overlaps the one before it.
      const size_t j = lesser(start, columns - double_lanes);
      Doubles square[double_lanes];
      unrolled<double_lanes>([&](size_t i) {
        prefetch(ahead[i] + j * sizeof(T));
        square[i] = load(from[i] + j);
      });
      transpose(square);
      unrolled<double_lanes>(
          [&](size_t i) { square[i].store_unaligned(out + (j + i) * strip_rows); });
    }
  }
}

template <class T>
BOTRYS_KERNEL bool extend_range(const T* values, size_t n, double* range) {
  using Batch = xsimd::batch<T, Arch>;
  double low = range[0];
  double high = range[1];
  // Zero times a value is zero unless the value is NaN or infinite.
  bool finite = true;
  if (n >= 2 * Batch::size) {
    Batch lows(values[0]);
    Batch highs = lows;
    Batch zeros(0);
    for (size_t start = 0; start < n; start += 2 * Batch::size) {
      const T* at = values + lesser(start, n - 2 * Batch::size);
      const Batch a = Batch::load_unaligned(at);
      const Batch b = Batch::load_unaligned(at + Batch::size);
      lows = xsimd::min(lows, xsimd::min(a, b));
      highs = xsimd::max(highs, xsimd::max(a, b));
      zeros |= (a * 0) | (b * 0);
    }
    const double least = xsimd::reduce_min(lows);
    const double most = xsimd::reduce_max(highs);
    low = least < low ? least : low;
    high = most > high ? most : high;
    finite = xsimd::all(zeros == 0);
  } else {
    for (size_t i = 0; i < n; ++i) {
      low = values[i] < low ? values[i] : low;
      high = values[i] > high ? values[i] : high;
      finite &= values[i] * 0 == 0;
    }
  }
  range[0] = low;
  range[1] = high;
  return finite;
}

template <class T>
BOTRYS_KERNEL bool mirrors(const T* a, const T* b, size_t stride, size_t rows, size_t columns,
                           double relative, double absolute) {
  if (rows < double_lanes || columns < double_lanes) {
    bool same = true;
    for (size_t i = 0; i < rows; ++i) {
      for (size_t j = 0; j < columns; ++j) {
        const double x = a[i * stride + j];
        same &= fabs(x - b[j * stride + i]) <= relative * x + absolute;
      }
    }
    return same;
  }
  Doubles::batch_bool_type same(true);
  for (size_t row = 0; row < rows; row += double_lanes) {
    const size_t i = lesser(row, rows - double_lanes);
    for (size_t column = 0; column < columns; column += double_lanes) {
      const size_t j = lesser(column, columns - double_lanes);
      Doubles square[double_lanes];
      unrolled<double_lanes>([&](size_t r) { square[r] = load(b + (j + r) * stride + i); });
      transpose(square);
      unrolled<double_lanes>([&](size_t r) {
        const T* at = a + (i + r) * stride + j;
        if (i + 2 * double_lanes <= rows) prefetch(address_of(at + double_lanes * stride));
        const Doubles x = load(at);
        same = same & (xsimd::abs(x - square[r]) <= relative * x + absolute);
      });
    }
  }
  return xsimd::all(same);
}

template <class T>
BOTRYS_KERNEL size_t list_below(const T* values, const double* limits, size_t n, int32_t* list) {
  int32_t* end = list;
  size_t i = 0;
  for (; i + 16 <= n; i += 16) {
    end = append_lanes(end, i, joined_masks<16, double_lanes>([&](size_t lane) {
                         return load(values + i + lane) < load(limits + i + lane);
                       }));
  }
  for (; i < n; ++i) {
    *end = static_cast<int32_t>(i);
    end += values[i] < limits[i] ? 1 : 0;
  }
  return static_cast<size_t>(end - list);
}

/// Knuth's two-sum: `errors` gain exactly what the addition to `leading` rounds away.
inline void add_exactly(Doubles term, double* leading, double* errors) {
  const Doubles before = load(leading);
  const Doubles sum = before + term;
  const Doubles taken = sum - before;
  (load(errors) + ((before - (sum - taken)) + (term - taken))).store_unaligned(errors);
  sum.store_unaligned(leading);
}

template <class T>
BOTRYS_KERNEL void add_row(const T* row, const T* later, size_t n, double last, double weight,
                           double* leading, double* errors) {
  size_t j = 0;
  for (; j + double_lanes <= n; j += double_lanes) {
    prefetch(address_of(later + j));
    add_exactly(load(row + j) * weight, leading + j, errors + j);
  }
  prefetch(address_of(later + n - 1));
  const auto is_last = lane_numbers<Doubles>() == static_cast<int32_t>(n - j);
  add_exactly(xsimd::select(is_last, Doubles(last), load_first(row + j, n - j)) * weight,
              leading + j, errors + j);
}

/// Adds the second half of the vectors to the first until one is left.
template <size_t count>
Doubles add_halves(Doubles* parts) {
  if constexpr (count == 1) {
    return parts[0];
  } else {
    unrolled<count / 2>([&](size_t i) { parts[i] += parts[i + count / 2]; });
    return add_halves<count / 2>(parts);
  }
}

template <class T>
BOTRYS_KERNEL void squares(const T* values, size_t columns, const int32_t* rows, size_t count,
                           const double* targets, const int32_t* target_rows, double* out) {
  const RowReader<T> reader{values, columns, rows, count};
  const auto run = [&](const auto& target_at) {
    for (size_t first = 0; first < count; first += double_lanes) {
      Doubles totals[double_lanes];
      // Rows go two at a time, so that they are read in long runs.
      unrolled<double_lanes / 2>([&](size_t pair) {
        const size_t i = first + 2 * pair;
        const T* from[] = {reader[i], reader[i + 1]};
        const uintptr_t ahead[] = {reader.ahead(i), reader.ahead(i + 1)};
        unrolled<2>([&](size_t r) { prefetch(ahead[r] + (columns - 1) * sizeof(T)); });
        const double* to[] = {target_at(i), target_at(i + 1)};
        Doubles sums[2][strip_vectors];
        unrolled<2 * strip_vectors>([&](size_t s) { sums[s % 2][s / 2] = 0; });
        const auto add = [&](size_t r, size_t v, Doubles gap) { sums[r][v] += gap * gap; };
        size_t j = 0;
        for (; j + strip_rows <= columns; j += strip_rows) {
          unrolled<2>([&](size_t r) {
            prefetch(ahead[r] + j * sizeof(T));
            unrolled<strip_vectors>([&](size_t v) {
              add(r, v, load(from[r] + j + v * double_lanes) - load(to[r] + j + v * double_lanes));
            });
          });
        }
        unrolled<strip_vectors>([&](size_t v) {
          const size_t at = j + v * double_lanes;
          if (at >= columns) return;
          unrolled<2>([&](size_t r) {
            add(r, v,
                at + double_lanes <= columns ? load(from[r] + at) - load(to[r] + at)
                                             : load_first(from[r] + at, columns - at) -
                                                   load_first(to[r] + at, columns - at));
          });
        });
        unrolled<2>([&](size_t r) { totals[2 * pair + r] = add_halves<strip_vectors>(sums[r]); });
      });
      transpose(totals);
      add_halves<double_lanes>(totals).store_unaligned(out + first);
    }
  };
  if (target_rows == nullptr) return run([&](size_t /*i*/) { return targets; });
  run([&](size_t i) { return targets + target_rows[lesser(i, count - 1)] * columns; });
}

template <class T>
constexpr InputKernels<T> input_kernels{pack<T>,       extend_range<T>, mirrors<T>,
                                        list_below<T>, add_row<T>,      squares<T>};

}  // namespace
}  // namespace botrys::simd
