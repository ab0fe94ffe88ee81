// The index behind every neighbour search, and the one place that plans it.
#pragma once

#include <optional>

#include "distance/screen.hpp"
#include "neighbors/tree.hpp"

namespace botrys {

/// A leaf as lanes: lane l is position first + l.
struct Leaf {
  Index id = none;
  size_t first = 0;
  Mask members = 0;
};

/// A kd-tree whose leaves are tiles. Where boxes prune nothing, a search is tiled brute force at
/// little extra cost. Leaves hold the coordinates, or where that pays only their codes.
class NeighborIndex {
 public:
  /// Whether an index beats computing each distance once, for a job that searches repeatedly.
  static bool pays(const Points& points);
  static TreeShape shape_for(const Points& points);

  /// Indexes some rows, at least one. Borrows the points.
  NeighborIndex(const Points& points, Rows rows, Runner& runner);
  /// Borrows stored arrays. Unless they hold codes, `points` only has to give the metric.
  NeighborIndex(const Points& points, const PredictorView& stored);
  NeighborIndex(const NeighborIndex&) = delete;
  NeighborIndex& operator=(const NeighborIndex&) = delete;
  ~NeighborIndex() = default;

  /// Gives up the arrays of an index that was built. It works for as long as they last.
  Predictor release() { return std::move(owned_); }

  [[nodiscard]] size_t size() const { return arrays_.rows.size(); }
  /// The row at each position.
  [[nodiscard]] View<Index> rows() const { return arrays_.rows; }
  [[nodiscard]] size_t n_nodes() const { return arrays_.nodes.size() / Node::words; }
  [[nodiscard]] Node node(size_t id) const { return Node::at(arrays_.nodes, id); }
  [[nodiscard]] Leaf leaf(Index id) const {
    const Node span = node(id);
    const size_t offset = span.begin % strip_rows;
    return {id, span.begin - offset, first_bits(span.size()) << offset};
  }
  /// Left to right. Empty in an index that was stored.
  [[nodiscard]] View<Index> leaves() const { return leaves_; }
  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] bool is_screened() const { return screen_.has_value(); }
  /// A node's lows and then highs on the tree's axes.
  [[nodiscard]] const double* box(size_t id) const {
    return &arrays_.boxes[2 * arrays_.axes.size() * id];
  }

  /// Reads a point of this leaf again, after it has moved. Boxes only grow.
  void refresh(Index leaf, size_t position);

  /// For every node: of_leaf(node) for a leaf, or else join(left's value, right's value).
  template <class OfLeaf, class Join>
  auto summarize(Runner& runner, const OfLeaf& of_leaf, const Join& join) const {
    Buffer<decltype(of_leaf(Node{}))> values(n_nodes());
    runner.ranges(leaves_.size(), grain_for(64), [&](const Range& range) {
      for (size_t i = range.begin; i < range.end; ++i)
        values[leaves_[i]] = of_leaf(node(leaves_[i]));
    });
    for (size_t id = n_nodes(); id-- > 0;) {
      if (const Index child = node(id).child; child != 0) {
        values[id] = join(values[child], values[child + 1]);
      }
    }
    return values;
  }

 private:
  friend class Search;

  void index_times(Runner& runner);

  const Points& points_;
  Predictor owned_;
  PredictorView arrays_;
  std::optional<Screen> screen_;
  std::vector<Index> leaves_;
  Buffer<double> scratch_;
  Buffer<Word> coded_;
};

}  // namespace botrys
