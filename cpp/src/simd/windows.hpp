// Kernels for the means of the points around a query. Lanes keep their own sums, which have the
// same bits under every instruction set.
#pragma once

#include "simd/power.hpp"

namespace botrys::simd {
namespace {

BOTRYS_KERNEL inline void add_window(const Window& given, uint64_t lanes, double* sums) {
  const Window window = given;
  constexpr size_t vectors = 64 / double_lanes;
  Doubles weights[vectors];
  size_t offsets[vectors];
  size_t counts[strip_vectors] = {};
  // The vectors that have a lane in the window, by their place in a strip.
  for (size_t v = 0; v < vectors; ++v) {
    const uint64_t some = (lanes >> (v * double_lanes)) % (1U << double_lanes);
    if (some == 0) continue;
    const auto inside = Doubles::batch_bool_type::from_mask(some);
    Doubles weight = load(window.weights + v * double_lanes);
    if (window.squares != nullptr) {
      const Doubles squares =
          xsimd::select(inside, load(window.squares + v * double_lanes), Doubles(0));
      weight *= binary_exp(squares * window.decay);
    }
    const size_t part = v % strip_vectors;
    const size_t slot = 8 * part + counts[part]++;
    weights[slot] = xsimd::select(inside, weight, Doubles(0));
    offsets[slot] = v / strip_vectors * strip_rows * window.dims + part * double_lanes;
  }
  for (size_t part = 0; part < strip_vectors; ++part) {
    const auto add = [&](size_t j, const auto& term) {
      Doubles sum(0);
      for (size_t slot = 8 * part; slot < 8 * part + counts[part]; ++slot) sum += term(slot);
      double* to = sums + j * strip_rows + part * double_lanes;
      (load(to) + sum).store_unaligned(to);
    };
    for (size_t j = 0; j < window.dims; ++j) {
      const double* column = window.strips + j * strip_rows;
      add(j, [&](size_t slot) {
        return weights[slot] * (load(column + offsets[slot]) - window.query[j]);
      });
    }
    add(window.dims, [&](size_t slot) { return weights[slot]; });
  }
}

BOTRYS_KERNEL inline uint64_t around_box(const double* strips, size_t dims, const double* box,
                                         double radius, uint64_t lanes) {
  uint64_t around = 0;
  for (size_t first = 0; first < 64; first += double_lanes) {
    if ((lanes >> first) % (1U << double_lanes) == 0) continue;
    Doubles total(0);
    for (size_t j = 0; j < dims; ++j) {
      const Doubles x = load(strips + first / strip_rows * strip_rows * dims + j * strip_rows +
                             first % strip_rows);
      const Doubles gap = xsimd::max(x - box[j], box[dims + j] - x);
      total += gap * gap;
    }
    around |= (total <= radius).mask() << first;
  }
  return around & lanes;
}

}  // namespace
}  // namespace botrys::simd
