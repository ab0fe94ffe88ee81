#include "distance/sums.hpp"

namespace botrys {

Buffer<double> distance_sums(const Distances& distances, const Block& rows, const Block& others,
                             Weights weights, Runner& runner) {
  constexpr size_t band = 16;
  constexpr size_t width = 128;
  struct Scratch {
    alignas(64) double tile[band * width];
  };
  Buffer<double> sums(round_up(rows.size(), strip_rows), 0);
  double ones[band];
  std::ranges::fill(ones, 1);
  PerWorker<Scratch> scratch(runner);
  // A long task would keep a cancellation waiting.
  const size_t grain = others.size() * distances.cost() > 4'000'000 ? 4 * strip_rows : width;
  runner.ranges(rows.size(), grain, [&](const Range& part) {
    double* tile = scratch[part.worker].tile;
    const size_t stride = round_up(part.size(), strip_rows);
    for (size_t top = 0; top < others.size(); top += band) {
      const Range some{top, std::min(others.size(), top + band)};
      distances.tile(others, some, rows, part, tile, stride);
      distances.finish(tile, some.size() * stride);
      simd::kernels().merges.fold_rows(tile, some.size(), stride, stride,
                                       weights.empty() ? ones : &weights[top], &sums[part.begin]);
    }
  });
  sums.resize(rows.size());
  return sums;
}

}  // namespace botrys
