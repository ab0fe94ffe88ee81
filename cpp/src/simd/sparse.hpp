// Kernels for sparse rows.
#pragma once

#include "simd/input.hpp"

namespace botrys::simd {
namespace {

inline double choose(bool condition, double yes, double no) { return condition ? yes : no; }
inline Doubles choose(Doubles::batch_bool_type condition, Doubles yes, Doubles no) {
  return xsimd::select(condition, yes, no);
}

BOTRYS_KERNEL inline void share(Sharing sharing, const Posting* postings, size_t n,
                                PostingLanes lanes, double* sums) {
  const auto run = [&](const auto& common) {
    for (size_t p = 0; p < n; ++p) {
      const auto [values, rows, count, query] = postings[p];
      if (count < lanes.all) {
        for (size_t i = 0; i < count; ++i) sums[rows[i]] += common(values[i], query);
        continue;
      }
      for (size_t i = lanes.first; i < lanes.first + lanes.count; i += double_lanes)
        (load(sums + i) + common(load(values + i), query)).store_unaligned(sums + i);
    }
  };
  switch (sharing) {
    case Sharing::product:
      return run([](auto value, double query) { return value * query; });
    case Sharing::overlap:
      return run([]<class T>(T value, double query) {
        const T along = value * (query > 0 ? 1.0 : -1.0);
        const T size(query > 0 ? query : -query);
        return choose(along > 0, choose(along < size, along, size), T(0));
      });
    case Sharing::agreement:
      return run([]<class T>(T value, double query) {
        return choose(value == query, T(1), choose(value == 0, T(0), T(0.5)));
      });
    case Sharing::presence:
      return run([]<class T>(T value, double /*query*/) { return choose(value == 0, T(0), T(1)); });
  }
}

BOTRYS_KERNEL inline bool unshared(double* sums, const double* sizes, double size, size_t n,
                                   double share) {
  Doubles::batch_bool_type small(false);
  for (size_t i = 0; i < n; i += double_lanes) {
    const Doubles both = load(sizes + i) + size;
    const Doubles rest = both - 2 * load(sums + i);
    small = small | (rest < both * share);
    rest.store_unaligned(sums + i);
  }
  return xsimd::any(small);
}

BOTRYS_KERNEL inline void sparse_products(const double* values, const int32_t* columns,
                                          size_t count, const double* strips, size_t n_strips,
                                          size_t dims, double* out) {
  size_t first = 0;
  const auto run = [&](auto width) {
    for (; first + width <= n_strips * strip_vectors; first += width) {
      const double* starts[width];
      Doubles sums[width];
      unrolled<width>([&](size_t v) {
        starts[v] = strips + vector_offset(first + v, dims);
        sums[v] = 0;
      });
      for (size_t i = 0; i < count; ++i) {
        const size_t at = static_cast<size_t>(columns[i]) * strip_rows;
        unrolled<width>([&](size_t v) { sums[v] += load(starts[v] + at) * values[i]; });
      }
      unrolled<width>([&](size_t v) { sums[v].store_unaligned(out + (first + v) * double_lanes); });
    }
  };
  run(Constant<4>{});
  run(Constant<3>{});
  run(Constant<2>{});
  run(Constant<1>{});
}

BOTRYS_KERNEL inline void strip_squares(const double* strip, size_t dims, double* leading,
                                        double* errors) {
  double sums[2 * strip_rows] = {};
  for (size_t j = 0; j < dims; ++j) {
    unrolled<strip_vectors>([&](size_t v) {
      const Doubles value = load(strip + j * strip_rows + v * double_lanes);
      add_exactly(value * value, sums + v * double_lanes, sums + strip_rows + v * double_lanes);
    });
  }
  for (size_t lane = 0; lane < strip_rows; ++lane) {
    leading[lane] = sums[lane];
    errors[lane] = sums[strip_rows + lane];
  }
}

}  // namespace
}  // namespace botrys::simd
