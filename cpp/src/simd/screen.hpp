// Kernels on 16-bit codes, whose distances bound the true ones.
#pragma once

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

BOTRYS_KERNEL inline void encode(const double* strips, size_t count, size_t dims,
                                 const double* origin, double scale, int32_t* out,
                                 size_t row_stride, size_t word_stride) {
  // Adding this rounds a value, and leaves it as an integer in the low bits.
  const Doubles rounder(0x1.8p52);
  const size_t words = 1 + (dims + 1) / 2;
  for (size_t first = 0; first < count; first += double_lanes) {
    const double* rows = strips + first / strip_rows * strip_rows * dims + first % strip_rows;
    int32_t* codes = out + first / code_strip_rows * code_strip_rows * words +
                     first % code_strip_rows * row_stride;
    const auto centered = [&](size_t j) { return load(rows + j * strip_rows) - origin[j]; };
    const auto put = [&](size_t word, Longs values) {
      uint64_t lanes[double_lanes];
      values.store_unaligned(lanes);
      unrolled<double_lanes>([&](size_t i) {
        codes[i * row_stride + word * word_stride] = static_cast<int32_t>(lanes[i]);
      });
    };

    Doubles squares[2] = {0, 0};
    for (size_t j = 0; j < dims; j += 2) {
      squares[0] += centered(j) * centered(j);
      if (j + 1 < dims) squares[1] += centered(j + 1) * centered(j + 1);
    }
    Doubles factor(scale);
    const Doubles length2 = squares[0] + squares[1];
    const auto outside = length2 > code_radius / scale * (code_radius / scale);
    if (xsimd::any(outside)) {
      factor = xsimd::select(outside, code_radius / xsimd::sqrt(length2), factor);
    }

    squares[0] = squares[1] = 0;
    const auto code = [&](size_t j) {
      const Doubles shifted = centered(j) * factor + rounder;
      const Doubles rounded = shifted - rounder;
      squares[j % 2] = xsimd::fma(rounded, rounded, squares[j % 2]);
      return xsimd::bitwise_cast<uint64_t>(shifted);
    };
    for (size_t j = 0; j < dims; j += 2) {
      const Longs even = code(j) & Longs(0xFFFF);
      put(1 + j / 2, j + 1 < dims ? even | (code(j + 1) << 16) : even);
    }
    put(0, xsimd::bitwise_cast<uint64_t>(rounder - ((squares[0] + squares[1]) * 0.5 + 0.25)));
  }
}

BOTRYS_KERNEL inline void scores(const CodeTile& tile, int32_t* out) {
  const size_t words = tile.words;
  const size_t query_stride = tile.query_stride;
  const size_t n_queries = tile.n_queries;
  const size_t out_stride = tile.n_strips * code_strip_rows;
  const auto block = [&](auto height, auto width, size_t query, size_t strip) {
    const auto rows = [&](size_t v, size_t word) {
      return load(tile.strips +
                  ((strip + v / code_strip_vectors) * words + word) * code_strip_rows +
                  v % code_strip_vectors * word_lanes);
    };
    const int32_t* queries[height];
    unrolled<height>([&](size_t q) { queries[q] = tile.queries[query + q]; });
    Sums sums[height * width];
    unrolled<height * width>([&](size_t i) { sums[i] = as_sums(rows(i % width, 0)); });
    size_t word = 1;
    do {
      Ints pairs[width];
      unrolled<width>([&](size_t v) { pairs[v] = rows(v, word); });
      unrolled<height>([&](size_t q) {
        const Ints pair(queries[q][word * query_stride]);
        unrolled<width>([&](size_t v) {
          sums[q * width + v] = add_products(sums[q * width + v], pairs[v], pair);
        });
      });
    } while (++word < words);
    int32_t* corner = out + query * out_stride + strip * code_strip_rows;
    unrolled<height * width>([&](size_t i) {
      as_ints(sums[i]).store_unaligned(corner + i / width * out_stride + i % width * word_lanes);
    });
  };
  size_t strip = 0;
  const auto sweep = [&](auto height, auto width) {
    constexpr size_t step = width / code_strip_vectors;
    for (; strip + step <= tile.n_strips; strip += step) {
      size_t query = 0;
      for (; query + height <= n_queries; query += height) block(height, width, query, strip);
      if constexpr (height > 4) {
        for (; query + 4 <= n_queries; query += 4) block(Constant<4>{}, width, query, strip);
      }
      for (; query < n_queries; ++query) block(Constant<1>{}, width, query, strip);
    }
  };
  if constexpr (code_strip_vectors == 1) {
    sweep(Constant<4>{}, Constant<4>{});
    sweep(Constant<8>{}, Constant<2>{});
    sweep(Constant<8>{}, Constant<1>{});
  } else {
    sweep(Constant<registers / 2 / code_strip_vectors>{}, Constant<code_strip_vectors>{});
  }
}

BOTRYS_KERNEL inline void at_least(const int32_t* scores, size_t n_queries, size_t n_strips,
                                   const int32_t* thresholds, uint64_t* masks) {
  for (size_t query = 0; query < n_queries; ++query) {
    const Ints threshold(thresholds[query]);
    uint64_t mask = 0;
    for (size_t strip = 0; strip < n_strips; ++strip, scores += code_strip_rows) {
      mask |= joined_masks<code_strip_rows, word_lanes>(
                  [&](size_t lane) { return load(scores + lane) >= threshold; })
              << (strip * code_strip_rows);
    }
    masks[query] = mask;
  }
}

/// The distance between two codes, with `shift` added to half its square.
inline Floats code_distance(Ints score, Ints first_word, int32_t shift) {
  return xsimd::sqrt(2 * xsimd::to_float(xsimd::max(-(score + first_word) + shift, Ints(0))));
}

struct TopTwo {
  Ints best;
  Ints second;
};

/// Merges the lanes of query(first), query(first + step), ... so that each query keeps `step`
/// lanes, interleaved. At step 1, lane q holds the top two of query q.
template <size_t step, class Query>
TopTwo top_two(size_t first, const Query& query) {
  if constexpr (step == word_lanes) {
    return query(first);
  } else {
    const TopTwo a = top_two<2 * step>(first, query);
    const TopTwo b = top_two<2 * step>(first + step, query);
    const Ints low = interleave<0>(a.best, b.best);
    const Ints high = interleave<1>(a.best, b.best);
    const Ints seconds =
        xsimd::max(interleave<0>(a.second, b.second), interleave<1>(a.second, b.second));
    return {xsimd::max(low, high), xsimd::max(seconds, xsimd::min(low, high))};
  }
}

/// A score's low bits are given up to hold its lane.
BOTRYS_KERNEL inline void best_two(const int32_t* scores, const int32_t* first_words,
                                   size_t n_queries, size_t n_strips, float error,
                                   const BestTwo& out) {
  const size_t width = n_strips * code_strip_rows;
  int32_t low_bits = code_strip_rows - 1;
  while (static_cast<size_t>(low_bits) + 1 < width) low_bits = 2 * low_bits + 1;
  const auto run = [&](auto vectors) {
    const auto query = [&](size_t q) {
      const auto tagged = [&](size_t lane) {
        return (load(scores + q * width + lane) & Ints(~low_bits)) |
               (lane_numbers<Ints>() + static_cast<int32_t>(lane));
      };
      TopTwo top{tagged(0), Ints(absent_code)};
      for (size_t v = 1; v < vectors; ++v) {
        const Ints score = tagged(v * word_lanes);
        top = {xsimd::max(top.best, score), xsimd::max(top.second, xsimd::min(top.best, score))};
      }
      return top;
    };
    for (size_t first = 0; first < n_queries; first += word_lanes) {
      const TopTwo top = top_two<1>(first, query);
      const Ints first_word = load(first_words + first);
      (top.best & Ints(low_bits)).store_unaligned(out.lane + first);
      (code_distance(top.best, first_word, -low_bits - 1) - error)
          .store_unaligned(out.best_low + first);
      (code_distance(top.best, first_word, low_bits) + error)
          .store_unaligned(out.best_high + first);
      (code_distance(top.second, first_word, -low_bits - 1) - error)
          .store_unaligned(out.second_low + first);
    }
  };
  if (n_strips == 1) return run(Constant<code_strip_vectors>{});
  if (n_strips == 2) return run(Constant<2 * code_strip_vectors>{});
  if (n_strips == 4) return run(Constant<4 * code_strip_vectors>{});
  run(n_strips * code_strip_vectors);
}

BOTRYS_KERNEL inline void lower_bounds(const int32_t* scores, int32_t first_word, size_t n,
                                       float error, double factor, bool squared, double* out) {
  for (size_t i = 0; i < n; i += word_lanes) {
    float bounds[word_lanes];
    xsimd::max(code_distance(load(scores + i), Ints(first_word), -1) - error, Floats(0))
        .store_unaligned(bounds);
    unrolled<2>([&](size_t half) {
      const Doubles bound = load(bounds + half * double_lanes);
      (factor * (squared ? bound * bound : bound)).store_unaligned(out + i + half * double_lanes);
    });
  }
}

BOTRYS_KERNEL inline void gains(const int32_t* scores, const int32_t* first_words,
                                const float* limits, const float* weights, size_t n_queries,
                                float* gains, std::uint16_t* masks) {
  Floats sums[code_strip_vectors];
  unrolled<code_strip_vectors>(
      [&](size_t v) { sums[v] = Floats::load_unaligned(gains + v * word_lanes); });
  for (size_t q = 0; q < n_queries; ++q, scores += code_strip_rows) {
    masks[q] =
        static_cast<std::uint16_t>(joined_masks<code_strip_rows, word_lanes>([&](size_t lane) {
          const Floats gain = limits[q] + xsimd::to_float(load(scores + lane) + first_words[q]);
          sums[lane / word_lanes] += xsimd::max(gain, Floats(0)) * weights[q];
          return gain > 0;
        }));
  }
  unrolled<code_strip_vectors>([&](size_t v) { sums[v].store_unaligned(gains + v * word_lanes); });
}

inline constexpr ScreenKernels screen_kernels{encode,   scores,       at_least,
                                              best_two, lower_bounds, gains};

}  // namespace
}  // namespace botrys::simd
