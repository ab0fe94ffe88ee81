#include "distance/pairwise.hpp"

#include "base/check.hpp"

namespace botrys {
namespace {

struct Scratch {
  Buffer<double> x_strips;
  Buffer<double> y_strips;
  Buffer<const double*> queries;
  Buffer<double> tile;
};

/// Tasks are squares of up to this side: large enough to hide the packing of their rows.
constexpr size_t largest_side = 256;
/// Rows of a task that are computed and written at once.
constexpr size_t band = 32;

template <class T>
void fill(const Points& x, const Points& y, bool same, std::span<T> out, Runner& runner) {
  const size_t n = x.size();
  const size_t m = y.size();
  // Copying a distance to its mirror image costs more than computing a short one again.
  constexpr size_t mirroring_dims = 12;
  const bool mirror = same && x.geometry().cost(x.dims()) >= mirroring_dims;

  // A small matrix of long rows still has to be shared between threads.
  size_t side = largest_side;
  while (side > band && std::max(n, m) < 4 * side &&
         side * std::min({side, n, m}) * x.dims() > 250'000)
    side /= 2;

  runner.stage("distances");
  PerWorker<Scratch> scratches(runner);
  const size_t across = ceil_div(m, side);
  runner.each(ceil_div(n, side) * across, [&](size_t task, size_t worker) {
    const size_t top = task / across * side;
    const size_t left = task % across * side;
    if (mirror && left < top) return;
    Scratch& scratch = scratches[worker];
    const Rows rows = x.all().part(top, side);
    const Rows columns = y.all().part(left, side);
    const size_t stride = round_up(columns.count, strip_rows);
    y.pack(columns, scratch.y_strips);
    for (size_t first = 0; first < rows.count; first += band) {
      const Rows some = rows.part(first, band);
      double* tile = room(scratch.tile, band * stride);
      const auto queries =
          x.queries(x.pack(some, scratch.x_strips), 0, some.count, scratch.queries);
      x.geometry().kernels().tile(x.tile(queries, scratch.y_strips.data(), columns.count), tile,
                                  stride);
      x.geometry().finish(tile, some.count * stride);
      for (size_t i = 0; i < some.count; ++i) {
        std::transform(tile + i * stride, tile + i * stride + columns.count,
                       &out[(some.first + i) * m + left],
                       [](double d) { return static_cast<T>(d); });
      }
      for (size_t j = 0; mirror && left > top && j < columns.count; ++j) {
        T* image = &out[(left + j) * m + some.first];
        for (size_t i = 0; i < some.count; ++i) image[i] = static_cast<T>(tile[i * stride + j]);
      }
    }
  });
}

template <class T>
void check_and_fill(const Data& x_data, const Data& y_data, std::span<T> out, const Metric& metric,
                    const Context& context) {
  Runner runner(context);
  const bool same = x_data.values == y_data.values && x_data.rows == y_data.rows &&
                    x_data.columns == y_data.columns && x_data.is_float32 == y_data.is_float32;
  const Points x = Points::checked(x_data, metric, runner);
  const Points y = same ? x : Points::checked(y_data, metric, runner, "Y");
  x.require_like(y);
  require(out.size() == x.size() * y.size(), "out has room for ", out.size(), " distances, not ",
          x.size(), " x ", y.size());
  fill(x, y, same, out, runner);
}

}  // namespace

void fill_matrix(const Points& points, std::span<double> out, Runner& runner) {
  fill(points, points, true, out, runner);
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
