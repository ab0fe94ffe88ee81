#include "centroid/kmeans.hpp"

#include <optional>

#include "centroid/assigner.hpp"
#include "centroid/hartigan.hpp"
#include "centroid/seeding.hpp"
#include "centroid/sparse.hpp"
#include "distance/distinct.hpp"
#include "iteration/trials.hpp"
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

constexpr Metric cosine{.kind = Metric::Kind::cosine};

/// Under `spherical`, the centres are embedded.
KMeansResult fit_sparse(const SparseRows& all, View<double> given, const KMeansOptions& options,
                        Runner& runner) {
  // The centres, their strips, and their sums in two parts.
  constexpr double copies = 4;
  const auto k = static_cast<size_t>(options.n_clusters);
  require_memory(copies * sizeof(double) * static_cast<double>(k) * static_cast<double>(all.dims()),
                 message("k-means with ", k, " centres of ", all.dims(), " columns"),
                 "Drop the columns that no row uses, or take k-medoids");
  const Stopping stopping{options.max_iter,
                          options.tol > 0 ? options.tol * mean_variance(all, options.weights) : 0};
  const LloydRows rows{all.data(), options.weights, false, options.spherical,
                       [&](const Points& centers) {
                         return make_sparse_assigner(all, centers, options.spherical, runner);
                       }};
  if (!given.empty()) return lloyd(rows, {given.begin(), given.end()}, stopping, runner);
  const Distances distances(all.data(), squared_euclidean, runner);
  MeasuredTrials trials(distances, options.weights, false, runner);
  Random random(options.seed);
  return best_of(options.n_init, k, [&] {
    const std::vector<Index> seeds = options.init == KMeansInit::random
                                         ? random.distinct_rows(k, all.size(), options.weights)
                                         : trials.greedy_seeds(k, 0, random);
    return lloyd(rows, coordinates_of(all, seeds), stopping, runner);
  });
}

Buffer<double> directions_of(const Data& data, const char* name, Runner& runner) {
  const Points points = Points::checked(data, cosine, runner, name);
  return points.embedded(points.all(), runner);
}

KMeansResult fit(const Data& data, View<double> given, const KMeansOptions& options,
                 Runner& runner) {
  if (data.layout == Data::Layout::sparse)
    return fit_sparse(SparseRows({data, "X"}, options.spherical, runner), given, options, runner);
  if (!options.spherical)
    return fit_dense(Points::training(data, squared_euclidean, runner), given, options, runner);
  const Buffer<double> directions = directions_of(data, "X", runner);
  return fit_dense(
      Points(dense(directions.data(), data.rows, data.columns + 1), squared_euclidean, runner),
      given, options, runner);
}

KMeansPrediction predict_sparse(const Data& data, const Data& given,
                                const KMeansPredictOptions& options, Runner& runner) {
  const SparseRows rows({data, "X"}, options.spherical, runner);
  const Buffer<double> directions =
      options.spherical ? directions_of(given, "centers", runner) : Buffer<double>();
  const Points centers =
      Points::checked(options.spherical ? dense(directions.data(), given.rows, rows.dims()) : given,
                      squared_euclidean, runner, "centers");
  const auto assigner = make_sparse_assigner(rows, centers, options.spherical, runner);
  runner.ranges(rows.size(), assigner->block_rows, [&](const Range& block) {
    Buffer<Move> moves;
    assigner->assign(block, true, moves);
  });
  KMeansPrediction prediction{assigner->labels()};
  prediction.inertia =
      assigner->inertia(centers, prediction.labels, options.weights) / (options.spherical ? 2 : 1);
  return prediction;
}

/// A zero row is equally far from all centres but zero ones, whatever rounding makes of them.
void place_zero_rows(const Data& data, const Data& centers, std::span<Label> labels,
                     Runner& runner) {
  const auto is_zero = [](const Data& rows, size_t row) {
    return with_values(rows, [&](const auto* values) {
      return std::ranges::all_of(std::span(values + row * rows.columns, rows.columns),
                                 [](double value) { return value == 0; });
    });
  };
  runner.items(labels.size(), [&](size_t row) {
    if (is_zero(data, row) && !is_zero(centers, labels[row])) labels[row] = 0;
  });
}

}  // namespace

KMeansResult fit_dense(const Points& all, View<double> given, const KMeansOptions& options,
                       Runner& runner, const Overruler& overrule) {
  const auto k = static_cast<size_t>(options.n_clusters);
  std::optional<Merged> merged;
  const bool exchanges = options.algorithm == KMeansAlgorithm::hartigan_wong && k > 1;
  if (!exchanges && !overrule && options.weights.empty() && Distinct::common(all))
    merged.emplace(all, runner);
  const bool bounded = Assigner::keeps_bounds(k, all.dims());
  const bool coded_seeding = given.empty() && options.init == KMeansInit::kmeans_plusplus &&
                             seeding_needs_codes(k, all.dims());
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
      return coordinates_of(all, random.distinct_rows(k, all.size(), options.weights));
    }
    if (merged && !unmerged) {
      unmerged.emplace(all, options.weights, CodedPoints::Wanted{.strips = coded_seeding}, runner);
    }
    return coordinates_of(all, greedy_seeds(merged ? *unmerged : data, k, 0, random, runner));
  };
  const LloydRows rows{data.points.data(), data.weights, merged.has_value(), options.spherical,
                       [&](const Points& centers) {
                         auto assigner = Assigner::make(data, centers, runner);
                         return overrule ? overrule(std::move(assigner), centers)
                                         : std::move(assigner);
                       }};
  KMeansResult best = best_of(given.empty() ? options.n_init : 1, k, [&] {
    return exchanges ? hartigan_wong(all, options.weights, start(), options.max_iter, runner)
                     : lloyd(rows, start(), stopping, runner);
  });
  if (merged) best.labels = merged->spread(best.labels, runner);
  return best;
}

Data centers_for(View<double> centers, const Data& points) {
  require(!centers.empty() && points.columns > 0 && centers.size() % points.columns == 0,
          "centers has ", centers.size(), " values, which are not rows of ", points.columns,
          " columns");
  return dense(centers.data(), centers.size() / points.columns, points.columns);
}

KMeansPrediction predict_kmeans(const Data& data, const KMeansPredictOptions& options,
                                Runner& runner) {
  const Data given = centers_for(options.centers, data);
  if (data.layout == Data::Layout::sparse) return predict_sparse(data, given, options, runner);
  const Metric& metric = options.spherical ? cosine : squared_euclidean;
  const Points rows(data, metric, runner);
  const Points centers(given, metric, runner, "centers");
  KMeansPrediction prediction{nearest_centers(rows, centers, runner)};
  if (options.spherical) place_zero_rows(data, given, prediction.labels, runner);
  if (options.with_inertia) {
    prediction.inertia = total_distance(rows, centers, prediction.labels, options.weights, runner);
  }
  return prediction;
}

KMeansPlusPlusResult kmeans_plusplus(Data points, const KMeansPlusPlusOptions& options,
                                     const Context& context) {
  check_cluster_count(options.n_clusters, points.rows, options.weights);
  require_at_least("n_local_trials", options.n_local_trials, 0);
  Runner runner(context);
  Random random(options.seed);
  return {greedy_seeds(points, options.weights, options.n_clusters, options.n_local_trials, random,
                       runner)};
}

size_t check_kmeans_options(const Data& data, const KMeansOptions& options, Runner& runner) {
  check_cluster_count(options.n_clusters, data.rows, options.weights);
  require_at_least("n_init", options.n_init, 1);
  require_at_least("max_iter", options.max_iter, 1);
  require_at_least("tol", options.tol, 0);
  require(
      options.algorithm == KMeansAlgorithm::lloyd ||
          (data.layout == Data::Layout::dense && !options.spherical),
      "algorithm=\"hartigan-wong\" is for dense rows, not sparse ones, and the Euclidean metric");
  const auto k = static_cast<size_t>(options.n_clusters);
  if (const View<double> given = options.initial_centers; !given.empty()) {
    require(given.size() == k * data.columns, "init has ", given.size(),
            " values, not n_clusters x columns = ", k, " x ", data.columns);
    Points::checked(dense(given.data(), k, data.columns), squared_euclidean, runner, "init");
  }
  return k;
}

KMeansResult fit_kmeans(const Data& data, const KMeansOptions& options, Runner& runner) {
  const auto k = static_cast<size_t>(options.n_clusters);
  const size_t d = data.columns;
  const View<double> given = options.initial_centers;
  if (!options.spherical) return fit(data, given, options, runner);

  const Buffer<double> start =
      given.empty() ? Buffer<double>() : directions_of(centers_for(given, data), "init", runner);
  KMeansResult result = fit(data, start, options, runner);
  std::vector<double>& centers = result.centers;
  for (size_t c = 1; c < k; ++c)
    std::copy(&centers[c * (d + 1)], &centers[c * (d + 1) + d], &centers[c * d]);
  centers.resize(k * d);
  // Embedding the centres again may round them, and the labels must be those of kmeans_predict.
  KMeansPrediction placed = predict_kmeans(data, {centers, true, true, options.weights}, runner);
  result.labels = std::move(placed.labels);
  result.inertia = placed.inertia;
  return result;
}

KMeansResult kmeans(Data points, const KMeansOptions& options, const Context& context) {
  Runner runner(context);
  check_kmeans_options(points, options, runner);
  return fit_kmeans(points, options, runner);
}

KMeansPrediction kmeans_predict(Data points, const KMeansPredictOptions& options,
                                const Context& context) {
  check_weights(options.weights, points.rows);
  Runner runner(context);
  return predict_kmeans(points, options, runner);
}

}  // namespace botrys
