// Kernels that sum, rank and filter what the others produce.
#pragma once

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

BOTRYS_KERNEL inline double moments(const double* strips, size_t n_strips, size_t dims,
                                    const double* weights, const double* origin, double* sums) {
  double squares[strip_rows] = {};
  for (size_t strip = 0; strip < n_strips; ++strip) {
    unrolled<strip_vectors>([&](size_t v) {
      const size_t lane = v * double_lanes;
      const Doubles weight = load(weights + strip * strip_rows + lane);
      Doubles total(0);
      for (size_t j = 0; j < dims; ++j) {
        const Doubles gap = load(strips + (strip * dims + j) * strip_rows + lane) - origin[j];
        double* sum = sums + j * strip_rows + lane;
        (load(sum) + weight * gap).store_unaligned(sum);
        total += gap * gap;
      }
      (load(squares + lane) + weight * total).store_unaligned(squares + lane);
    });
  }
  double total = 0;
  for (const double part : squares) total += part;
  return total;
}

BOTRYS_KERNEL inline void quotients(const double* leading, const double* errors, size_t n,
                                    double divisor, double* out) {
  const double inverse = 1 / divisor;
  for (size_t i = 0; i < n; ++i) {
    const double guess = (leading[i] + errors[i]) * inverse;
    out[i] = guess + (fma(-guess, divisor, leading[i]) + errors[i]) * inverse;
  }
}

BOTRYS_KERNEL inline void tile_sums(const double* tile, size_t rows, size_t n_strips,
                                    const double* row_weights, const double* column_weights,
                                    double* row_sums, double* column_sums) {
  const size_t width = n_strips * strip_rows;
  size_t row = 0;
  const auto sweep = [&](auto height) {
    for (; row + height <= rows; row += height) {
      Doubles sums[height];
      unrolled<height>([&](size_t r) { sums[r] = 0; });
      for (size_t column = 0; column < width; column += double_lanes) {
        Doubles values[height];
        unrolled<height>([&](size_t r) {
          values[r] = load(tile + (row + r) * width + column);
          sums[r] = xsimd::fma(values[r], load(column_weights + column), sums[r]);
        });
        if (column_sums == nullptr) continue;
        Doubles sum = load(column_sums + column);
        unrolled<height>(
            [&](size_t r) { sum = xsimd::fma(values[r], Doubles(row_weights[row + r]), sum); });
        sum.store_unaligned(column_sums + column);
      }
      unrolled<height>([&](size_t r) { row_sums[row + r] += xsimd::reduce_add(sums[r]); });
    }
  };
  sweep(Constant<4>{});
  sweep(Constant<1>{});
}

/// Each row sinks through a sorted list that is held a column to a lane.
BOTRYS_KERNEL inline void column_ranks(const double* tile, size_t rows, size_t n_strips,
                                       size_t rank, double* out) {
  const auto run = [&](auto length) {
    for (size_t column = 0; column < n_strips * strip_rows; column += double_lanes) {
      Doubles least[length];
      // Entries before the list proper hold a value that nothing displaces.
      unrolled<length>([&](size_t i) { least[i] = i + rank < length ? -endless : endless; });
      for (size_t row = 0; row < rows; ++row) {
        const Doubles value = load(tile + row * 64 + column);
        unrolled<length - 1>([&](size_t step) {
          const size_t i = length - 1 - step;
          least[i] = xsimd::min(least[i], xsimd::max(least[i - 1], value));
        });
        least[0] = xsimd::min(least[0], value);
      }
      least[length - 1].store_unaligned(out + column);
    }
  };
  if (rank <= 6) return run(Constant<6>{});
  if (rank <= 12) return run(Constant<12>{});
  if (rank <= 20) return run(Constant<20>{});
  run(Constant<32>{});
}

/// The first place of the least of vector(i) and, for the last few, scalar(i). Skips NaN.
template <class Vector, class Scalar>
size_t first_least(const double* values, size_t n, const Vector& vector, const Scalar& scalar) {
  constexpr size_t block = 16 * double_lanes;
  double least = endless;
  size_t start = 0;
  size_t i = 0;
  for (; i + block <= n; i += block) {
    Doubles lows[2] = {endless, endless};
    unrolled<block / double_lanes>([&](size_t v) {
      const Doubles value = vector(i + v * double_lanes);
      lows[v % 2] = xsimd::select(value < lows[v % 2], value, lows[v % 2]);
    });
    const Doubles low = xsimd::min(lows[0], lows[1]);
    if (xsimd::any(low < least)) {
      least = xsimd::reduce_min(low);
      start = i;
    }
  }
  Doubles low(endless);
  const size_t rest = i;
  for (; i + double_lanes <= n; i += double_lanes) {
    const Doubles value = vector(i);
    low = xsimd::select(value < low, value, low);
  }
  if (xsimd::any(low < least)) {
    least = xsimd::reduce_min(low);
    start = rest;
  }
  for (; i < n; ++i) {
    const double value = scalar(i);
    if (value < least) {
      least = value;
      start = i;
    }
  }
  for (; start + double_lanes <= n; start += double_lanes) {
    const uint64_t lanes = (load(values + start) == least).mask();
    if (lanes != 0) return start + static_cast<size_t>(byte_lists.bits[lanes][0]);
  }
  while (start < n && values[start] != least) ++start;
  return start;
}

BOTRYS_KERNEL inline size_t argmin(const double* values, size_t n) {
  return first_least(
      values, n, [&](size_t i) { return load(values + i); }, [&](size_t i) { return values[i]; });
}

BOTRYS_KERNEL inline size_t nearest_row(const double* strips, size_t n, size_t dims,
                                        const double* point, double* least) {
  // Among few rows, a branch on where the least lies would cost more than the search.
  static constexpr double lanes[] = {0, 1, 2, 3, 4, 5, 6, 7};
  Doubles low(endless);
  Doubles places(0);
  Doubles here = load(lanes);
  for (size_t i = 0; i < n; i += double_lanes, here += double_lanes) {
    const double* rows = strips + i / strip_rows * strip_rows * dims + i % strip_rows;
    Doubles sum(0);
    for (size_t j = 0; j < dims; ++j) {
      const Doubles gap = load(rows + j * strip_rows) - point[j * strip_rows];
      sum += gap * gap;
    }
    places = xsimd::select(sum < low, here, places);
    low = xsimd::min(low, sum);
  }
  *least = xsimd::reduce_min(low);
  return static_cast<size_t>(static_cast<int32_t>(
      xsimd::reduce_min(xsimd::select(low == *least, places, Doubles(static_cast<double>(n))))));
}

BOTRYS_KERNEL inline size_t relax(const double* distances, size_t n, double core, double limit,
                                  int32_t source, double* reach, double* sources) {
  const auto vector = [&](size_t i) {
    const Doubles offer = xsimd::max(load(distances + i), Doubles(core));
    const Doubles old = load(reach + i);
    const auto better = (offer < old) & (offer <= limit);
    const Doubles now = xsimd::select(better, offer, old);
    now.store_unaligned(reach + i);
    xsimd::select(better, Doubles(source), load(sources + i)).store_unaligned(sources + i);
    return now;
  };
  const auto scalar = [&](size_t i) {
    const double offer = distances[i] > core ? distances[i] : core;
    if (offer < reach[i] && offer <= limit) {
      reach[i] = offer;
      sources[i] = source;
    }
    return reach[i];
  };
  return first_least(reach, n, vector, scalar);
}

BOTRYS_KERNEL inline void clean_row(double* values, size_t n, const int32_t* numbers, int32_t own) {
  size_t i = 0;
  for (; i + double_lanes <= n; i += double_lanes) {
    const Doubles value = load(values + i);
    xsimd::select(value > 0, value, Doubles(0)).store_unaligned(values + i);
  }
  for (; i < n; ++i) values[i] = values[i] > 0 ? values[i] : 0;
  if (numbers == nullptr) {
    if (const auto place = static_cast<size_t>(own); place < n) values[place] = 0;
    return;
  }
  for (size_t first = 0; first < n; first += word_lanes) {
    if (first + word_lanes <= n && xsimd::none(load(numbers + first) == own)) continue;
    for (i = first; i < lesser(n, first + word_lanes); ++i) {
      if (numbers[i] == own) values[i] = 0;
    }
  }
}

BOTRYS_KERNEL inline uint64_t lanes_at_most(const double* values, size_t n, double limit) {
  uint64_t lanes = 0;
  for (size_t i = 0; i < n; i += double_lanes) lanes |= (load(values + i) <= limit).mask() << i;
  return lanes & (~uint64_t{0} >> (64 - n));
}

BOTRYS_KERNEL inline uint64_t equal_lanes(const int32_t* values, int32_t value) {
  return joined_masks<64, word_lanes>([&](size_t lane) { return load(values + lane) == value; });
}

/// Lists those of `n` items whose lanes test(first item of a vector) sets.
template <class Test>
size_t list_where(size_t n, int32_t* list, const Test& test) {
  int32_t* end = list;
  for (size_t first = 0; first < n; first += 16) {
    const uint64_t lanes =
        joined_masks<16, word_lanes>([&](size_t lane) { return test(first + lane); });
    end = append_lanes(end, first, lanes & ((uint64_t{1} << lesser(n - first, 16)) - 1));
  }
  return static_cast<size_t>(end - list);
}

BOTRYS_KERNEL inline size_t loosen(const Bounds& given, size_t n_groups, const float* center_drift,
                                   const float* group_drift, int32_t* list) {
  // Each step also gives up more than it can lose to rounding.
  constexpr float rounding = 2 * FLT_EPSILON;
  const Bounds bounds = given;
  for (size_t row = 0; center_drift != nullptr && row < bounds.rows; ++row) {
    bounds.upper[row] += center_drift[bounds.centers[row]];
  }
  return list_where(bounds.rows, list, [&](size_t row) {
    const Floats upper = Floats::load_unaligned(bounds.upper + row) * (1 + rounding);
    upper.store_unaligned(bounds.upper + row);
    Floats least(FLT_MAX);
    for (size_t group = 0; group < n_groups; ++group) {
      float* at = bounds.lower + group * bounds.stride + row;
      const Floats lower = (Floats::load_unaligned(at) - group_drift[group]) * (1 - rounding);
      lower.store_unaligned(at);
      least = xsimd::min(least, lower);
    }
    return least <= upper;
  });
}

BOTRYS_KERNEL inline size_t list_negative(const int32_t* a, size_t n, int32_t* list) {
  return list_where(n, list, [&](size_t i) { return load(a + i) < 0; });
}

BOTRYS_KERNEL inline size_t list_different(const int32_t* a, const int32_t* b, size_t n,
                                           int32_t* list) {
  return list_where(n, list, [&](size_t i) { return load(a + i) != load(b + i); });
}

BOTRYS_KERNEL inline size_t list_marked(const std::uint16_t* marks, size_t n, size_t first,
                                        int32_t* list) {
  int32_t* end = list;
  for (size_t i = 0; i < n; ++i) end = append_lanes(end, first + 16 * i, marks[i]);
  return static_cast<size_t>(end - list);
}

BOTRYS_KERNEL inline size_t list_between(const double* values, size_t n, double low, double high,
                                         int32_t* list, size_t* below) {
  int32_t* end = list;
  Doubles lower(0);
  for (size_t first = 0; first < n; first += 16) {
    end = append_lanes(end, first, joined_masks<16, double_lanes>([&](size_t lane) {
                         const Doubles value = load(values + first + lane);
                         lower += xsimd::select(value < low, Doubles(1), Doubles(0));
                         return (value >= low) & (value <= high);
                       }));
  }
  *below = static_cast<size_t>(xsimd::reduce_add(lower));
  return static_cast<size_t>(end - list);
}

BOTRYS_KERNEL inline size_t list_at_most(const float* a, const float* b, size_t n, int32_t* list) {
  return list_where(n, list, [&](size_t i) {
    return Floats::load_unaligned(a + i) <= Floats::load_unaligned(b + i);
  });
}

}  // namespace
}  // namespace botrys::simd
