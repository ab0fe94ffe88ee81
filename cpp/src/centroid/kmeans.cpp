#include <optional>

#include "centroid/assigner.hpp"
#include "centroid/lloyd.hpp"
#include "centroid/seeding.hpp"
#include "distance/distinct.hpp"
#include "distance/input.hpp"
#include "neighbors/assignment.hpp"

namespace botrys {
namespace {

std::vector<double> coordinates_of(const Points& points, View<Index> rows) {
  Buffer<double> values;
  points.copy(Rows(rows), values);
  return {values.begin(), values.end()};
}

/// Where most rows are repeats, as pixels' colours are, Lloyd's algorithm takes each point once.
struct Merged {
  Distinct distinct;
  Points points;
  Buffer<double> counts;

  Merged(const Points& all, Runner& runner)
      : distinct(all, {}, runner),
        points(all.subset(distinct.rows, runner)),
        counts(distinct.totals({}, distinct.rows, runner)) {}

  std::vector<Label> spread(const std::vector<Label>& labels, Runner& runner) const {
    std::vector<Label> all = filled<Label>(distinct.point_of.size());
    runner.items(all.size(), [&](size_t row) { all[row] = labels[distinct.point_of[row]]; });
    return all;
  }
};

}  // namespace

KMeansPlusPlusResult kmeans_plusplus(Data points, const KMeansPlusPlusOptions& options,
                                     const Context& context) {
  check_cluster_count(options.n_clusters, points.rows, options.weights);
  require_at_least("n_local_trials", options.n_local_trials, 0);
  Runner runner(context);
  const Points checked = Points::training(points, squared_euclidean, runner);
  Random random(options.seed);
  const auto k = static_cast<size_t>(options.n_clusters);
  const CodedPoints data(checked, options.weights,
                         {.strips = seeding_needs_codes(k, points.columns)}, runner);
  return {greedy_seeds(data, k, options.n_local_trials, random, runner)};
}

KMeansResult kmeans(Data points, const KMeansOptions& options, const Context& context) {
  check_cluster_count(options.n_clusters, points.rows, options.weights);
  require_at_least("n_init", options.n_init, 1);
  require_at_least("max_iter", options.max_iter, 1);
  require_at_least("tol", options.tol, 0);
  Runner runner(context);
  const Points all = Points::training(points, squared_euclidean, runner);
  const auto k = static_cast<size_t>(options.n_clusters);
  const View<double> given = options.initial_centers;
  if (!given.empty()) {
    require(given.size() == k * points.columns, "init has ", given.size(),
            " values, not n_clusters x columns = ", k, " x ", points.columns);
    Points::checked(dense(given.data(), k, points.columns), squared_euclidean, runner, "init");
  }

  std::optional<Merged> merged;
  if (options.weights.empty() && Distinct::common(all)) merged.emplace(all, runner);
  const bool bounded = Assigner::keeps_bounds(k, points.columns);
  const bool coded_seeding = given.empty() && options.init == KMeansInit::kmeans_plusplus &&
                             seeding_needs_codes(k, points.columns);
  const CodedPoints data(merged ? merged->points : all,
                         merged ? Weights(merged->counts) : options.weights,
                         {.strips = !bounded || (coded_seeding && !merged),
                          .rows = bounded,
                          .variance = options.tol > 0},
                         runner);
  const Stopping stopping{options.max_iter, options.tol * data.variance()};

  // Seeds are drawn from the rows as they were given, so that merging changes no result.
  std::optional<CodedPoints> unmerged;
  Random random(options.seed);
  const auto start = [&]() -> std::vector<double> {
    if (!given.empty()) return {given.begin(), given.end()};
    if (options.init == KMeansInit::random) {
      return coordinates_of(all, random.distinct_rows(k, points.rows, options.weights));
    }
    if (merged && !unmerged) {
      unmerged.emplace(all, options.weights, CodedPoints::Wanted{.strips = coded_seeding}, runner);
    }
    return coordinates_of(all, greedy_seeds(merged ? *unmerged : data, k, 0, random, runner));
  };
  KMeansResult best = best_of(given.empty() ? options.n_init : 1, k, [&] {
    return lloyd(data, merged.has_value(), start(), stopping, runner);
  });
  if (merged) best.labels = merged->spread(best.labels, runner);
  return best;
}

KMeansPrediction kmeans_predict(Data points, const KMeansPredictOptions& options,
                                const Context& context) {
  Runner runner(context);
  const Points rows(points, squared_euclidean, runner);
  const View<double> values = options.centers;
  require(!values.empty() && values.size() % points.columns == 0, "centers has ", values.size(),
          " values, which are not rows of ", points.columns, " columns");
  check_weights(options.weights, points.rows);
  const Points centers(dense(values.data(), values.size() / points.columns, points.columns),
                       squared_euclidean, runner, "centers");
  KMeansPrediction prediction{nearest_centers(rows, centers, runner)};
  if (options.with_inertia) {
    prediction.inertia = total_distance(rows, centers, prediction.labels, options.weights, runner);
  }
  return prediction;
}

}  // namespace botrys
