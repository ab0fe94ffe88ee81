#include "validity/cluster_sums.hpp"

namespace botrys {
namespace {

/// A tile of this many distances stays in the first cache.
constexpr size_t tile_size = 2048;
constexpr size_t widest_tile = 256;

/// So many targets' coordinates, of `bytes` each, stay in the second cache.
size_t tile_width(size_t bytes) {
  return std::clamp<size_t>(std::bit_floor((size_t{256} << 10U) / bytes), 32, widest_tile);
}

}  // namespace

void ClusterSums::weigh(size_t first, size_t count, const Range& targets, double* weights) const {
  for (size_t place = first; place < first + count; ++place) {
    const bool inside = place >= targets.begin && place < targets.end;
    *weights++ = inside ? weight_of(partition_.weights, partition_.members.items[place]) : 0;
  }
}

void ClusterSums::add(Rows places, const Range& targets, double* sums, double* target_sums,
                      Scratch& scratch) const {
  const Geometry& geometry = points_.geometry();
  Index* rows = room(scratch.rows, places.count);
  double* query_weights = room(scratch.query_weights, places.count);
  for (size_t i = 0; i < places.count; ++i) {
    rows[i] = partition_.members.items[places[i]];
    query_weights[i] = weight_of(partition_.weights, rows[i]);
  }
  const auto queries = points_.queries(points_.pack({rows, places.count}, scratch.query_strips), 0,
                                       places.count, scratch.queries);
  double* tile = room(scratch.tile, tile_size);
  const size_t width = tile_width(points_.dims() * sizeof(double));
  for (size_t first = targets.begin; first < targets.end; first += width) {
    const size_t count = std::min(width, targets.end - first);
    const size_t stride = round_up(count, strip_rows);
    const double* strips = points_.pack({&partition_.members.items[first], count}, scratch.strips);
    alignas(64) double weights[widest_tile];
    alignas(64) double column_sums[widest_tile];
    weigh(first, stride, targets, weights);
    std::fill_n(column_sums, stride, 0);
    const size_t height = tile_size / stride / 8 * 8;
    for (size_t top = 0; top < places.count; top += height) {
      const size_t band = std::min(height, places.count - top);
      geometry.kernels().fast_tile(points_.tile(queries.subspan(top, band), strips, count), tile,
                                   stride);
      geometry.finish(tile, band * stride);
      simd::kernels().tile_sums(tile, band, stride / strip_rows, query_weights + top, weights,
                                sums + top, target_sums != nullptr ? column_sums : nullptr);
    }
    for (size_t i = 0; target_sums != nullptr && i < count; ++i)
      target_sums[first - targets.begin + i] += column_sums[i];
  }
}

void ClusterSums::prepare_bounds(Runner& runner) {
  // With fewer coordinates the square roots, which bounds need too, are most of the cost.
  constexpr size_t fewest_dims = 24;
  if (!points_.geometry().is_euclidean() || points_.dims() < fewest_dims) return;
  frame_ = Screen::frame_for(points_);
  codes_ = Screen(frame_).encode_strips(points_, Rows(partition_.members.items), runner);
}

void ClusterSums::add_lower_bounds(Rows places, const Range& targets, double* sums,
                                   Scratch& scratch) const {
  const Screen screen(frame_);
  const size_t words = screen.words();
  // A query's words are read faster side by side, which repays a copy only over many targets.
  const bool copies = targets.size() > 64;
  Word* codes = room(scratch.query_codes, places.count * words);
  if (copies) screen.copy_rows(codes_.data(), places, codes);
  constexpr size_t height = tile_size / widest_tile;
  double* tile = room(scratch.tile, tile_size);
  Word* scores = room(scratch.scores, tile_size);
  const size_t width = tile_width(words * sizeof(Word));
  for (size_t first = targets.begin / code_strip_rows * code_strip_rows; first < targets.end;
       first += width) {
    const size_t stride = round_up(std::min(width, targets.end - first), code_strip_rows);
    alignas(64) double weights[widest_tile];
    weigh(first, stride, targets, weights);
    for (size_t top = 0; top < places.count; top += height) {
      const size_t band = std::min(height, places.count - top);
      const Word* queries[height];
      for (size_t i = 0; i < band; ++i)
        queries[i] =
            copies ? codes + (top + i) * words : screen.strip_row(codes_.data(), places[top + i]);
      simd::kernels().screen.scores({queries, band, copies ? 1 : code_strip_rows,
                                     &codes_[first * words], stride / code_strip_rows, words},
                                    scores);
      for (size_t i = 0; i < band; ++i) {
        screen.lower_bounds(points_.geometry(), scores + i * stride, *queries[i], stride,
                            tile + i * stride);
      }
      simd::kernels().tile_sums(tile, band, stride / strip_rows, nullptr, weights, sums + top,
                                nullptr);
    }
  }
}

}  // namespace botrys
