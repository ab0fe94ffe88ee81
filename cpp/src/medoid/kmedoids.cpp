#include <botrys/medoid.hpp>
#include <utility>

#include "medoid/steps.hpp"
#include "neighbors/assignment.hpp"

namespace botrys {
namespace {

void check_rows(const char* name, View<Index> rows, size_t n) {
  for (const Index row : rows)
    require(row >= 0 && std::cmp_less(row, n), name, " names row ", row, " of ", n);
}

void check_start(const KMedoidsOptions& options, size_t n) {
  std::vector<Index> rows(options.initial_medoids.begin(), options.initial_medoids.end());
  require(rows.size() == static_cast<size_t>(options.n_clusters), "init has ", rows.size(),
          " rows, not n_clusters=", options.n_clusters);
  check_rows("init", rows, n);
  std::ranges::sort(rows);
  for (size_t i = 0; i < rows.size(); ++i) {
    require(i == 0 || rows[i] != rows[i - 1], "init names row ", rows[i], " twice");
    require(weight_of(options.weights, rows[i]) > 0, "init names row ", rows[i],
            ", whose weight is zero");
  }
}

void start(Medoids& medoids, const KMedoidsOptions& options, Runner& runner) {
  const auto k = static_cast<size_t>(options.n_clusters);
  std::vector<Index> rows(options.initial_medoids.begin(), options.initial_medoids.end());
  if (rows.empty()) {
    Random random(options.seed);
    if (options.init == KMedoidsInit::random) {
      rows = random.distinct_rows(k, medoids.size(), options.weights);
    } else {
      const bool builds =
          options.init == KMedoidsInit::build ||
          (options.init == KMedoidsInit::automatic && options.method == KMedoidsMethod::pam);
      builds ? build(medoids, k, runner) : draw_distant(medoids, k, random, runner);
      rows = medoids.rows;
      fill_with_first_rows(rows, k, medoids.size(), options.weights);
    }
  }
  while (medoids.rows.size() < k) medoids.add(rows[medoids.rows.size()]);
}

KMedoidsPrediction assign(const Points& points, const Points& centers, Weights weights,
                          Runner& runner) {
  KMedoidsPrediction prediction{nearest_centers(points, centers, runner)};
  prediction.inertia = total_distance(points, centers, prediction.labels, weights, runner);
  return prediction;
}

KMedoidsPrediction assign(const Matrix& matrix, View<Index> medoids, Weights weights,
                          Runner& runner) {
  KMedoidsPrediction prediction{filled<Label>(matrix.size())};
  prediction.inertia =
      runner.sum(matrix.size(), grain_for(8 * medoids.size()), [&](const Range& rows) {
        Buffer<double> distances(medoids.size());
        double sum = 0;
        for (size_t row = rows.begin; row < rows.end; ++row) {
          matrix.gather(static_cast<Index>(row), Rows(medoids), distances.data());
          prediction.labels[row] =
              static_cast<Label>(simd::kernels().argmin(distances.data(), distances.size()));
          sum += weight_of(weights, row) * distances[prediction.labels[row]];
        }
        return sum;
      });
  return prediction;
}

}  // namespace

KMedoidsResult kmedoids(Data data, const KMedoidsOptions& options, const Context& context) {
  check_cluster_count(options.n_clusters, data.rows, options.weights);
  if (!options.initial_medoids.empty()) check_start(options, data.rows);
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  const Distances repeated = distances.tabulated(runner);
  Medoids medoids(repeated, options.weights, runner);
  start(medoids, options, runner);

  KMedoidsResult result;
  result.n_iter = (options.method == KMedoidsMethod::pam ? swap_best : swap_eagerly)(
      medoids, options.max_iter, runner);
  result.medoids = medoids.rows;
  std::ranges::sort(result.medoids);
  const Points* points = distances.points();
  KMedoidsPrediction assigned =
      points != nullptr
          ? assign(*points, points->subset(result.medoids, runner), options.weights, runner)
          : assign(*distances.matrix(), result.medoids, options.weights, runner);
  result.labels = std::move(assigned.labels);
  result.inertia = assigned.inertia;
  std::vector<bool> used(result.medoids.size());
  for (size_t row = 0; row < data.rows; ++row) {
    if (weight_of(options.weights, row) > 0) used[result.labels[row]] = true;
  }
  result.n_clusters_found = static_cast<int>(std::ranges::count(used, true));
  return result;
}

KMedoidsPrediction kmedoids_predict(Data queries, const KMedoidsPredictOptions& options,
                                    const Context& context) {
  Runner runner(context);
  check_weights(options.weights, queries.rows);
  if (queries.layout != Data::Layout::dense) {
    require(!options.medoids.empty(), "medoids is empty");
    check_rows("medoids", options.medoids, queries.columns);
    return assign(Matrix::queries(queries, runner), options.medoids, options.weights, runner);
  }
  require(options.centers.rows > 0, "centers is empty");
  const Points points(queries, options.metric, runner);
  const Points centers(options.centers, options.metric, runner, "centers");
  points.require_like(centers);
  return assign(points, centers, options.weights, runner);
}

}  // namespace botrys
