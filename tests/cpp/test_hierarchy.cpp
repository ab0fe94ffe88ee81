#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

/// Replays the merges on the distances between clusters, and counts those that join a closest pair
/// before the first that does not. A closer pair elsewhere is caught when one of its two merges.
std::size_t count_valid_merges(const Dendrogram& tree, Matrix matrix, Linkage method) {
  const std::size_t n = matrix.n;
  std::vector<std::size_t> slots(n);
  std::iota(slots.begin(), slots.end(), 0);
  std::vector<std::int64_t> sizes(n, 1);  // by slot; 0 once merged away
  double height = 0;
  for (const Merge& merge : tree.merges) {
    const std::size_t a = slots.at(merge.left);
    const std::size_t b = slots.at(merge.right);
    bool valid = merge.left < merge.right && sizes[a] > 0 && sizes[b] > 0 &&
                 merge.size == sizes[a] + sizes[b] && merge.height == matrix(a, b) &&
                 merge.height >= height;
    height = merge.height;
    for (std::size_t c = 0; c < n; ++c) {
      if (c == a || c == b || sizes[c] == 0) continue;
      const auto [near, far] = std::minmax({matrix(a, c), matrix(b, c)});
      valid = valid && near >= height;
      matrix.values[a * n + c] = matrix.values[c * n + a] = method == Linkage::single ? near : far;
    }
    if (!valid) break;
    sizes[a] = merge.size;
    sizes[b] = 0;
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
