// Data that is not dense points, and the methods made for it.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

using enum Metric::Kind;
using std::size_t;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

std::vector<double> matrix_of(const Data& data, const Metric& metric) {
  std::vector<double> values(data.rows * data.rows);
  pairwise_distances(data, data, values, {metric});
  return values;
}

/// Sequences of 1 to `longest` steps of small whole numbers, in three groups.
struct Ragged {
  Ragged(size_t n, size_t longest, size_t channels) {
    std::mt19937 random(1);
    for (size_t row = 0; row < n; ++row) {
      const size_t length = 1 + random() % longest;
      for (size_t i = 0; i < length * channels; ++i)
        values.push_back(static_cast<double>(random() % 4 + row % 3 * 20));
      starts.push_back(starts.back() + static_cast<std::int64_t>(length));
    }
  }

  std::vector<double> values;
  std::vector<std::int64_t> starts{0};
};

/// The last cell of a table that is filled by cell(i, j, diagonal, up, left) from edge(i + j).
template <class Edge, class Cell>
double last_cell(std::int64_t rows, std::int64_t columns, const Edge& edge, const Cell& cell) {
  std::vector<double> row(columns + 1);
  for (std::int64_t j = 0; j <= columns; ++j) row[j] = edge(j);
  for (std::int64_t i = 0; i < rows; ++i) {
    const std::vector<double> above = row;
    row[0] = edge(i + 1);
    for (std::int64_t j = 0; j < columns; ++j)
      row[j + 1] = cell(i, j, above[j], above[j + 1], row[j]);
  }
  return row.back();
}

/// The methods that need only distances give what they give on the matrix.
void check_methods(const Data& data, const Metric& metric) {
  const size_t n = data.rows;
  const std::vector<double> values = matrix_of(data, metric);
  const Data matrix = distance_matrix(values.data(), n);
  std::vector<double> first(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(n));
  std::ranges::sort(first);
  const double eps = *std::upper_bound(first.begin() + 5, first.end(), 0.0);

  const auto db = dbscan(data, {.eps = eps, .metric = metric});
  CHECK(db.labels == dbscan(matrix, {.eps = eps}).labels);
  CHECK(db.labels == dbscan_predict(data, {data, view(db.predictor), metric}));
  CHECK(hdbscan(data, {.metric = metric}).tree.lengths == hdbscan(matrix).tree.lengths);
  CHECK(optics(data, {.metric = metric}).order.ordering == optics(matrix).order.ordering);
  CHECK(linkage(data, {.method = Linkage::complete, .metric = metric}).merges.back().height ==
        std::ranges::max(values));
  for (const auto& fit : {kmedoids(data, {.n_clusters = 3, .metric = metric}),
                          clara(data, {.n_clusters = 3, .metric = metric, .n_sampling = 30}),
                          clarans(data, {.n_clusters = 3, .metric = metric, .max_neighbors = 9})}) {
    CHECK(fit.labels == kmedoids_predict(matrix, {.medoids = fit.medoids}).labels);
    CHECK(silhouette(data, fit.labels, {.metric = metric}).mean ==
          doctest::Approx(silhouette(matrix, fit.labels).mean).epsilon(1e-9));
  }
}

TEST_CASE("dtw equals its table") {
  for (const size_t channels : {1, 2}) {
    for (const int window : {-1, 0, 3}) {
      constexpr size_t n = 21;
      const Ragged all(n, 30, channels);
      const Data data = series(all.values.data(), all.starts.data(), n, channels);
      const std::vector<double> values = matrix_of(data, {.kind = dtw, .window = window});
      for (size_t pair = 0; pair < n * n; ++pair) {
        const std::int64_t* a = &all.starts[pair / n];
        const std::int64_t* b = &all.starts[pair % n];
        const std::int64_t surplus = (b[1] - b[0]) - (a[1] - a[0]);
        const auto cell = [&](std::int64_t i, std::int64_t j, double diagonal, double up,
                              double left) {
          const bool strays =
              window >= 0 && std::abs(2 * (j - i) - surplus) > std::abs(surplus) + 2 * window;
          return strays ? HUGE_VAL
                        : std::min({diagonal, up, left}) +
                              squared_distance(&all.values[(a[0] + i) * channels],
                                               &all.values[(b[0] + j) * channels], channels);
        };
        const auto edge = [](std::int64_t i) { return i > 0 ? HUGE_VAL : 0; };
        REQUIRE(values[pair] == std::sqrt(last_cell(a[1] - a[0], b[1] - b[0], edge, cell)));
      }

      const auto fit = series_kmeans(data, {.window = window});
      for (size_t row = 0; row < n; ++row)
        CHECK((fit.labels[row] == fit.labels[0]) == (row % 3 == 0));
      const auto length = static_cast<std::int64_t>(fit.centers.size() / 3 / channels);
      const std::int64_t starts[] = {0, length, 2 * length, 3 * length};
      CHECK(series_kmeans_predict(data, {series(fit.centers.data(), starts, 3, channels), window})
                .inertia == fit.inertia);
      check_methods(data, {.kind = dtw, .window = window});
    }
  }
}

TEST_CASE("levenshtein equals its table") {
  for (const size_t longest : {9, 100}) {
    constexpr size_t n = 70;
    const Ragged all(n, longest, 1);
    const std::vector<char32_t> text(all.values.begin(), all.values.end());
    const Data data = strings(text.data(), all.starts.data(), n);
    const std::vector<double> values = matrix_of(data, {.kind = levenshtein});
    for (size_t pair = 0; pair < n * n; pair += 11) {
      const std::int64_t* a = &all.starts[pair / n];
      const std::int64_t* b = &all.starts[pair % n];
      const auto cell = [&](std::int64_t i, std::int64_t j, double diagonal, double up,
                            double left) {
        return std::min({diagonal + (text[a[0] + i] != text[b[0] + j] ? 1 : 0), up + 1, left + 1});
      };
      const auto edge = [](std::int64_t i) { return static_cast<double>(i); };
      REQUIRE(values[pair] == last_cell(a[1] - a[0], b[1] - b[0], edge, cell));
    }
    check_methods(data, {.kind = levenshtein});
  }
}

TEST_CASE("sparse rows and booleans equal dense rows") {
  constexpr size_t n = 1100;
  constexpr size_t d = 70;
  std::mt19937 random(2);
  std::vector<double> table(n * d);
  const auto marks = std::make_unique<bool[]>(n * d);
  std::vector<float> values;
  std::vector<Index> columns;
  std::vector<std::int64_t> starts{0};
  for (size_t i = 0; i < n * d; ++i) {
    if (i / d % 100 != 99 && random() % (2 + i % d) == 0) {
      table[i] = values.emplace_back(1 + random() % 5);
      marks[i] = true;
      columns.push_back(static_cast<Index>(i % d));
    }
    if (i % d == d - 1) starts.push_back(static_cast<std::int64_t>(values.size()));
  }
  const Data rows = sparse(values.data(), columns.data(), starts.data(), n, d);
  const Data points = dense(table.data(), n, d);
  for (const auto kind : {euclidean, manhattan, braycurtis, hamming, jaccard, dice})
    CHECK(matrix_of(rows, {kind}) == matrix_of(points, {kind}));
  CHECK(matrix_of(flags(marks.get(), n, d), {jaccard}) == matrix_of(points, {jaccard}));
  check_methods(rows, {cosine});
  for (const auto kind : {canberra, chisquare, dice})
    check_methods(dense(table.data(), 150, d), {kind});

  for (const bool spherical : {false, true}) {
    const auto fit = kmeans(rows, {.n_clusters = 11, .spherical = spherical});
    const auto placed = kmeans_predict(
        points, {.centers = fit.centers, .spherical = spherical, .with_inertia = true});
    CHECK(placed.inertia == doctest::Approx(fit.inertia).epsilon(1e-9));
    CHECK(kmeans(points, {.n_clusters = 11, .spherical = spherical}).inertia ==
          doctest::Approx(fit.inertia).epsilon(0.05));
  }
  std::swap(columns[starts[7]], columns[starts[7] + 1]);
  CHECK_THROWS_WITH_AS(kmeans(rows), doctest::Contains("row 7"), std::invalid_argument);
}

TEST_CASE("a mixed table") {
  using enum Variable::Kind;
  const std::vector<double> values{0, 7, 1, 1, 7, 0,       missing, 7, 0,
                                   3, 9, 0, 4, 9, missing, 4,       9, 1};
  const Data table = dense(values.data(), 6, 3);
  const Variable variables[] = {{numeric}, {nominal, 2}, {asymmetric}};
  Metric metric{.kind = gower, .variables = variables};
  CHECK_THROWS_WITH_AS(matrix_of(table, metric), doctest::Contains("learn_metric"),
                       std::invalid_argument);
  const std::vector<double> ranges = learn_metric(table, {metric});
  metric.learned = ranges;
  const std::vector<double> distances = matrix_of(table, metric);
  CHECK(std::vector(distances.begin(), distances.begin() + 6) ==
        std::vector{0.0, 1.25 / 4, 1.0 / 3, 3.75 / 4, 1.0, 3.0 / 4});

  const Index numbers[] = {0};
  for (const auto init : {PrototypesInit::cao, PrototypesInit::huang, PrototypesInit::random}) {
    const auto fit = kprototypes(
        table,
        {.n_clusters = 2, .numeric_columns = numbers, .gamma = 1, .init = init, .n_init = 5});
    CHECK(fit.inertia == doctest::Approx(0.5 + 2.0 / 3 + 2));
    CHECK(fit.labels ==
          kmedoids_predict(table, {.centers = dense(fit.centers.data(), 2, 3),
                                   .metric = {.kind = huang, .variables = fit.variables}})
              .labels);
  }
}

TEST_CASE("whitened rows have unit variance") {
  for (const Sample& sample : samples()) {
    if (sample.shape != Shape::uniform || sample.n < 4 * sample.d || sample.n > 1000) continue;
    CAPTURE(sample.name());
    for (const auto kind : {seuclidean, mahalanobis}) {
      const std::vector<double> learned = learn_metric(sample.rows(), {{kind}});
      const std::vector<double> values =
          matrix_of(sample.rows(), {.kind = kind, .learned = learned});
      CHECK(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) ==
            doctest::Approx(2.0 * static_cast<double>(sample.d * sample.n * (sample.n - 1)))
                .epsilon(1e-9));
    }
  }
}

TEST_CASE("a distance of the caller's") {
  std::vector<std::string> words;
  words.reserve(90);
  for (size_t i = 0; i < 90; ++i) words.emplace_back(i % 3 * 30 + i % 7, 'a');
  const Data data = objects(words.data(), words.size());
  const auto gap = [](const std::string& a, const std::string& b) {
    return std::abs(static_cast<double>(a.size()) - static_cast<double>(b.size()));
  };
  const Metric metric = custom_metric<std::string>(gap);
  CHECK(matrix_of(data, metric)[1] == 31);
  check_methods(data, metric);

  const auto failing = [](const std::string&, const std::string&) -> double {
    throw std::range_error("no");
  };
  CHECK_THROWS_AS(dbscan(data, {.metric = custom_metric<std::string>(failing)}), std::range_error);
  CHECK_THROWS_AS(dbscan(data), std::invalid_argument);
}

}  // namespace
}  // namespace botrys::test
