// The optimal leaf ordering of Bar-Joseph, Gifford and Jaakkola (2001).
#include <array>
#include <utility>

#include "base/check.hpp"
#include "dendrogram/layout.hpp"
#include "distance/distances.hpp"

namespace botrys {
namespace {

/// Rows are named by their places in the given tree, so that a cluster is a range.
class Orderer {
 public:
  Orderer(const Dendrogram& tree, const Distances& distances, Runner& runner)
      : tree_(tree),
        layout_(tree),
        distances_(distances),
        runner_(runner),
        n_(layout_.n_rows()),
        stride_(round_up(n_, 16) + strip_rows),
        costs_(n_ * stride_ + overread),
        scratch_(runner) {
    runner.items(costs_.size(), [&](size_t i) { costs_[i] = 0; });
  }

  /// Finds the costs between the two parts of a merge from the costs within them.
  void price(const Merge& merge) {
    const auto [left, right] = measure(merge);
    const auto& min_plus = simd::kernels().merges.min_plus;
    for (const Side& from : sides_of(merge.left)) {
      const size_t grain = grain_for(right.size() * (left.size() + right.size()) / 8, 16);
      runner_.ranges(from.ends.size(), grain, [&](const Range& part) {
        const size_t top = from.ends.begin + part.begin;
        // The cheapest way from each of these rows through the left part to each row of the right.
        double* entries = room(scratch_[part.worker], part.size() * right.size());
        min_plus({cost(top, from.opposite.begin), stride_, gap(from.opposite.begin - left.begin, 0),
                  gap_stride_, entries, right.size(), part.size(), from.opposite.size(),
                  right.size()});
        for (const Side& to : sides_of(merge.right)) {
          if (to.ends.size() == 0) continue;
          min_plus({entries + (to.opposite.begin - right.begin), right.size(),
                    cost(to.opposite.begin, to.ends.begin), stride_, cost(top, to.ends.begin),
                    stride_, part.size(), to.opposite.size(), to.ends.size()});
        }
      });
    }
    runner_.ranges(right.size(), grain_for(2 * left.size(), 8), [&](const Range& part) {
      for (size_t a = left.begin; a < left.end; ++a) {
        for (size_t b = right.begin + part.begin; b < right.begin + part.end; ++b)
          *cost(b, a) = *cost(a, b);
      }
    });
  }

  /// Follows the cheapest order down from the root.
  Dendrogram turned() {
    Dendrogram result = tree_;
    std::vector<Ends> ends(2 * n_ - 1);
    const auto [left, right] =
        std::pair(layout_.span(tree_.merges.back().left), layout_.span(tree_.merges.back().right));
    ends.back() = cheapest(left, right, [&](size_t a, size_t b) { return *cost(a, b); });
    for (size_t i = n_ - 1; i-- > 0;) {
      runner_.advance(1 - static_cast<double>(i) / n_);
      Merge& merge = result.merges[i];
      const auto [first, last] = ends[n_ + i];
      const bool turns = first > last;
      const Ends outer = std::minmax({first, last});
      const auto parts = measure(merge);
      const auto [a, b] = cheapest(opposite_of(merge.left, outer.first),
                                   opposite_of(merge.right, outer.second), [&](size_t u, size_t w) {
                                     return *cost(outer.first, u) +
                                            *gap(u - parts[0].begin, w - parts[1].begin) +
                                            *cost(outer.second, w);
                                   });
      ends[merge.left] = turns ? Ends(a, last) : Ends(first, a);
      ends[merge.right] = turns ? Ends(first, b) : Ends(b, last);
      if (turns) std::swap(merge.left, merge.right);
    }
    return result;
  }

 private:
  /// The places of a cluster's first and last row in an order.
  using Ends = std::pair<size_t, size_t>;
  /// If an order of a cluster has one of `ends` at one end, it has one of `opposite` at the other.
  struct Side {
    Range ends;
    Range opposite;
  };
  static constexpr size_t overread = 32;

  /// The least length of an order with these ends, of the smallest cluster that has both.
  double* cost(size_t a, size_t b) { return &costs_[a * stride_ + b]; }
  double* gap(size_t in_left, size_t in_right) { return &gaps_[in_left * gap_stride_ + in_right]; }

  [[nodiscard]] std::array<Side, 2> sides_of(std::int64_t cluster) const {
    if (std::cmp_less(cluster, n_))
      return {Side{layout_.span(cluster), layout_.span(cluster)}, Side{}};
    const Merge& merge = tree_.merges[cluster - n_];
    const Range left = layout_.span(merge.left);
    const Range right = layout_.span(merge.right);
    return {Side{left, right}, Side{right, left}};
  }

  [[nodiscard]] Range opposite_of(std::int64_t cluster, size_t place) const {
    const auto sides = sides_of(cluster);
    return sides[place < sides[0].ends.end ? 0 : 1].opposite;
  }

  /// Fills the gaps with the distances between a merge's parts, and returns the parts.
  std::array<Range, 2> measure(const Merge& merge) {
    const std::array parts{layout_.span(merge.left), layout_.span(merge.right)};
    for (size_t i = 0; i < 2; ++i)
      distances_.load({&layout_.rows[parts[i].begin], parts[i].size()}, blocks_[i]);
    gap_stride_ = round_up(parts[1].size(), strip_rows);
    std::fill_n(
        room(gaps_, parts[0].size() * gap_stride_ + overread) + parts[0].size() * gap_stride_,
        overread, 0);
    runner_.ranges(parts[0].size(), grain_for(gap_stride_ * distances_.cost(), 8),
                   [&](const Range& rows) {
                     distances_.tile(blocks_[0], rows, blocks_[1], blocks_[1].all(),
                                     gap(rows.begin, 0), gap_stride_);
                     distances_.finish(gap(rows.begin, 0), rows.size() * gap_stride_);
                   });
    return parts;
  }

  template <class Cost>
  static Ends cheapest(const Range& as, const Range& bs, const Cost& cost_of) {
    Ends best(as.begin, bs.begin);
    double least = infinity;
    for (size_t a = as.begin; a < as.end; ++a) {
      for (size_t b = bs.begin; b < bs.end; ++b) {
        if (const double total = cost_of(a, b); total < least) {
          least = total;
          best = {a, b};
        }
      }
    }
    return best;
  }

  const Dendrogram& tree_;
  Layout layout_;
  const Distances& distances_;
  Runner& runner_;
  size_t n_;
  size_t stride_;
  Buffer<double> costs_;
  Block blocks_[2];
  Buffer<double> gaps_;
  size_t gap_stride_ = 0;
  PerWorker<Buffer<double>> scratch_;
};

}  // namespace

Dendrogram optimal_leaf_ordering(const Dendrogram& tree, Data data, const PairwiseOptions& options,
                                 const Context& context) {
  require_rows_of(tree, data);
  require_memory(1.25 * square(static_cast<double>(data.rows)) * sizeof(double),
                 message("the optimal leaf order of ", data.rows, " rows"),
                 "The plain leaf order takes linear memory");
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  if (tree.merges.empty()) return tree;
  runner.stage("pricing orders");
  Orderer orderer(tree, distances, runner);
  for (const Merge& merge : tree.merges) orderer.price(merge);
  runner.stage("turning branches");
  return orderer.turned();
}

}  // namespace botrys
