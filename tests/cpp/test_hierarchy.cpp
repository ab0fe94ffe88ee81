#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

/// A third cluster's distance to a merged one (Lance and Williams), squared for the last three.
double merged(Linkage method, double a, double b, double height, double n_a, double n_b, double n) {
  if (method == Linkage::single) return std::min(a, b);
  if (method == Linkage::complete) return std::max(a, b);
  if (method == Linkage::ward)
    return ((n_a + n) * a + (n_b + n) * b - n * height) / (n_a + n_b + n);
  const bool halves = method == Linkage::weighted || method == Linkage::median;
  const double share = halves ? 0.5 : n_a / (n_a + n_b);
  return share * a + (1 - share) * b - (method > Linkage::ward ? share * (1 - share) * height : 0);
}

/// Replays the merges on the distances between clusters, and counts those that join a closest pair
/// before the first that does not. A closer pair elsewhere is caught when one of its two merges.
std::size_t count_valid_merges(const Dendrogram& tree, Matrix matrix, Linkage method) {
  const std::size_t n = matrix.n;
  const bool squared = method >= Linkage::ward;
  const double slack = method <= Linkage::complete ? 0 : 1e-9;
  for (double& value : matrix.values) value *= squared ? value : 1;
  std::vector<std::size_t> slots(n);
  std::iota(slots.begin(), slots.end(), 0);
  std::vector<double> sizes(n, 1);  // by slot; 0 once merged away
  std::vector<double> highest(n);   // by slot: the highest merge since it was made
  for (const Merge& merge : tree.merges) {
    const std::size_t a = slots.at(merge.left);
    const std::size_t b = slots.at(merge.right);
    const double height = merge.height * (squared ? merge.height : 1);
    bool valid = merge.left < merge.right && sizes[a] > 0 && sizes[b] > 0 &&
                 merge.size == std::llround(sizes[a] + sizes[b]) &&
                 std::abs(height - matrix(a, b)) <= slack * height;
    for (double& since : highest) since = std::max(since, height);
    for (std::size_t c = 0; c < n; ++c) {
      if (c == a || c == b || sizes[c] == 0) continue;
      for (const std::size_t own : {a, b})
        valid = valid && matrix(own, c) >= (1 - slack) * std::min(highest[own], highest[c]);
      matrix.values[a * n + c] = matrix.values[c * n + a] =
          merged(method, matrix(a, c), matrix(b, c), matrix(a, b), sizes[a], sizes[b], sizes[c]);
    }
    if (!valid) break;
    sizes[a] += sizes[b];
    sizes[b] = highest[a] = 0;
    slots.push_back(a);
  }
  return slots.size() - n;
}

std::vector<double> upper_triangle(const Matrix& matrix) {
  std::vector<double> pairs;
  for (std::size_t i = 0; i < matrix.n; ++i) {
    for (std::size_t j = i + 1; j < matrix.n; ++j) pairs.push_back(matrix(i, j));
  }
  return pairs;
}

TEST_CASE("every merge of an exact route joins a closest pair") {
  for (const Sample& sample : samples()) {
    const Matrix matrix(sample);
    const std::vector<double> pairs = upper_triangle(matrix);
    const Data distances = sample.d % 2 == 0 ? condensed(pairs.data(), sample.n) : matrix.square();
    for (const LinkageOptions& options :
         {LinkageOptions{Linkage::single, sample.metric},
          LinkageOptions{Linkage::single, sample.metric, LinkageAlgorithm::slink},
          LinkageOptions{Linkage::complete, sample.metric}}) {
      for (const Data data : {sample.rows(), distances}) {
        INFO(sample.name(), ", method ", static_cast<int>(options.method), ", algorithm ",
             static_cast<int>(options.algorithm), ", layout ", static_cast<int>(data.layout));
        CHECK(count_valid_merges(linkage(data, options), matrix, options.method) == sample.n - 1);
      }
    }
  }
}

TEST_CASE("every merge of a mean or of centres joins a closest pair") {
  for (int turn = 0; const Sample& sample : samples()) {
    const bool is_euclidean = sample.metric.kind == Metric::Kind::euclidean;
    const auto method =
        static_cast<Linkage>(static_cast<int>(Linkage::average) + turn++ % (is_euclidean ? 5 : 2));
    INFO(sample.name(), ", method ", static_cast<int>(method));
    const Matrix matrix(sample);
    for (const Data data : {sample.rows(), matrix.square()}) {
      CHECK(count_valid_merges(linkage(data, {method, sample.metric}), matrix, method) ==
            sample.n - 1);
    }
  }
}

TEST_CASE("the last merge of many rows is at their mean distance") {
  // Far too many distinct points for the matrix, in two groups that are 1e9 apart.
  constexpr std::size_t half = 25'000;
  std::vector<double> values(2 * half);
  for (std::size_t i = 0; i < half; ++i) values[half + i] = 1e9 + (values[i] = std::sqrt(i));
  const Dendrogram tree =
      linkage(dense(values.data(), values.size(), 1), {.method = Linkage::average});
  CHECK(tree.merges.back().height == doctest::Approx(1e9).epsilon(1e-12));
}

TEST_CASE("a complete graph constrains nothing, and a path allows only neighbours") {
  const Sample sample({.n = 90, .d = 3});
  std::vector<std::int64_t> starts{0};
  std::vector<Index> columns;
  for (Index row = 0; row < 90; ++row) {
    for (Index column = 0; column < row; ++column) columns.push_back(column);
    starts.push_back(std::ssize(columns));
  }
  for (const Linkage method : {Linkage::single, Linkage::average, Linkage::ward}) {
    const Dendrogram tree =
        linkage(sample.rows(), {.method = method, .connectivity = {starts, columns}});
    CHECK(count_valid_merges(tree, Matrix(sample), method) == 89);
  }
  // The path lacks the step from row 2 to row 3, so its halves are joined at their closest rows.
  const std::vector<double> values{0, 10, 1, 30, 31};
  starts = {0, 1, 2, 2, 3, 3};
  columns = {1, 2, 4};
  CHECK(count_components({starts, columns}) == 2);
  CHECK(linkage_matrix(linkage(dense(values.data(), 5, 1), {.connectivity = {starts, columns}})) ==
        std::vector<double>{3, 4, 1, 2, 1, 2, 9, 2, 0, 6, 10, 3, 5, 7, 20, 5});
}

TEST_CASE("DIANA's heights are diameters") {
  for (const Sample& sample : samples()) {
    if (sample.n > 700) continue;
    INFO(sample.name());
    const Matrix matrix(sample);
    const Dendrogram tree = diana(sample.rows(), {sample.metric});
    std::vector<double> joins(sample.n * (sample.n - 1) / 2);
    cophenetic_distances(tree, joins);
    CHECK(std::ranges::equal(upper_triangle(matrix), joins, std::less_equal()));
    CHECK(tree.merges.back().height == std::ranges::max(matrix.values));
  }
}

TEST_CASE("CURE with representatives at the mean is centroid linkage") {
  for (const std::size_t d : {2, 20}) {
    const Sample sample({.n = 700, .d = d});
    CHECK(cure(sample.rows(), {.n_clusters = 9, .shrink = 1}).labels ==
          cut(linkage(sample.rows(), {.method = Linkage::centroid}), 9));
  }
}

TEST_CASE("a tree can be cut, ordered and written") {
  const std::vector<float> values = {0, 11, 5, 1};
  const Data points = dense(values.data(), 4, 1);
  const Dendrogram tree = from_linkage_matrix(linkage_matrix(linkage(points)));
  CHECK(cut(tree, 3) == std::vector<Label>{0, 1, 2, 0});
  CHECK(cut_at_height(tree, 4) == std::vector<Label>{0, 1, 0, 0});
  CHECK(fcluster(tree, {2, CutCriterion::maxclust}) == std::vector<Label>{1, 2, 1, 1});
  CHECK(leaf_order(tree) == std::vector<Index>{1, 2, 0, 3});
  CHECK(leaf_order(optimal_leaf_ordering(tree, points)) == std::vector<Index>{1, 2, 3, 0});
  CHECK(newick(tree, std::vector<std::string>{"a", "b'", "c", "d"}) ==
        "('b''':6,('c':4,('a':1,'d':1):3):2);");
  CHECK(agglomerative_coefficient(tree) == doctest::Approx(0.5));
  CHECK_THROWS_AS(from_linkage_matrix(std::vector<double>{0, 0, 1, 2}), std::invalid_argument);
}

TEST_CASE("the optimal order of points on a line is their own") {
  const Sample sample({.shape = Shape::uniform, .n = 300, .d = 1});
  const Dendrogram tree = linkage(sample.rows(), {.method = Linkage::ward});
  const std::vector<Index> order = leaf_order(optimal_leaf_ordering(tree, sample.rows()));
  const auto value = [&](Index row) { return sample.values[row]; };
  CHECK((std::ranges::is_sorted(order, {}, value) ||
         std::ranges::is_sorted(order, std::greater(), value)));
  CHECK(cophenetic_correlation(tree, sample.rows()) ==
        cophenetic_correlation(tree, Matrix(sample).square()));
}

TEST_CASE("no cluster of CLINK is wider than its height, from points or from distances") {
  for (const Sample& sample : samples()) {
    INFO(sample.name());
    const Matrix matrix(sample);
    const LinkageOptions options{Linkage::complete, sample.metric, LinkageAlgorithm::clink};
    const Dendrogram tree = linkage(sample.rows(), options);
    CHECK(linkage_matrix(tree) == linkage_matrix(linkage(matrix.square(), options)));

    std::vector<std::vector<std::size_t>> members;
    members.reserve(2 * sample.n);
    for (std::size_t i = 0; i < sample.n; ++i) members.push_back({i});
    int too_far = 0;
    for (const Merge& merge : tree.merges) {
      std::vector<std::size_t> left = std::move(members.at(merge.left));
      const std::vector<std::size_t> right = std::move(members.at(merge.right));
      for (const std::size_t i : left) {
        too_far +=
            std::ranges::count_if(right, [&](auto j) { return matrix(i, j) > merge.height; });
      }
      left.insert(left.end(), right.begin(), right.end());
      members.push_back(std::move(left));
    }
    CHECK(too_far == 0);
    CHECK(members.back().size() == sample.n);
  }
}

TEST_CASE("the linkage matrix is SciPy's") {
  const std::vector<float> values = {0, 1, 5, 11};
  CHECK(linkage_matrix(linkage(dense(values.data(), 4, 1))) ==
        std::vector<double>{0, 1, 1, 2, 2, 4, 4, 3, 3, 5, 6, 4});
}

TEST_CASE("complete linkage refuses what cannot fit") {
  const Sample sample({.shape = Shape::uniform, .n = 1'000'000, .d = 16, .float32 = true});
  CHECK_THROWS_AS(linkage(sample.rows(), {.method = Linkage::complete}), TooLarge);
}

}  // namespace
}  // namespace botrys::test
