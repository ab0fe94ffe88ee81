#include "iteration/loop.hpp"
#include "iteration/trials.hpp"
#include "neighbors/scan.hpp"
#include "series/barycenters.hpp"

namespace botrys {
namespace {

size_t longest_of(const SeriesSet& series, Weights weights) {
  size_t longest = 0;
  for (size_t row = 0; row < series.size(); ++row) {
    if (weight_of(weights, row) > 0) longest = std::max(longest, series.length(row));
  }
  return longest;
}

}  // namespace

KMeansResult series_kmeans(Data data, const SeriesKMeansOptions& options, const Context& context) {
  check_cluster_count(options.n_clusters, data.rows, options.weights);
  require_at_least("n_init", options.n_init, 1);
  require_at_least("max_iter", options.max_iter, 1);
  require_at_least("max_iter_barycenter", options.max_iter_barycenter, 1);
  require(options.tol >= 0 && options.tol < 1, "tol must be from 0 to below 1, not ", options.tol);
  Runner runner(context);
  const auto k = static_cast<size_t>(options.n_clusters);
  const SeriesSet rows = SeriesSet::checked(data, "X", runner);
  std::optional<SeriesSet> given;
  if (options.initial_centers.rows > 0) {
    given = SeriesSet::checked(options.initial_centers, "init", runner);
    require(given->size() == k && given->channels() == rows.channels(), "init has ", given->size(),
            " series of ", given->channels(), " channels, not n_clusters=", k, " of ",
            rows.channels());
  }

  const size_t length = given ? longest_of(*given, {}) : longest_of(rows, options.weights);
  Barycenters centers(rows, length, options, runner);
  std::vector<std::int64_t> starts(k + 1);
  for (size_t i = 0; i <= k; ++i) starts[i] = static_cast<std::int64_t>(i * length);
  const Metric metric{.kind = Metric::Kind::dtw, .window = options.window};
  const Distances to_centers(
      {series(centers.values.data(), starts.data(), k, rows.channels()), "init"}, {data, "X"},
      metric, runner);
  const Distances between(data, metric, runner);
  MeasuredTrials trials(between, options.weights, true, runner);
  Random random(options.seed);
  return best_of(given ? 1 : options.n_init, k, [&] {
    if (given) {
      for (size_t cluster = 0; cluster < k; ++cluster) centers.place(cluster, *given, cluster);
    } else {
      centers.place_all(options.init == KMeansInit::random
                            ? random.distinct_rows(k, data.rows, options.weights)
                            : trials.greedy_seeds(k, 0, random));
    }
    return iterate_measured(to_centers, centers, options.weights, true, options.max_iter, runner);
  });
}

KMeansPrediction series_kmeans_predict(Data data, const SeriesPredictOptions& options,
                                       const Context& context) {
  require(options.centers.rows > 0, "centers is empty");
  check_weights(options.weights, data.rows);
  Runner runner(context);
  const Distances distances({options.centers, "centers"}, {data, "X"},
                            {.kind = Metric::Kind::dtw, .window = options.window}, runner);
  auto [labels, inertia] =
      labels_and_total(nearest_by_scan(distances, Rows(Range{0, distances.size()}), Side::queries,
                                       Rows(Range{0, data.rows}), runner),
                       options.weights, true, runner);
  return {std::move(labels), inertia};
}

}  // namespace botrys
