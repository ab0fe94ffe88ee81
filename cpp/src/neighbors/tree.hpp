// Building a kd-tree.
#pragma once

#include "distance/points.hpp"

namespace botrys {

/// A node covers positions [begin, end) of the tree's order of rows. The root is node 0, and
/// children come after their parents.
struct Node {
  Index begin = 0;
  Index end = 0;
  /// The left child, which the right one follows; 0 in a leaf.
  Index child = 0;
  Index parent = none;
  /// Which of the tree's axes parts the children, unless time does.
  Index axis = 0;

  /// Nodes are stored as this many integers.
  static constexpr size_t words = 5;
  static Node at(View<Index> nodes, size_t id) {
    const Index* node = &nodes[id * words];
    return {node[0], node[1], node[2], node[3], node[4]};
  }

  [[nodiscard]] bool is_leaf() const { return child == 0; }
  [[nodiscard]] size_t size() const { return static_cast<size_t>(end - begin); }
};

/// More axes prune little more, and make every box dearer.
inline constexpr size_t most_axes = 16;

struct TreeShape {
  /// A leaf's strips hold at most this many rows, its neighbours' included.
  size_t leaf_lanes;
  /// Whether to fill every leaf but the last, at the price of worse boxes.
  bool full_leaves;
};

/// Fills `axes` (the widest coordinates, ascending), `rows`, `nodes`, and `boxes` (each node's lows
/// and then highs on those axes).
void build_tree(const Points& points, Rows rows, TreeShape shape, Predictor& tree, Runner& runner);

/// The rows, in an order that keeps neighbours together.
Buffer<Index> spatial_order(const Points& points, Rows rows, Runner& runner);

/// The leaves, left to right.
std::vector<Index> leaves_of(View<Index> nodes);

}  // namespace botrys
