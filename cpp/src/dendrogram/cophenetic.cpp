// How well a tree keeps the distances.
#include "base/check.hpp"
#include "dendrogram/layout.hpp"
#include "distance/distances.hpp"

namespace botrys {
namespace {

/// The heights at which one row joins the others.
class JoiningHeights {
 public:
  explicit JoiningHeights(const Dendrogram& tree)
      : tree_(tree), layout_(tree), parents_(2 * layout_.n_rows() - 1, none) {
    for (std::int64_t i = 0; i < std::ssize(tree.merges); ++i) {
      parents_[tree.merges[i].left] = parents_[tree.merges[i].right] = static_cast<Index>(i);
    }
  }

  /// Writes them for the rows after `row`.
  void after(size_t row, double* out, Buffer<double>& scratch) const {
    const size_t n = layout_.n_rows();
    double* by_place = room(scratch, n);
    for (auto own = static_cast<std::int64_t>(row); parents_[own] != none;
         own = std::ssize(layout_.rows) + parents_[own]) {
      const Merge& merge = tree_.merges[parents_[own]];
      const Range others = layout_.span(merge.left + merge.right - own);
      std::fill(by_place + others.begin, by_place + others.end, merge.height);
    }
    for (size_t other = row + 1; other < n; ++other) *out++ = by_place[layout_.starts[other]];
  }

 private:
  const Dendrogram& tree_;
  Layout layout_;
  /// The merge that takes each cluster.
  std::vector<Index> parents_;
};

/// Over pairs, with x a distance and y a height, both shifted and scaled.
struct Sums {
  double x = 0;
  double y = 0;
  double xx = 0;
  double yy = 0;
  double xy = 0;

  Sums operator+(const Sums& other) const {
    return {x + other.x, y + other.y, xx + other.xx, yy + other.yy, xy + other.xy};
  }
};

double greatest_height(const Dendrogram& tree) {
  return tree.merges.empty() ? 0 : std::ranges::max(tree.merges, {}, &Merge::height).height;
}

}  // namespace

void cophenetic_distances(const Dendrogram& tree, std::span<double> out, const Context& context) {
  const size_t n = tree.merges.size() + 1;
  require(out.size() == n * (n - 1) / 2, "out has room for ", out.size(), " distances, not ",
          n * (n - 1) / 2);
  Runner runner(context);
  const JoiningHeights heights(tree);
  PerWorker<Buffer<double>> scratch(runner);
  runner.ranges(n - 1, grain_for(n), [&](const Range& rows) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      heights.after(row, &out[row * (2 * n - row - 1) / 2], scratch[rows.worker]);
    }
  });
}

double cophenetic_correlation(const Dendrogram& tree, Data data, const PairwiseOptions& options,
                              const Context& context) {
  constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
  require_rows_of(tree, data);
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  const size_t n = distances.size();
  const double scale = 1 / greatest_height(tree);
  if (scale == infinity) return undefined;
  const JoiningHeights heights(tree);
  Block all;
  distances.load(Rows(Range{0, n}), all, runner);

  // The first pair is the origin, so that constant values give sums of exactly 0.
  struct Scratch {
    Buffer<double> tile;
    Buffer<double> heights;
    Buffer<double> by_place;
  };
  PerWorker<Scratch> scratches(runner);
  const size_t stride = round_up(n, strip_rows);
  const auto measure = [&](const Range& rows) {
    double* tile = room(scratches[rows.worker].tile, strip_rows * stride);
    distances.tile(all, rows, all, {rows.begin, n}, tile + rows.begin, stride);
    for (size_t i = 0; i < rows.size(); ++i)
      distances.finish(tile + i * stride + rows.begin, n - rows.begin);
    return tile;
  };
  const double x0 = measure({0, 1})[1];
  heights.after(0, room(scratches[0].heights, n), scratches[0].by_place);
  const double y0 = scratches[0].heights[0];

  runner.stage("comparing distances");
  const Sums sums = runner.sum(n, strip_rows, [&](const Range& rows) {
    Scratch& scratch = scratches[rows.worker];
    const double* tile = measure(rows);
    double* joins = room(scratch.heights, n);
    Sums total;
    for (size_t row = rows.begin; row < rows.end; ++row, tile += stride) {
      heights.after(row, joins + row + 1, scratch.by_place);
      for (size_t other = row + 1; other < n; ++other) {
        const double x = (tile[other] - x0) * scale;
        const double y = (joins[other] - y0) * scale;
        total = total + Sums{x, y, x * x, y * y, x * y};
      }
    }
    return total;
  });
  const double pairs = static_cast<double>(n) * static_cast<double>(n - 1) / 2;
  const double spread =
      std::sqrt(sums.xx - square(sums.x) / pairs) * std::sqrt(sums.yy - square(sums.y) / pairs);
  return spread > 0 ? std::clamp((sums.xy - sums.x * sums.y / pairs) / spread, -1.0, 1.0)
                    : undefined;
}

double agglomerative_coefficient(const Dendrogram& tree) {
  const auto n = std::ssize(tree.merges) + 1;
  const double top = greatest_height(tree);
  if (top == 0) return 0;
  double sum = 0;
  for (const Merge& merge : tree.merges) {
    sum += ((merge.left < n ? 1 : 0) + (merge.right < n ? 1 : 0)) * (1 - merge.height / top);
  }
  return sum / static_cast<double>(n);
}

}  // namespace botrys
