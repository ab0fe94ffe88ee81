// Kernels of the methods in which a row belongs to every cluster in part.
#pragma once

#include "simd/power.hpp"
#include "simd/transforms.hpp"

namespace botrys::simd {
namespace {

/// A tile of 4 x this many vectors of sums stays in registers.
inline constexpr size_t tile_vectors = registers / 8;

BOTRYS_KERNEL inline void whitened_squares(const Panel& given, const Whitener& whitener,
                                           double* scratch, double* out) {
  constexpr size_t rows = tile_vectors * double_lanes;
  const Panel panel = given;
  const size_t dims = panel.dims;
  const double* mean = whitener.mean;
  const double* entries = whitener.factor;
  const Order order = whitener.order;
  double* products = whitener.products;
  const size_t width = (dims + 3) / 4 * 4;
  for (size_t first = 0; first < panel.rows; first += rows) {
    Doubles totals[tile_vectors] = {};
    const auto offsets = [&](const auto& take) {
      for (size_t j = 0; j < dims; ++j) {
        unrolled<tile_vectors>([&](size_t v) {
          take(j, v, load(panel.values + j * panel.stride + first + v * double_lanes) - mean[j]);
        });
      }
    };
    const auto add_square = [&](size_t v, Doubles value) {
      totals[v] = xsimd::fma(value, value, totals[v]);
    };
    if (order == Order::first) {
      offsets([&](size_t /*j*/, size_t v, Doubles offset) { add_square(v, offset); });
    } else if (order == Order::diagonal) {
      offsets([&](size_t j, size_t v, Doubles offset) { add_square(v, offset * entries[j]); });
    } else {
      offsets([&](size_t j, size_t v, Doubles offset) {
        offset.store_unaligned(scratch + j * rows + v * double_lanes);
      });
    }
    for (size_t column = 0; order == Order::full && column < width; column += 4) {
      Doubles sums[4 * tile_vectors] = {};
      for (size_t j = 0; j < lesser(dims, column + 4); ++j) {
        unrolled<4 * tile_vectors>([&](size_t i) {
          sums[i] = xsimd::fma(load(scratch + j * rows + i % tile_vectors * double_lanes),
                               Doubles(entries[j * width + column + i / tile_vectors]), sums[i]);
        });
      }
      unrolled<4 * tile_vectors>([&](size_t i) { add_square(i % tile_vectors, sums[i]); });
      if (products == nullptr) continue;
      unrolled<4 * tile_vectors>([&](size_t i) {
        sums[i].store_unaligned(products + (column + i / tile_vectors) * panel.stride + first +
                                i % tile_vectors * double_lanes);
      });
    }
    unrolled<tile_vectors>(
        [&](size_t v) { totals[v].store_unaligned(out + first + v * double_lanes); });
  }
}

/// Writes the sum of each vector's lanes.
template <size_t count>
void add_lanes(const Doubles (&vectors)[count], double (&sums)[count]) {
  unrolled<count / double_lanes>([&](size_t group) {
    xsimd::haddp(vectors + group * double_lanes).store_unaligned(sums + group * double_lanes);
  });
}

/// Adds the lower triangle of the weighted products of `width` rows of `count` values, and some
/// more.
inline void add_outer_products(const double* offsets, size_t stride, size_t width,
                               const double* weights, size_t count, double* products) {
  for (size_t top = 0; top < width; top += 4) {
    for (size_t left = 0; left < top + 4; left += tile_vectors) {
      Doubles sums[4 * tile_vectors] = {};
      for (size_t r = 0; r < count; r += double_lanes) {
        unrolled<tile_vectors>([&](size_t b) {
          const Doubles weighted = load(offsets + (left + b) * stride + r) * load(weights + r);
          unrolled<4>([&](size_t a) {
            sums[a * tile_vectors + b] = xsimd::fma(load(offsets + (top + a) * stride + r),
                                                    weighted, sums[a * tile_vectors + b]);
          });
        });
      }
      double totals[4 * tile_vectors];
      add_lanes(sums, totals);
      unrolled<4 * tile_vectors>([&](size_t i) {
        products[(top + i / tile_vectors) * width + left + i % tile_vectors] += totals[i];
      });
    }
  }
}

BOTRYS_KERNEL inline void add_moments(const Panel& panel, const double* origin,
                                      const double* shares, const double* weights, Order order,
                                      double* scratch, double* sums) {
  const size_t dims = panel.dims;
  const size_t stride = panel.stride;
  const size_t width = (dims + 3) / 4 * 4;
  // Only the vectors that have some weight are read.
  double* kept = scratch + width * stride;
  int32_t places[most_panel_rows / double_lanes + 1];
  size_t count = 0;
  Doubles total(0);
  for (size_t r = 0; r < panel.rows; r += double_lanes) {
    const Doubles weight = load(shares + r) * load(weights + r);
    weight.store_unaligned(kept + count);
    places[count / double_lanes] = static_cast<int32_t>(r);
    count += xsimd::any(weight != 0) ? double_lanes : 0;
    total += weight;
  }
  if (count == 0) return;
  sums[0] += xsimd::reduce_add(total);

  const auto sweep = [&](const auto& more) {
    for (size_t first = 0; first < width; first += 4) {
      Doubles parts[8] = {};
      for (size_t r = 0; r < count; r += double_lanes) {
        const double* values = panel.values + places[r / double_lanes];
        unrolled<4>([&](size_t i) {
          const size_t j = lesser(first + i, dims - 1);
          const Doubles offset = load(values + j * stride) - origin[j];
          parts[i] = xsimd::fma(offset, load(kept + r), parts[i]);
          more(offset, load(kept + r), parts[4 + i], scratch + (first + i) * stride + r);
        });
      }
      double totals[8];
      add_lanes(parts, totals);
      unrolled<4>([&](size_t i) { sums[1 + first + i] += totals[i]; });
      if (order == Order::diagonal)
        unrolled<4>([&](size_t i) { sums[1 + width + first + i] += totals[4 + i]; });
    }
  };
  if (order == Order::first) return sweep([](Doubles, Doubles, Doubles&, double*) {});
  if (order == Order::diagonal) {
    return sweep([](Doubles offset, Doubles weight, Doubles& squares, double*) {
      squares = xsimd::fma(offset * weight, offset, squares);
    });
  }
  sweep([](Doubles offset, Doubles, Doubles&, double* out) { offset.store_unaligned(out); });
  add_outer_products(scratch, stride, width, kept, count, sums + 1 + width);
}

BOTRYS_KERNEL inline void posteriors(const Shares& given, const double* offsets, double least_log2,
                                     double* entropies) {
  const Shares shares = given;
  for (size_t r = 0; r < shares.rows; r += double_lanes) {
    double* values = shares.values + r;
    const auto logarithm = [&](size_t c) {
      return offsets[c] - 0.5 * xsimd::min(load(values + c * shares.stride), Doubles(1e300));
    };
    Doubles highest = logarithm(0);
    Doubles label(0);
    for (size_t c = 1; c < shares.k; ++c) {
      label = xsimd::select(logarithm(c) > highest, Doubles(static_cast<int32_t>(c)), label);
      highest = xsimd::max(highest, logarithm(c));
    }
    Doubles sum(0);
    Doubles weighted_logs(0);
    for (size_t c = 0; c < shares.k; ++c) {
      const Doubles log2 = xsimd::max((logarithm(c) - highest) * (1 / ln2), Doubles(least_log2));
      Doubles term(0);
      if (xsimd::any(log2 > least_log2))
        term = xsimd::select(log2 > least_log2, binary_exp(log2), term);
      term.store_unaligned(values + c * shares.stride);
      sum += term;
      weighted_logs += term * log2;
    }
    const Doubles scale = 1 / sum;
    const Doubles log2_sum = binary_log(sum);
    for (size_t c = 0; c < shares.k; ++c)
      (load(values + c * shares.stride) * scale).store_unaligned(values + c * shares.stride);
    label.store_unaligned(shares.labels + r);
    (highest + log2_sum * ln2).store_unaligned(shares.scores + r);
    ((log2_sum - weighted_logs * scale) * ln2).store_unaligned(entropies + r);
  }
}

BOTRYS_KERNEL inline void fuzzy_shares(const Shares& given, double m, bool raised) {
  const Shares shares = given;
  for (size_t r = 0; r < shares.rows; r += double_lanes) {
    double* values = shares.values + r;
    const auto at = [&](size_t c) { return values + c * shares.stride; };
    Doubles least = load(values);
    Doubles label(0);
    for (size_t c = 1; c < shares.k; ++c) {
      label = xsimd::select(load(at(c)) < least, Doubles(static_cast<int32_t>(c)), label);
      least = xsimd::min(least, load(at(c)));
    }
    // With t = ratio^(1 / (m - 1)), a membership is t / sum, and its m-th power t ratio / sum^m.
    Doubles sum(0);
    for (size_t c = 0; c < shares.k; ++c) {
      const Doubles ratio = xsimd::select(load(at(c)) == least, Doubles(1), least / load(at(c)));
      Doubles term[1] = {ratio};
      if (m != 2) power(term, 1 / (m - 1));
      sum += term[0];
      (raised ? term[0] * ratio : term[0]).store_unaligned(at(c));
    }
    Doubles shrink[1] = {1 / sum};
    power(shrink, m);
    const Doubles scale = raised ? shrink[0] : 1 / sum;
    for (size_t c = 0; c < shares.k; ++c) (load(at(c)) * scale).store_unaligned(at(c));
    label.store_unaligned(shares.labels + r);
    (least * sum * shrink[0]).store_unaligned(shares.scores + r);
  }
}

BOTRYS_KERNEL inline void decay(double* values, size_t n, double rate) {
  change_each(values, n, [factor = -rate / ln2](Doubles value) {
    const Doubles log2 = value * factor;
    return xsimd::select(log2 > -500, binary_exp(log2), Doubles(0));
  });
}

}  // namespace
}  // namespace botrys::simd
