// Fuzzy c-means.
#include <botrys/variants.hpp>

#include "base/labels.hpp"
#include "centroid/rows.hpp"
#include "iteration/panels.hpp"

namespace botrys {
namespace {

void check_exponent(double m) {
  require(m > 1 && m <= 100, "m must be above 1 and at most 100, not ", m);
}

size_t cycles_for(size_t k, size_t d, double m) { return k * ((m == 2 ? 8 : 40) + d) / 6; }

simd::Shares share(const PanelView& panel, View<double> centers, size_t d, double m, bool raised,
                   PanelScratch& scratch) {
  const simd::Shares shares = scratch.shares(centers.size() / d, panel);
  for (size_t c = 0; c < shares.k; ++c) {
    simd::kernels().soft.whitened_squares(panel.columns({0, d}),
                                          {&centers[c * d], nullptr, simd::Order::first}, nullptr,
                                          shares.values + c * shares.stride);
  }
  simd::kernels().soft.fuzzy_shares(shares, m, raised);
  return shares;
}

/// A model for the centre loop.
struct Run {
  Panels& panels;
  double m;
  std::vector<double> centers;
  Buffer<double> sums = {};

  [[nodiscard]] size_t d() const { return panels.points().dims(); }
  [[nodiscard]] size_t size() const { return moments_size(d(), simd::Order::first); }

  bool assign() {
    const size_t k = centers.size() / d();
    sums = panels.sum(k * size() + 1, cycles_for(k, d(), m),
                      [&](const PanelView& panel, PanelScratch& scratch, double* own) {
                        const simd::Shares shares = share(panel, centers, d(), m, true, scratch);
                        own[k * size()] += panel.total(shares.scores);
                        for (size_t c = 0; c < k; ++c) {
                          simd::kernels().soft.add_moments(
                              panel.columns({0, d()}), &centers[c * d()],
                              shares.values + c * shares.stride, panel.weights(),
                              simd::Order::first, scratch.for_kernels(d()), own + c * size());
                        }
                      });
    return true;
  }

  static bool has_empty_cluster() { return false; }

  double update() {
    double moved = 0;
    for (size_t i = 0; i < centers.size(); ++i) {
      const double* own = &sums[i / d() * size()];
      const double shift = own[0] > 0 ? own[1 + i % d()] / own[0] : 0;
      centers[i] += shift;
      moved += shift * shift;
    }
    return moved;
  }
};

FuzzyPrediction predict(const Points& points, const FuzzyPredictOptions& options, Runner& runner) {
  const size_t n = points.size();
  const size_t k = options.centers.size() / points.dims();
  require_memory(static_cast<double>(n * k) * sizeof(double),
                 message("the memberships of ", n, " rows in ", k, " clusters"),
                 "Take fewer rows at a time");
  FuzzyPrediction result{filled<Label>(n), filled<double>(n * k)};
  std::vector<double> totals(ceil_div(n, PanelView::most_rows));
  for_each_panel(points, cycles_for(k, points.dims(), options.m), runner,
                 [&](const PanelView& panel, PanelScratch& scratch) {
                   const simd::Shares shares =
                       share(panel, options.centers, points.dims(), options.m, false, scratch);
                   double total = 0;
                   for (size_t i = 0, row = panel.rows.first; i < panel.rows.count; ++i, ++row) {
                     result.labels[row] = static_cast<Label>(shares.labels[i]);
                     total += weight_of(options.weights, row) * shares.scores[i];
                     for (size_t c = 0; c < k; ++c)
                       result.memberships[row * k + c] = shares.values[c * shares.stride + i];
                   }
                   totals[panel.rows.first / PanelView::most_rows] = total;
                 });
  result.inertia = std::accumulate(totals.begin(), totals.end(), 0.0);
  return result;
}

}  // namespace

FuzzyResult fuzzy_cmeans(Data points, const FuzzyOptions& options, const Context& context) {
  check_exponent(options.m);
  Runner runner(context);
  const KMeansOptions& kmeans = options.kmeans;
  const size_t k = check_kmeans_options(points, kmeans, runner);
  const Points all(points, {}, runner);
  const KMeansRows rows(points, runner);
  const Stopping stopping{kmeans.max_iter,
                          kmeans.tol > 0 ? kmeans.tol * rows.variance(kmeans.weights) : 0};
  Panels panels(all, kmeans.weights, runner);
  Random random(kmeans.seed);
  FuzzyResult best;
  for (int i = 0; i < (kmeans.initial_centers.empty() ? kmeans.n_init : 1); ++i) {
    Run run{panels, options.m, rows.start(kmeans, random)};
    runner.stage("fuzzy c-means");
    const int n_iter = iterate(run, stopping, runner);
    if (i == 0 || run.sums.back() < best.inertia)
      best = {{{}, {}, run.sums.back()}, std::move(run.centers), n_iter};
  }
  static_cast<FuzzyPrediction&>(best) =
      predict(all, {best.centers, options.m, kmeans.weights}, runner);
  best.n_clusters_found = count_clusters(best.labels, kmeans.weights, k);
  return best;
}

FuzzyPrediction fuzzy_predict(Data points, const FuzzyPredictOptions& options,
                              const Context& context) {
  check_exponent(options.m);
  check_weights(options.weights, points.rows);
  Runner runner(context);
  const Points all = Points::checked(points, {}, runner);
  Points::checked(centers_for(options.centers, points), {}, runner, "centers");
  return predict(all, options, runner);
}

}  // namespace botrys
