// Kernels that read the caller's floats or doubles.
#pragma once

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

template <class T>
BOTRYS_KERNEL void pack(const T* values, size_t columns, const int32_t* rows, size_t count,
                        size_t dims, double* strips) {
  const auto row_at = [&](size_t i) {
    i = lesser(i, count - 1);
    return values + (rows != nullptr ? static_cast<size_t>(rows[i]) : i) * columns;
  };
  const size_t padded = (count + strip_rows - 1) / strip_rows * strip_rows;
  for (size_t first = 0; first < padded; first += double_lanes) {
    double* out = strips + first / strip_rows * strip_rows * dims + first % strip_rows;
    const T* from[double_lanes];
    unrolled<double_lanes>([&](size_t i) { from[i] = row_at(first + i); });
    if (columns < double_lanes) {
      for (size_t j = 0; j < columns; ++j) {
        unrolled<double_lanes>([&](size_t i) { out[j * strip_rows + i] = from[i][j]; });
      }
      continue;
    }
    const T* ahead[double_lanes];
    unrolled<double_lanes>([&](size_t i) { ahead[i] = row_at(first + strip_rows + i); });
    for (size_t start = 0; start < columns; start += double_lanes) {
      // The last square overlaps the one before it.
      const size_t j = lesser(start, columns - double_lanes);
      Doubles square[double_lanes];
      unrolled<double_lanes>([&](size_t i) {
        prefetch(ahead[i] + j);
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
        if (i + 2 * double_lanes <= rows) prefetch(at + double_lanes * stride);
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

/// Knuth's two-sum: `error` gains exactly what the addition to `leading` rounds away.
template <class Value>
void add_exactly(Value term, Value& leading, Value& error) {
  const Value sum = leading + term;
  const Value taken = sum - leading;
  error += (leading - (sum - taken)) + (term - taken);
  leading = sum;
}

template <class T>
BOTRYS_KERNEL void add_row(const T* row, size_t n, double weight, double* leading, double* errors) {
  size_t j = 0;
  for (; j + double_lanes <= n; j += double_lanes) {
    Doubles sum = load(leading + j);
    Doubles error = load(errors + j);
    add_exactly(load(row + j) * weight, sum, error);
    sum.store_unaligned(leading + j);
    error.store_unaligned(errors + j);
  }
  for (size_t i = 0; i + 1 < double_lanes && j + i < n; ++i) {
    add_exactly(row[j + i] * weight, leading[j + i], errors[j + i]);
  }
}

template <class T>
constexpr InputKernels<T> input_kernels{pack<T>, extend_range<T>, mirrors<T>, list_below<T>,
                                        add_row<T>};

}  // namespace
}  // namespace botrys::simd
