// Powers with the same bits under every instruction set. xsimd's fuse multiplies and adds where the
// processor can.
#pragma once

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

inline constexpr double ln2 = 0.693147180559945309417;  // NOLINT(modernize-use-std-numbers)

/// The sum of coefficient(i) * x^i for i below `terms`, which is even.
template <size_t terms, class Coefficient>
Doubles polynomial(Doubles x, const Coefficient& coefficient) {
  const Doubles x2 = x * x;
  Doubles sum = coefficient(terms - 2) + coefficient(terms - 1) * x;
  unrolled<terms / 2 - 1>([&](size_t step) {
    const size_t i = terms - 4 - 2 * step;
    sum = sum * x2 + (coefficient(i) + coefficient(i + 1) * x);
  });
  return sum;
}

/// For positive x below 2^900. With x = 2^e m and m near 1, ln m = 2 artanh((m - 1) / (m + 1)).
inline Doubles binary_log(Doubles x) {
  constexpr uint64_t root_of_half = 0x3FE6A09E667F3BCD;
  constexpr uint64_t one = 0x3FF0000000000000;
  // The factor makes a subnormal number normal.
  const Longs bits = xsimd::bitwise_cast<uint64_t>(x * 0x1p60) + Longs(one - root_of_half);
  const Doubles e =
      xsimd::bitwise_cast<double>((bits >> 52) | Longs(0x4330000000000000)) - (0x1p52 + 1023 + 60);
  const Doubles m =
      xsimd::bitwise_cast<double>((bits & Longs(0xFFFFFFFFFFFFF)) + Longs(root_of_half));
  const Doubles s = (m - 1) / (m + 1);
  return e + s * polynomial<10>(s * s, [](size_t i) { return 2 / ln2 / (2.0 * i + 1); });
}

struct Exp2Series {
  double terms[14] = {1};

  constexpr Exp2Series() {
    for (int i = 1; i < 14; ++i) terms[i] = terms[i - 1] * ln2 / i;
  }
};
inline constexpr Exp2Series exp2_series;

/// For y below 1023. A result that would be subnormal is the least normal number.
inline Doubles binary_exp(Doubles y) {
  // Adding this rounds a value, and leaves it as an integer in the low bits.
  const Doubles rounder(0x1.8p52);
  y = xsimd::max(y, Doubles(-1022));
  const Doubles whole = y + rounder;
  const Longs scale = (xsimd::bitwise_cast<uint64_t>(whole) + Longs(1023)) << 52;
  return xsimd::bitwise_cast<double>(scale) *
         polynomial<14>(y - (whole - rounder), [](size_t i) { return exp2_series.terms[i]; });
}

[[gnu::noinline]] BOTRYS_KERNEL inline void raise_by_logarithm(Doubles* values, size_t n,
                                                               double p) {
  for (size_t i = 0; i < n; ++i) {
    values[i] = xsimd::select(values[i] > 0, binary_exp(p * binary_log(values[i])), Doubles(0));
  }
}

/// Raises values, which are not negative, to the power p. Whole and half powers need no logarithm.
template <size_t n>
void power(Doubles (&values)[n], double p) {
  const auto halves = static_cast<unsigned>(p < 32 ? 2 * p : 0);
  if (halves != 2 * p) {
    Doubles spilled[n];
    unrolled<n>([&](size_t i) { spilled[i] = values[i]; });
    raise_by_logarithm(spilled, n, p);
    return unrolled<n>([&](size_t i) { values[i] = spilled[i]; });
  }
  Doubles base[n];
  unrolled<n>([&](size_t i) { base[i] = values[i]; });
  if (halves % 2 == 1) unrolled<n>([&](size_t i) { values[i] = xsimd::sqrt(values[i]); });
  for (unsigned reached = 2 - halves % 2; reached < halves; reached += 2) {
    unrolled<n>([&](size_t i) { values[i] *= base[i]; });
  }
}

}  // namespace
}  // namespace botrys::simd
