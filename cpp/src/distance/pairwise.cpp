#include "distance/pairwise.hpp"

#include <utility>

namespace botrys {
namespace {

struct Scratch {
  Block rows;
  Block columns;
  /// Where the loaded columns begin.
  size_t left = std::numeric_limits<size_t>::max();
  Buffer<double> tile;
};

/// Rows of a task that are computed and written at once.
constexpr size_t band = 32;

/// The height and width of a task: large enough to hide the loading of its rows, but a small matrix
/// of dear distances still has to be shared between threads.
std::pair<size_t, size_t> task_shape(const Distances& distances, size_t n, size_t m) {
  if (distances.chunk() > 0) return {4 * band, distances.chunk()};
  const size_t cost = distances.cost();
  if (distances.measure() != nullptr && cost > 256) return {band, 2 * band};
  size_t side = 256;
  while (side > band && std::max(n, m) < 4 * side && side * std::min({side, n, m}) * cost > 32'000)
    side /= 2;
  return {side, distances.measure() != nullptr ? std::max(side, 2 * band) : side};
}

/// `x` are rows of `x_side`, and `y` training rows. If both are training rows, they are the same.
template <class T>
void fill(const Distances& distances, Side x_side, Rows x, Rows y, std::span<T> out,
          Runner& runner) {
  const size_t m = y.count;
  // Copying a distance to its mirror image costs more than computing a short one again.
  constexpr size_t mirroring_dims = 12;
  const Points* points = distances.points();
  const bool mirror = x_side == Side::training &&
                      (points != nullptr ? points->geometry().cost(points->dims()) >= mirroring_dims
                                         : distances.cost() > 3);
  const auto shape = task_shape(distances, x.count, m);
  const size_t down = ceil_div(x.count, shape.first);
  const size_t across = ceil_div(m, shape.second);
  // Where columns are dear to load, a thread's tasks go down them.
  const bool downwards = distances.chunk() > 0;

  runner.stage("distances");
  PerWorker<Scratch> scratches(runner);
  runner.each(down * across, [&](size_t task, size_t worker) {
    const size_t top = (downwards ? task % down : task / across) * shape.first;
    const size_t left = (downwards ? task / down : task % across) * shape.second;
    const size_t bottom =
        std::min({x.count, top + shape.first, mirror ? left + shape.second : x.count});
    if (top >= bottom) return;
    Scratch& scratch = scratches[worker];
    if (std::exchange(scratch.left, left) != left)
      distances.load(y.part(left, shape.second), scratch.columns);
    for (size_t first = top; first < bottom; first += band) {
      distances.load(x.part(first, band), scratch.rows, x_side);
      const size_t height = scratch.rows.size();
      const size_t start = mirror ? std::max(left, first) : left;
      const Range part{start - left, scratch.columns.size()};
      const size_t stride = round_up(part.size(), strip_rows);
      double* tile = room(scratch.tile, band * stride);
      distances.tile(scratch.rows, scratch.rows.all(), scratch.columns, part, tile, stride);
      distances.finish(tile, height * stride);
      for (size_t i = 0; i < height; ++i) {
        std::transform(tile + i * stride, tile + i * stride + part.size(),
                       &out[(first + i) * m + start], [](double d) { return static_cast<T>(d); });
      }
      for (size_t j = start > first ? 0 : band; mirror && j < part.size(); ++j) {
        T* image = &out[(start + j) * m + first];
        for (size_t i = 0; i < height; ++i) image[i] = static_cast<T>(tile[i * stride + j]);
      }
    }
  });
}

template <class T>
void check_and_fill(const Data& x, const Data& y, std::span<T> out, const Metric& metric,
                    const Context& context) {
  require(!is_given(x) && !is_given(y), "X and Y must be points, not distances");
  require(out.size() == x.rows * y.rows, "out has room for ", out.size(), " distances, not ",
          x.rows, " x ", y.rows);
  Runner runner(context);
  const bool same = x == y;
  const Distances distances = same && !has_coordinates(x, metric)
                                  ? Distances(x, metric, runner)
                                  : Distances({y, "Y"}, {x, "X"}, metric, runner);
  fill(distances, same ? Side::training : Side::queries, Rows(Range{0, x.rows}),
       Rows(Range{0, y.rows}), out, runner);
}

}  // namespace

void fill_matrix(const Distances& distances, Rows rows, std::span<double> out, Runner& runner) {
  fill(distances, Side::training, rows, rows, out, runner);
}

void pairwise_distances(Data x, Data y, std::span<double> out, const PairwiseOptions& options,
                        const Context& context) {
  check_and_fill(x, y, out, options.metric, context);
}

void pairwise_distances(Data x, Data y, std::span<float> out, const PairwiseOptions& options,
                        const Context& context) {
  check_and_fill(x, y, out, options.metric, context);
}

}  // namespace botrys
