// Flat clusters from a tree.
#include <botrys/dendrogram.hpp>
#include <numeric>

#include "base/check.hpp"
#include "base/labels.hpp"

namespace botrys {
namespace {

/// For each merge, the greatest of the values at it and below it.
std::vector<double> greatest_below(const Dendrogram& tree, std::vector<double> values) {
  const auto n = std::ssize(tree.merges) + 1;
  for (size_t i = 0; i < values.size(); ++i) {
    for (const std::int64_t part : {tree.merges[i].left, tree.merges[i].right}) {
      if (part >= n) values[i] = std::max(values[i], values[part - n]);
    }
  }
  return values;
}

std::vector<double> heights_of(const Dendrogram& tree) {
  std::vector<double> heights(tree.merges.size());
  std::ranges::transform(tree.merges, heights.begin(), &Merge::height);
  return heights;
}

/// How many standard deviations each merge is above the mean of those within `depth` levels.
std::vector<double> inconsistencies(const Dendrogram& tree, int depth) {
  struct Spread {
    double count = 1;
    double mean = 0;
    double squares = 0;
  };
  const auto n = std::ssize(tree.merges) + 1;
  std::vector<Spread> spreads(n - 1);
  for (size_t i = 0; i < spreads.size(); ++i) spreads[i].mean = tree.merges[i].height;
  bool grew = true;
  for (int level = 1; level < depth && grew; ++level) {
    grew = false;
    // From the top, so that the parts still hold the level before.
    for (size_t i = spreads.size(); i-- > 0;) {
      Spread own{1, tree.merges[i].height, 0};
      for (const std::int64_t part : {tree.merges[i].left, tree.merges[i].right}) {
        if (part < n) continue;
        const Spread& other = spreads[part - n];
        const double gap = other.mean - own.mean;
        const double share = other.count / (own.count + other.count);
        own = {own.count + other.count, own.mean + share * gap,
               own.squares + other.squares + own.count * share * gap * gap};
      }
      grew |= own.count > spreads[i].count;
      spreads[i] = own;
    }
  }
  std::vector<double> values(spreads.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const auto [count, mean, squares] = spreads[i];
    if (squares > 0) values[i] = (tree.merges[i].height - mean) / std::sqrt(squares / (count - 1));
  }
  return values;
}

/// Labels the clusters that the merges up to a level make. They are numbered from 0 as SciPy meets
/// them: from left to right, but a merge before a lone row.
std::vector<Label> flatten_at(const Dendrogram& tree, const std::vector<double>& levels, double t) {
  const auto is_kept = [&](std::int64_t i) { return levels[i] <= t; };
  const auto n = std::ssize(tree.merges) + 1;
  std::vector<Label> counts(2 * n - 1, 1);
  for (std::int64_t i = 0; i < n - 1; ++i) {
    if (!is_kept(i)) counts[n + i] = counts[tree.merges[i].left] + counts[tree.merges[i].right];
  }
  std::vector<Label> labels(2 * n - 1);
  for (std::int64_t i = n - 1; i-- > 0;) {
    auto [first, second] = std::pair(tree.merges[i].left, tree.merges[i].right);
    if (first < n && second >= n) std::swap(first, second);
    labels[first] = labels[n + i];
    labels[second] = labels[n + i] + (is_kept(i) ? 0 : counts[first]);
  }
  return {labels.begin(), labels.begin() + n};
}

/// The clusters of a cut, as Numbering::by_heap has them. The standard leaves the layout of its own
/// heaps open.
std::vector<std::int64_t> heap_of_clusters(const Dendrogram& tree, size_t count) {
  const auto n = std::ssize(tree.merges) + 1;
  std::vector<std::int64_t> heap{2 * n - 2};
  while (heap.size() < count) {
    const Merge& undone = tree.merges[heap[0] - n];
    heap.push_back(undone.left);
    for (size_t i = heap.size() - 1; heap[i] > heap[(i - 1) / 2]; i = (i - 1) / 2)
      std::swap(heap[i], heap[(i - 1) / 2]);
    heap[0] = undone.right;
    for (size_t i = 0, child = 1; child < heap.size(); i = child, child = 2 * i + 1) {
      if (child + 1 < heap.size() && heap[child + 1] > heap[child]) ++child;
      if (heap[i] > heap[child]) break;
      std::swap(heap[i], heap[child]);
    }
  }
  return heap;
}

}  // namespace

std::vector<Label> cut(const Dendrogram& tree, int n_clusters, Numbering numbering) {
  const size_t n = tree.merges.size() + 1;
  check_cluster_count(n_clusters, n, {});
  std::vector<Label> labels(2 * n - 1);
  for (Label next = 0; const std::int64_t cluster : heap_of_clusters(tree, n_clusters))
    labels[cluster] = next++;
  for (size_t i = n - n_clusters; i-- > 0;)
    labels[tree.merges[i].left] = labels[tree.merges[i].right] = labels[n + i];
  labels.resize(n);
  if (numbering == Numbering::by_first_rows) number_by_first_rows(labels);
  return labels;
}

std::vector<Label> cut_at_height(const Dendrogram& tree, double height) {
  require(!std::isnan(height), "height must be a number, not NaN");
  std::vector<Label> labels = flatten_at(tree, greatest_below(tree, heights_of(tree)), height);
  number_by_first_rows(labels);
  return labels;
}

std::vector<Label> fcluster(const Dendrogram& tree, const FclusterOptions& options) {
  require(!std::isnan(options.t), "t must be a number, not NaN");
  require_at_least("depth", options.depth, 1);
  const std::vector<double> levels = greatest_below(
      tree, options.criterion == CutCriterion::inconsistent ? inconsistencies(tree, options.depth)
                                                            : heights_of(tree));
  double t = options.t;
  if (options.criterion == CutCriterion::maxclust) {
    require_at_least("t", t, 1);
    if (t >= static_cast<double>(levels.size() + 1)) {
      std::vector<Label> apart(levels.size() + 1);
      std::iota(apart.begin(), apart.end(), 1);
      return apart;
    }
    std::vector<double> sorted = levels;
    const auto last_kept = sorted.end() - static_cast<std::ptrdiff_t>(t);
    std::ranges::nth_element(sorted, last_kept);
    t = *last_kept;
  }
  std::vector<Label> labels = flatten_at(tree, levels, t);
  for (Label& label : labels) ++label;
  return labels;
}

}  // namespace botrys
