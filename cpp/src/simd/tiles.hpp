// Sweeping a tile. A lane is a pair of points, so each sum runs in coordinate order.
#pragma once

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

/// For blocks of the tile that fit in registers, calls fold(row, query, totals), where row(j, i) is
/// coordinate j of the rows of totals[i] and query(j, i) points to the query's. Then calls
/// sink(query, first row, vectors, n_vectors). Rows meet every query, in order, between
/// begin(first row, n_vectors) and end(the same).
template <size_t most_queries, class Fold, class Sink, class Begin = Nothing, class End = Nothing>
void sweep_tile(const Tile& tile, const Fold& fold, const Sink& sink, const Begin& begin = {},
                const End& end = {}) {
  const size_t dims = tile.dims;
  const size_t n_queries = tile.n_queries;
  const auto block = [&](auto height, auto width, size_t query, size_t strip) {
    const double* rows = tile.strips + strip * strip_rows * dims;
    const double* queries[height];
    unrolled<height>([&](size_t q) { queries[q] = tile.queries[query + q]; });
    Doubles totals[height * width];
    fold([&](size_t j,
             size_t i) { return load(rows + vector_offset(i % width, dims) + j * strip_rows); },
         [&](size_t j, size_t i) { return queries[i / width] + j * strip_rows; }, totals);
    unrolled<height>(
        [&](size_t q) { sink(query + q, strip * strip_rows, totals + q * width, width); });
  };
  size_t strip = 0;
  const auto sweep = [&](auto height, auto width) {
    for (; strip + width / strip_vectors <= tile.n_strips; strip += width / strip_vectors) {
      begin(strip * strip_rows, width);
      size_t query = 0;
      for (; query + height <= n_queries; query += height) block(height, width, query, strip);
      if constexpr (height > 1) {
        for (; query < n_queries; ++query) block(Constant<1>{}, width, query, strip);
      }
      end(strip * strip_rows, width);
    }
  };
  sweep(Constant<most_queries>{}, Constant<4>{});
  if constexpr (strip_vectors < 4) sweep(Constant<4>{}, Constant<strip_vectors>{});
}

inline auto storing(double* out, size_t stride) {
  return [=](size_t query, size_t row, const Doubles* values, auto width) {
    unrolled<width>([&](size_t v) {
      values[v].store_unaligned(out + query * stride + row + v * double_lanes);
    });
  };
}

}  // namespace
}  // namespace botrys::simd
