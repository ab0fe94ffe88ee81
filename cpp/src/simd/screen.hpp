// Kernels on 16-bit codes, whose distances bound the true ones.
#pragma once

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

BOTRYS_KERNEL inline void encode(const double* strips, size_t count, size_t dims,
                                 const double* origin, double scale, int32_t* out) {
  // Adding this rounds a value, and leaves it as an integer in the low bits.
  const Doubles rounder(0x1.8p52);
  const size_t words = 1 + (dims + 1) / 2;
  for (size_t first = 0; first < count; first += word_lanes) {
    const auto rows_from = [&](size_t row) {
      return strips + row / strip_rows * strip_rows * dims + row % strip_rows;
    };
    const double* rows[] = {rows_from(first),
                            rows_from(first + double_lanes < count ? first + double_lanes : first)};
    int32_t* codes =
        out + first / code_strip_rows * code_strip_rows * words + first % code_strip_rows;
    const auto centered = [&](size_t half, size_t j) {
      return load(rows[half] + j * strip_rows) - origin[j];
    };

    // Few rows are outside the ball, so codes are written before their lengths are known.
    Doubles factors[] = {scale, scale};
    Doubles squares[2][2];
    const auto write = [&] {
      unrolled<4>([&](size_t i) { squares[i / 2][i % 2] = 0; });
      const auto code = [&](size_t j, size_t parity) {
        Longs halves[2];
        unrolled<2>([&](size_t half) {
          const Doubles offset = centered(half, j);
          squares[half][parity] = xsimd::fma(offset, offset, squares[half][parity]);
          halves[half] = xsimd::bitwise_cast<uint64_t>(xsimd::fma(offset, factors[half], rounder));
        });
        return low_halves(halves[0], halves[1]);
      };
      Sums length2 = as_sums(Ints(1));
      const auto put = [&](size_t j, Ints word) {
        word.store_unaligned(codes + (1 + j / 2) * code_strip_rows);
        length2 = add_products(length2, word, word);
      };
      size_t j = 0;
      for (; j + 1 < dims; j += 2) put(j, (code(j, 0) & Ints(0xFFFF)) | (code(j + 1, 1) << 16));
      if (j < dims) put(j, code(j, 0) & Ints(0xFFFF));
      (-(as_ints(length2) >> 1)).store_unaligned(codes);
    };
    write();
    bool any_outside = false;
    unrolled<2>([&](size_t half) {
      const Doubles length2 = squares[half][0] + squares[half][1];
      const auto outside = length2 > code_radius / scale * (code_radius / scale);
      if (xsimd::none(outside)) return;
      factors[half] = xsimd::select(outside, code_radius / xsimd::sqrt(length2), factors[half]);
      any_outside = true;
    });
    if (any_outside) write();
  }
}

/// Calls sink(query, first row, scores, n_vectors) for blocks of the tile that fit in registers.
/// Rows meet every query, in order, between begin(first row, n_vectors) and end(the same).
template <class Sink, class Begin = Nothing, class End = Nothing>
void for_each_code_block(const CodeTile& tile, const Sink& sink, const Begin& begin = {},
                         const End& end = {}) {
  const size_t words = tile.words;
  const size_t query_stride = tile.query_stride;
  const size_t n_queries = tile.n_queries;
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
    unrolled<height>([&](size_t q) {
      Ints scores[width];
      unrolled<width>([&](size_t v) { scores[v] = as_ints(sums[q * width + v]); });
      sink(query + q, strip * code_strip_rows, scores, width);
    });
  };
  size_t strip = 0;
  const auto sweep = [&](auto height, auto width) {
    constexpr size_t step = width / code_strip_vectors;
    for (; strip + step <= tile.n_strips; strip += step) {
      begin(strip * code_strip_rows, width);
      size_t query = 0;
      for (; query + height <= n_queries; query += height) block(height, width, query, strip);
      if constexpr (height > 4) {
        for (; query + 4 <= n_queries; query += 4) block(Constant<4>{}, width, query, strip);
      }
      if constexpr (height > 2) {
        for (; query + 2 <= n_queries; query += 2) block(Constant<2>{}, width, query, strip);
      }
      if (query < n_queries) block(Constant<1>{}, width, query, strip);
      end(strip * code_strip_rows, width);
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

BOTRYS_KERNEL inline void scores(const CodeTile& tile, int32_t* out) {
  const size_t stride = tile.n_strips * code_strip_rows;
  for_each_code_block(tile, [=](size_t query, size_t row, const Ints* scores, auto width) {
    unrolled<width>(
        [&](size_t v) { scores[v].store_unaligned(out + query * stride + row + v * word_lanes); });
  });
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

BOTRYS_KERNEL inline void nearest_code(const CodeTile& tile, const int32_t* tags,
                                       int32_t surface_word, float error, int32_t* out) {
  Ints bests[4];
  Ints seconds[4];
  Ints winners[4];
  const auto begin = [&](size_t /*row*/, auto width) {
    unrolled<width>([&](size_t v) {
      bests[v] = seconds[v] = INT32_MIN + 1;
      winners[v] = -1;
    });
  };
  const auto meet = [&](size_t query, size_t /*row*/, const Ints* scores, auto width) {
    const Ints first_word(*tile.queries[query]);
    const Ints tag(tags[query]);
    unrolled<width>([&](size_t v) {
      const Ints total = scores[v] + first_word;
      winners[v] = xsimd::select(total > bests[v], tag, winners[v]);
      seconds[v] = xsimd::max(seconds[v], xsimd::min(bests[v], total));
      bests[v] = xsimd::max(bests[v], total);
    });
  };
  const auto end = [&](size_t first, auto width) {
    unrolled<width>([&](size_t v) {
      const size_t row = first + v * word_lanes;
      const Floats reach = code_distance(bests[v], 0, 0) + 2 * error;
      const auto clear =
          xsimd::batch_bool_cast<int32_t>(xsimd::to_float(-seconds[v] - 1) * 2 > reach * reach);
      const Ints first_word =
          load(tile.strips + row / code_strip_rows * code_strip_rows * tile.words +
               row % code_strip_rows);
      xsimd::select(clear & (first_word > surface_word), winners[v], Ints(-1))
          .store_unaligned(out + row);
    });
  };
  for_each_code_block(tile, meet, begin, end);
}

BOTRYS_KERNEL inline void gains(const CodeTile& tile, const float* limits, const float* weights,
                                double* gains, std::uint16_t* masks) {
  Floats sums[16];
  const size_t n_strips = tile.n_strips;
  for (size_t query = 0; query < tile.n_queries; ++query) sums[query] = 0;
  for_each_code_block(tile, [&](size_t query, size_t first, const Ints* scores, auto width) {
    const Ints first_word(*tile.queries[query]);
    Floats sum = sums[query];
    unrolled<width / code_strip_vectors>([&](size_t strip) {
      const uint64_t mask = joined_masks<code_strip_rows, word_lanes>([&](size_t lane) {
        const size_t place = strip * code_strip_rows + lane;
        const Floats gain = xsimd::max(Floats::load_unaligned(limits + first + place) +
                                           xsimd::to_float(scores[place / word_lanes] + first_word),
                                       Floats(0));
        sum += weights != nullptr ? gain * Floats::load_unaligned(weights + first + place) : gain;
        return gain > 0;
      });
      masks[query * n_strips + first / code_strip_rows + strip] = static_cast<std::uint16_t>(mask);
    });
    sums[query] = sum;
  });
  for (size_t query = 0; query < tile.n_queries; ++query)
    gains[query] = xsimd::reduce_add(sums[query]);
}

inline constexpr ScreenKernels screen_kernels{encode,       scores,       at_least, best_two,
                                              lower_bounds, nearest_code, gains};

}  // namespace
}  // namespace botrys::simd
