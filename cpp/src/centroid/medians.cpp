// k-medians.
#include <botrys/variants.hpp>

#include "centroid/kmeans.hpp"
#include "distance/selection.hpp"
#include "iteration/measured.hpp"
#include "iteration/trials.hpp"
#include "neighbors/nearest.hpp"

namespace botrys {
namespace {

class Medians final : public CenterRule {
 public:
  Medians(const Points& points, Weights weights, size_t n_clusters, Runner& runner)
      : CenterRule(n_clusters, points.dims()),
        points_(points),
        weights_(weights),
        runner_(runner),
        scratch_(runner) {}

  void place(size_t cluster, Index row) override {
    Buffer<double> copy;
    std::copy_n(points_.copy({&row, 1}, copy), points_.dims(), &values[cluster * points_.dims()]);
  }

  void update(const Groups& members, View<Label> clusters) override {
    // A task reads whole cache lines of its rows.
    constexpr size_t task_columns = 8;
    const size_t d = points_.dims();
    const size_t parts = ceil_div(d, task_columns);
    runner_.ranges(
        clusters.size() * parts, grain_for(32 * points_.size() / k), [&](const Range& tasks) {
          Scratch& scratch = scratch_[tasks.worker];
          for (size_t task = tasks.begin; task < tasks.end; ++task) {
            const Label cluster = clusters[task / parts];
            const View<Index> rows = members[cluster];
            const size_t first = task % parts * task_columns;
            const size_t width = std::min(task_columns, d - first);
            const size_t stride = rows.size() + selection_slack;
            double* columns = room(scratch.columns, width * stride);
            with_values(points_.data(), [&](const auto* cells) {
              for (size_t i = 0; i < rows.size(); ++i) {
                for (size_t j = 0; j < width; ++j)
                  columns[j * stride + i] = cells[rows[i] * d + first + j];
              }
            });
            for (size_t j = 0; j < width; ++j)
              values[cluster * d + first + j] = median(columns + j * stride, rows, scratch);
          }
        });
  }

 private:
  struct Scratch {
    Buffer<double> columns;
    Buffer<Index> list;
    Buffer<Neighbor> weighted;
  };

  /// Where the weight is split evenly, it is midway between the two middle values.
  double median(double* column, View<Index> rows, Scratch& scratch) const {
    const size_t n = rows.size();
    if (weights_.empty()) {
      const auto [low, high] = select_run(column, n, (n - 1) / 2, n / 2, scratch.list);
      return std::midpoint(low, high);
    }
    const std::span items(room(scratch.weighted, n), n);
    double half = 0;
    for (const Index row : rows) half += weights_[row] / 2;
    double ends[2];
    for (const int side : {0, 1}) {
      for (size_t i = 0; i < n; ++i) items[i] = {side == 0 ? column[i] : -column[i], rows[i]};
      ends[side] = radius_holding(items, weights_, half);
    }
    return std::midpoint(ends[0], -ends[1]);
  }

  const Points& points_;
  Weights weights_;
  Runner& runner_;
  PerWorker<Scratch> scratch_;
};

}  // namespace

KMeansResult kmedians(Data points, const KMeansOptions& options, const Context& context) {
  Runner runner(context);
  const size_t k = check_kmeans_options(points, options, runner);
  constexpr Metric manhattan{.kind = Metric::Kind::manhattan};
  const Points rows(points, manhattan, runner);
  Medians centers(rows, options.weights, k, runner);
  std::ranges::copy(options.initial_centers, centers.values.begin());
  const Distances to_centers({dense(centers.values.data(), k, points.columns), "init"},
                             {points, "X"}, manhattan, runner);
  const auto run = [&] {
    return iterate_measured(to_centers, centers, options.weights, false, options.max_iter, runner);
  };
  if (!options.initial_centers.empty()) return run();
  const Distances between(points, manhattan, runner);
  MeasuredTrials trials(between, options.weights, false, runner);
  Random random(options.seed);
  return best_of(options.n_init, k, [&] {
    centers.place_all(options.init == KMeansInit::random
                          ? random.distinct_rows(k, points.rows, options.weights)
                          : trials.greedy_seeds(k, 0, random));
    return run();
  });
}

}  // namespace botrys
