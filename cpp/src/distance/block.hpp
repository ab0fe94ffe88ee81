// Rows made ready for tiles of distances.
#pragma once

#include "distance/points.hpp"

namespace botrys {

/// Whether rows are of the training data, or new ones that are measured against it.
enum class Side : std::uint8_t { training, queries };

struct Block {
  Buffer<Index> rows;
  Side side = Side::training;
  /// Their coordinates, if they have a fixed number.
  Buffer<double> strips;
  /// Whatever else their measure keeps.
  std::shared_ptr<void> prepared;
  /// Each row is the one after the last, so that given distances can be read in runs.
  bool is_run = false;

  [[nodiscard]] size_t size() const { return rows.size(); }
  [[nodiscard]] Range all() const { return {0, size()}; }
  [[nodiscard]] Rows part(const Range& places) const {
    if (!is_run) return {rows.data() + places.begin, places.size()};
    return Rows(Range{rows[0] + places.begin, rows[0] + places.end});
  }
};

/// Some rows of a block against some of another, which begin on a strip. The distance from the i-th
/// to the j-th goes to out[i * stride + j], and rows are written in whole strips.
struct BlockTile {
  const Block& a;
  Range a_part;
  const Block& b;
  Range b_part;
  double* out;
  size_t stride;

  /// The distances from the row at this place of `a`.
  [[nodiscard]] double* row(size_t place) const { return out + (place - a_part.begin) * stride; }

  /// For tiles that are not written by strips.
  void clear_spare_lanes() const {
    for (size_t place = a_part.begin; place < a_part.end; ++place)
      std::fill(row(place) + b_part.size(), row(place) + round_up(b_part.size(), strip_rows), 0);
  }

  /// Calls kernel(simd::Tile, out, stride) on the blocks' strips, for a few rows of `a` at a time.
  template <class Kernel>
  void by_strips(size_t dims, double p, const Kernel& kernel) const {
    constexpr size_t batch = 128;
    const double* queries[batch];
    for (size_t first = a_part.begin; first < a_part.end; first += batch) {
      const size_t count = std::min(batch, a_part.end - first);
      for (size_t i = 0; i < count; ++i) queries[i] = strip_row(a.strips.data(), first + i, dims);
      kernel({queries, count, b.strips.data() + b_part.begin * dims,
              ceil_div(b_part.size(), strip_rows), dims, p},
             row(first), stride);
    }
  }
};

}  // namespace botrys
