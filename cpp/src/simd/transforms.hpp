// Kernels that turn points and reduced distances into those of a metric.
#pragma once

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

/// Dividing by the largest coordinate first makes exact multiples of a row equal, and keeps the
/// length in range.
BOTRYS_KERNEL inline void normalize(double* strips, size_t n_strips, size_t dims) {
  const size_t last = dims - 1;
  for (size_t v = 0; v < n_strips * strip_vectors; ++v) {
    double* rows = strips + vector_offset(v, dims);
    const auto at = [&](size_t j) { return rows + j * strip_rows; };
    Doubles largest(0);
    for (size_t j = 0; j < last; ++j) largest = xsimd::max(largest, xsimd::abs(load(at(j))));
    const Doubles is_zero = xsimd::select(largest == 0, Doubles(1), Doubles(0));
    Doubles squares = is_zero;
    for (size_t j = 0; j < last; ++j) {
      const Doubles scaled = load(at(j)) / (largest + is_zero);
      scaled.store_unaligned(at(j));
      squares += scaled * scaled;
    }
    const Doubles shrink = 1 / xsimd::sqrt(squares);
    for (size_t j = 0; j < last; ++j) (load(at(j)) * shrink).store_unaligned(at(j));
    is_zero.store_unaligned(at(last));
  }
}

BOTRYS_KERNEL inline void center(double* strips, size_t n_strips, size_t dims) {
  const size_t last = dims - 1;
  for (size_t v = 0; v < n_strips * strip_vectors; ++v) {
    double* rows = strips + vector_offset(v, dims);
    const auto at = [&](size_t j) { return rows + j * strip_rows; };
    const Doubles first = load(rows);
    Doubles sum(0);
    for (size_t j = 0; j < last; ++j) sum += load(at(j)) - first;
    const Doubles mean = sum / static_cast<double>(last);
    for (size_t j = 0; j < last; ++j) (load(at(j)) - first - mean).store_unaligned(at(j));
  }
}

/// Every value takes the same path through `change`, wherever it lies in the array.
template <class Change>
void change_each(double* values, size_t n, const Change& change) {
  size_t i = 0;
  for (; i + double_lanes <= n; i += double_lanes) {
    change(load(values + i)).store_unaligned(values + i);
  }
  if (i == n) return;
  double rest[double_lanes] = {};
  for (size_t lane = 0; i + lane < n; ++lane) rest[lane] = values[i + lane];
  change(load(rest)).store_unaligned(rest);
  for (size_t lane = 0; i + lane < n; ++lane) values[i + lane] = rest[lane];
}

BOTRYS_KERNEL inline void roots(double* values, size_t n) {
  change_each(values, n, [](Doubles value) { return xsimd::sqrt(value); });
}

/// asin(s) / s as a series in s^2, to full precision for s up to 1/2.
struct ArcsineSeries {
  static constexpr size_t size = 24;
  double terms[size] = {};

  constexpr ArcsineSeries() {
    double central = 1;
    for (size_t i = 0; i < size; ++i) {
      terms[i] = central / (2.0 * i + 1);
      central *= (2.0 * i + 1) / (2.0 * i + 2);
    }
  }
};
inline constexpr ArcsineSeries arcsine_series;

/// Searches compare chords, so the arc must never fall as the chord grows. A library's arcsine does
/// not promise that; sums and products of positive terms do.
BOTRYS_KERNEL inline void arcs(double* values, size_t n, double radius) {
  constexpr double half_pi = 1.5707963267948966;
  change_each(values, n, [&](Doubles chord2) {
    // Rounding alone can leave the chord between antipodes this far short of 2.
    const Doubles sine2 = xsimd::select(chord2 > 4 - 16 * DBL_EPSILON, Doubles(1), chord2 * 0.25);
    const auto far = sine2 > 0.25;
    Doubles x = sine2;
    if (xsimd::any(far)) x = xsimd::select(far, (1 - xsimd::sqrt(sine2)) * 0.5, x);
    const Doubles x2 = x * x;
    const Doubles x4 = x2 * x2;
    Doubles parts[4];
    unrolled<4>([&](size_t i) {
      parts[i] = arcsine_series.terms[ArcsineSeries::size - 4 + i];
      unrolled<ArcsineSeries::size / 4 - 1>([&](size_t step) {
        parts[i] = parts[i] * x4 + arcsine_series.terms[ArcsineSeries::size - 8 - 4 * step + i];
      });
    });
    const Doubles angle =
        xsimd::sqrt(x) * ((parts[0] + parts[1] * x) + (parts[2] + parts[3] * x) * x2);
    const Doubles seam(half_pi / 3);
    const Doubles arc =
        2 * radius *
        xsimd::select(far, xsimd::max(half_pi - 2 * angle, seam), xsimd::min(angle, seam));
    return xsimd::select(chord2 == endless, chord2, arc);
  });
}

}  // namespace
}  // namespace botrys::simd
