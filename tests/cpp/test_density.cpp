#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int min_samples = 6;

/// The radius at which each row's neighbours weigh enough, if that is at most `limit`.
std::vector<double> core_distances(const Sample& sample, const Matrix& matrix, double limit) {
  std::vector<double> radii(sample.n, infinity);
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < sample.n; ++i) {
    if (sample.weight(i) > 0) rows.push_back(i);
  }
  // No weight is below a half.
  const auto needed = std::min<std::ptrdiff_t>(2 * min_samples, std::ssize(rows));
  for (std::size_t i = 0; i < sample.n; ++i) {
    if (sample.weight(i) == 0) continue;
    std::ranges::partial_sort(rows, rows.begin() + needed, {},
                              [&](auto j) { return matrix(i, j); });
    double weight = 0;
    const auto last = std::ranges::find_if(
        rows, [&](auto j) { return (weight += sample.weight(j)) >= min_samples; });
    if (last != rows.end() && matrix(i, *last) <= limit) radii[i] = matrix(i, *last);
  }
  return radii;
}

DbscanResult dbscan_twin(const Sample& sample, const Matrix& matrix, double eps) {
  const std::vector<double> radii = core_distances(sample, matrix, eps);
  DbscanResult result;
  result.labels.assign(sample.n, noise);
  Label next = 0;
  for (std::size_t first = 0; first < sample.n; ++first) {
    if (radii[first] > eps) continue;
    result.core_indices.push_back(static_cast<Index>(first));
    if (result.labels[first] != noise) continue;
    for (std::vector<std::size_t> open = {first}; !open.empty();) {
      const std::size_t i = open.back();
      open.pop_back();
      for (std::size_t j = 0; j < sample.n; ++j) {
        if (matrix(i, j) > eps || result.labels[j] != noise) continue;
        result.labels[j] = next;
        if (radii[j] <= eps) open.push_back(j);
      }
    }
    ++next;
  }
  return result;
}

OpticsOrder optics_twin(const Sample& sample, const Matrix& matrix, double max_eps) {
  OpticsOrder order{.ordering = std::vector<Index>(sample.n),
                    .reachability = std::vector(sample.n, infinity),
                    .core_distances = core_distances(sample, matrix, max_eps),
                    .predecessor = std::vector<Index>(sample.n, -1)};
  std::iota(order.ordering.begin(), order.ordering.end(), 0);
  const auto has_weight = [&](Index i) { return sample.weight(i) > 0; };
  const auto end = std::ranges::stable_partition(order.ordering, has_weight).begin();
  for (auto place = order.ordering.begin(); place != end; ++place) {
    const auto rank = [&](Index i) { return std::pair(order.reachability[i], i); };
    std::iter_swap(place, std::ranges::min_element(place, end, {}, rank));
    for (auto other = place + 1; other != end; ++other) {
      const double offer = std::max(matrix(*place, *other), order.core_distances[*place]);
      if (offer > max_eps || offer >= order.reachability[*other]) continue;
      order.reachability[*other] = offer;
      order.predecessor[*other] = *place;
    }
  }
  return order;
}

std::vector<Label> optics_predict_twin(const Sample& sample, const Matrix& matrix,
                                       const OpticsResult& fit, double max_eps) {
  std::vector<Label> labels;
  for (std::size_t i = 0; i < sample.n; ++i) {
    const auto distance = [&](std::size_t j) {
      return sample.weight(j) > 0 ? matrix(i, j) : infinity;
    };
    std::size_t nearest = 0;
    for (std::size_t j = 1; j < sample.n; ++j) {
      if (distance(j) < distance(nearest)) nearest = j;
    }
    const bool reached = distance(nearest) <= std::min(fit.order.core_distances[nearest], max_eps);
    labels.push_back(reached ? fit.labels[nearest] : noise);
  }
  return labels;
}

/// The distances up to a limit, in compressed sparse rows.
struct Graph {
  Graph(const Matrix& matrix, double limit) {
    for (std::size_t i = 0; i < matrix.n; ++i) {
      for (std::size_t j = 0; j < matrix.n; ++j) {
        if (matrix(i, j) > limit) continue;
        values.push_back(matrix(i, j));
        columns.push_back(static_cast<Index>(j));
      }
      starts.push_back(std::ssize(values));
    }
  }

  [[nodiscard]] Data data() const {
    const std::size_t n = starts.size() - 1;
    return sparse_distances(values.data(), columns.data(), starts.data(), n, n);
  }

  std::vector<double> values;
  std::vector<Index> columns;
  std::vector<std::int64_t> starts = {0};
};

TEST_CASE("DBSCAN equals the twin on points and distances, and prediction repeats it") {
  for (const Sample& sample : samples()) {
    const Matrix matrix(sample);
    for (const std::size_t rank : {4, 60}) {
      const double eps = matrix.radius(rank);
      const DbscanResult expected = dbscan_twin(sample, matrix, eps);
      const Graph graph(matrix, eps);
      for (const Data data : {sample.rows(), matrix.square(), graph.data()}) {
        INFO(sample.name(), ", eps = ", eps, ", layout ", static_cast<int>(data.layout));
        const DbscanResult result = dbscan(data, {.eps = eps,
                                                  .min_samples = min_samples,
                                                  .metric = sample.metric,
                                                  .weights = sample.weights});
        CHECK(result.core_indices == expected.core_indices);
        CHECK(result.labels == expected.labels);
        const PredictOptions fit{data, view(result.predictor), sample.metric};
        CHECK(dbscan_predict(data, fit) == expected.labels);
      }
    }
  }
}

void check_optics(const Sample& sample, const Matrix& matrix, double max_eps, Data distances) {
  const OpticsOrder expected = optics_twin(sample, matrix, max_eps);
  for (const Data data : {sample.rows(), distances}) {
    INFO(sample.name(), ", max_eps = ", max_eps, ", layout ", static_cast<int>(data.layout));
    const OpticsResult result = optics(data, {.min_samples = min_samples,
                                              .max_eps = max_eps,
                                              .metric = sample.metric,
                                              .weights = sample.weights});
    CHECK(result.order.core_distances == expected.core_distances);
    CHECK(result.order.ordering == expected.ordering);
    CHECK(result.order.reachability == expected.reachability);
    CHECK(result.order.predecessor == expected.predecessor);
    const PredictOptions fit{data, view(result.predictor), sample.metric};
    CHECK(nearest_predict(data, fit) == optics_predict_twin(sample, matrix, result, max_eps));
  }
}

TEST_CASE("OPTICS equals the twin on points and distances") {
  for (const Sample& sample : samples()) {
    const Matrix matrix(sample);
    const double max_eps = matrix.radius(8);
    check_optics(sample, matrix, infinity, matrix.square());
    check_optics(sample, matrix, max_eps, Graph(matrix, max_eps).data());
  }
}

TEST_CASE("both extractions find two valleys") {
  const std::vector<double> values = {0, 1, 2, 50, 51, 52};
  const OpticsOrder order = optics(dense(values.data(), 6, 1), {.min_samples = 2}).order;
  const XiResult valleys = cluster_optics_xi(view(order), {.min_samples = 2, .xi = 0.5});
  CHECK(valleys.labels == std::vector<Label>{0, 0, 0, 1, 1, 1});
  CHECK(valleys.hierarchy == std::vector<Index>{0, 2, 3, 5, 0, 5});
  CHECK(cluster_optics_dbscan(view(order), 5) == valleys.labels);
}

TEST_CASE("the density methods refuse arrays that do not fit each other") {
  const std::vector<double> values = {1, 1};
  const std::vector<Index> columns = {1, 2};
  const std::vector<std::int64_t> starts = {0, 1, 2};
  const Data column_too_high = sparse_distances(values.data(), columns.data(), starts.data(), 2, 2);
  CHECK_THROWS_AS(dbscan(column_too_high), std::invalid_argument);
  CHECK_THROWS_AS(optics(column_too_high), std::invalid_argument);

  const Sample& sample = samples().front();
  const DbscanResult result = dbscan(sample.rows(), {.eps = 10});
  const PredictOptions fit{.training = sample.rows(), .predictor = view(result.predictor)};
  CHECK_THROWS_AS(dbscan_predict(dense(values.data(), 2, 1), fit), std::invalid_argument);
  CHECK_THROWS_AS(dbscan_predict(sample.rows(), {.training = sample.rows()}),
                  std::invalid_argument);

  const OpticsOrder order{{0, 1}, {infinity, 1}, {1}, {-1, 7}};
  CHECK_THROWS_AS(cluster_optics_dbscan(view(order), 1), std::invalid_argument);
  CHECK_THROWS_AS(cluster_optics_xi(view(order), {.min_samples = 2}), std::invalid_argument);
}

TEST_CASE("ST-DBSCAN is DBSCAN without the pairs that are far in time") {
  for (const Sample& sample : samples()) {
    INFO(sample.name());
    Matrix matrix(sample);
    const double eps = matrix.radius(20);
    std::vector<double> times(sample.n);
    for (std::size_t i = 0; i < sample.n; ++i) times[i] = static_cast<double>(i * i % 11);
    for (std::size_t i = 0; i < matrix.values.size(); ++i) {
      if (std::abs(times[i / sample.n] - times[i % sample.n]) > 2) matrix.values[i] = 2 * eps;
    }
    const std::vector<Label> expected =
        dbscan(matrix.square(), {eps, 4, {}, sample.weights}).labels;
    const DbscanResult result =
        stdbscan(sample.rows(), times, {eps, 2, 4, sample.metric, sample.weights});
    CHECK(result.labels == expected);
    CHECK(stdbscan_predict(sample.rows(), times,
                           {sample.rows(), view(result.predictor), sample.metric}) == expected);
  }
}

}  // namespace
}  // namespace botrys::test
