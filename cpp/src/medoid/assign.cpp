#include "medoid/assign.hpp"

#include <utility>

#include "base/labels.hpp"
#include "neighbors/assignment.hpp"
#include "neighbors/scan.hpp"

namespace botrys {
namespace {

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

KMedoidsPrediction assign(const Distances& distances, View<Index> medoids, Side side,
                          Weights weights, Runner& runner) {
  Buffer<Neighbor> nearest =
      nearest_by_scan(distances, Rows(medoids), side, Rows(Range{0, distances.size(side)}), runner);
  Buffer<Label> label_of(distances.size());
  for (size_t label = 0; label < medoids.size(); ++label)
    label_of[medoids[label]] = static_cast<Label>(label);
  runner.items(nearest.size(),
               [&](size_t row) { nearest[row].point = label_of[nearest[row].point]; });
  auto [labels, inertia] = labels_and_total(nearest, weights, false, runner);
  return {std::move(labels), inertia};
}

KMedoidsPrediction assign(const Distances& distances, View<Index> medoids, Weights weights,
                          Runner& runner) {
  if (const Points* points = distances.points())
    return assign(*points, points->subset(medoids, runner), weights, runner);
  if (const Matrix* matrix = distances.matrix()) return assign(*matrix, medoids, weights, runner);
  return assign(distances, medoids, Side::training, weights, runner);
}

}  // namespace

void check_rows(const char* name, View<Index> rows, size_t n) {
  for (const Index row : rows)
    require(row >= 0 && std::cmp_less(row, n), name, " names row ", row, " of ", n);
}

KMedoidsResult result_of(const Distances& distances, std::vector<Index> medoids, int n_iter,
                         Weights weights, Runner& runner) {
  std::ranges::sort(medoids);
  runner.stage("assigning");
  auto [labels, inertia] = assign(distances, medoids, weights, runner);
  const int found = count_clusters(labels, weights, medoids.size());
  return {std::move(medoids), std::move(labels), inertia, n_iter, found};
}

KMedoidsPrediction kmedoids_predict(Data queries, const KMedoidsPredictOptions& options,
                                    const Context& context) {
  Runner runner(context);
  check_weights(options.weights, queries.rows);
  if (is_given(queries)) {
    require(!options.medoids.empty(), "medoids is empty");
    check_rows("medoids", options.medoids, queries.columns);
    return assign(Matrix::queries(queries, runner), options.medoids, options.weights, runner);
  }
  require(options.centers.rows > 0, "centers is empty");
  if (!has_coordinates(options.centers, options.metric)) {
    const Distances distances({options.centers, "centers"}, {queries, "X"}, options.metric, runner);
    Buffer<Index> all(distances.size());
    std::iota(all.begin(), all.end(), 0);
    return assign(distances, all, Side::queries, options.weights, runner);
  }
  const Points points(queries, options.metric, runner);
  const Points centers(options.centers, options.metric, runner, "centers");
  points.require_like(centers);
  return assign(points, centers, options.weights, runner);
}

}  // namespace botrys
