// Searching an index with up to 64 nearby queries at once.
#pragma once

#include "neighbors/index.hpp"

namespace botrys {

/// What a search asks and tells. A visitor derives from this, hides what it needs to, and adds
/// found(leaf, query's lane, lanes within its radius, their reduced distances by lane).
struct Visitor {
  /// If false, `found` may get no distances.
  static constexpr bool needs_distances = true;
  /// If true, it may get lower bounds instead, and lanes that are beyond the radius.
  static constexpr bool takes_bounds = false;
  /// Those of the queries that could find something of interest in a node.
  static Mask wanted(Index /*node*/, Mask queries) { return queries; }
  /// The lanes of a leaf that are of interest to a query.
  static Mask targets(const Leaf& leaf, size_t /*query*/) { return leaf.members; }
};

/// One thread's packet of queries. Begin it, set `active` and `radius`, and run it; the visitor may
/// shrink both as it goes.
class Search {
 public:
  Mask active = 0;
  /// Reduced, and inclusive.
  alignas(64) double radius[64] = {};

  /// The queries are the index's own leaf, in its lanes.
  void begin(const NeighborIndex& index, const Leaf& leaf);
  /// The queries are up to 64 rows of other points, in the first lanes.
  void begin(const NeighborIndex& index, const Points& queries, Rows rows);

  /// The queries' coordinates, as strips.
  [[nodiscard]] const double* strips() const { return strips_; }

  /// The distances within the own leaf, in rows of 64, one for each member.
  const double* own_distances();

  template <class Visit>
  void own_leaf(Visit& visitor) {
    visit_leaf(own_, active, visitor);
  }

  /// Every leaf but the own one, nearer branches first.
  template <class Visit>
  void other_leaves(Visit& visitor) {
    const double reach = reach_on_an_axis();
    const double* own = box(own_.id);
    for (Index id = own_.id; id != 0 && active != 0;) {
      const Index parent = index_->node(id).parent;
      const Node fork = index_->node(parent);
      const Index sibling = fork.child + (id == fork.child ? 1 : 0);
      // Most branches are ruled out by the one axis that parts them from the own leaf.
      const double* other = box(sibling);
      const double gap = std::max(other[fork.axis] - own[n_axes_ + fork.axis],
                                  own[fork.axis] - other[n_axes_ + fork.axis]);
      if (gap <= reach) descend(sibling, visitor);
      id = parent;
    }
  }

  /// Every leaf. Each query first sees the leaf where it would lie, and later that leaf again.
  template <class Visit>
  void all_leaves(Visit& visitor) {
    for (waiting_.assign(1, {0, active}); !waiting_.empty();) {
      const auto [id, queries] = waiting_.back();
      waiting_.pop_back();
      const Node node = index_->node(id);
      if (node.is_leaf()) {
        const Mask wanted = visitor.wanted(id, queries);
        if (wanted != 0) visit_leaf(index_->leaf(id), wanted, visitor);
        continue;
      }
      const Mask left = left_of(node, queries);
      if (left != queries) waiting_.emplace_back(node.child + 1, queries & ~left);
      if (left != 0) waiting_.emplace_back(node.child, left);
    }
    if (!index_->node(0).is_leaf()) descend(0, visitor);
  }

  /// Every leaf once, for radii that stay as they are.
  template <class Visit>
  void each_leaf(Visit& visitor) {
    descend(0, visitor);
  }

 private:
  template <class Visit>
  void descend(Index top, Visit& visitor) {
    for (waiting_.assign(1, {top, active}); !waiting_.empty();) {
      auto [id, queries] = waiting_.back();
      waiting_.pop_back();
      queries &= active;
      if (queries != 0) queries = visitor.wanted(id, queries);
      if (queries != 0) queries = near_box(id, queries);
      if (queries == 0) continue;
      const Node node = index_->node(id);
      if (node.is_leaf()) {
        visit_leaf(index_->leaf(id), queries, visitor);
        continue;
      }
      const Index nearer = left_of(node, bit(lowest_lane(queries))) != 0 ? 0 : 1;
      waiting_.emplace_back(node.child + 1 - nearer, queries);
      waiting_.emplace_back(node.child + nearer, queries);
    }
  }

  template <class Visit>
  void visit_leaf(const Leaf& leaf, Mask queries, Visit& visitor) {
    measure(leaf, queries);
    Mask finders = 0;
    for (size_t i = 0; i < count_; ++i) finders |= Mask{(hits_[i] & leaf.members) != 0} << i;
    if (finders == 0) return;
    if (index_->screen_) {
      for_each_lane(finders, [&](size_t i) { hits_[i] &= visitor.targets(leaf, lanes_[i]); });
      if (Visit::takes_bounds) {
        estimate(*index_->screen_, leaf, finders);
      } else {
        confirm(*index_->screen_, leaf, finders, Visit::needs_distances);
      }
    }
    for_each_lane(finders, [&](size_t i) {
      const Mask hits = hits_[i] & visitor.targets(leaf, lanes_[i]);
      if (hits != 0) visitor.found(leaf, lanes_[i], hits, distances_ + 64 * i);
    });
  }

  [[nodiscard]] const double* box(size_t id) const { return boxes_ + 2 * n_axes_ * id; }

  [[nodiscard]] Mask near_box(Index id, Mask queries) const {
    if (time_kernels_ != nullptr) {
      queries = time_kernels_->near_box(times_, 1, infinity, &index_->arrays_.time_spans[2 * id],
                                        time_radius_, queries);
    }
    return kernels_->near_box(sketch_, n_axes_, p_, box(id), radius, queries);
  }

  [[nodiscard]] Mask left_of(const Node& node, Mask queries) const {
    const double divide =
        (box(node.child)[n_axes_ + node.axis] + box(node.child + 1)[node.axis]) / 2;
    Mask left = 0;
    for_each_lane(queries, [&](size_t lane) {
      left |= Mask{strip_row(sketch_, lane, n_axes_)[node.axis * strip_rows] <= divide} << lane;
    });
    return left;
  }

  /// No active query has a neighbour that differs from it by more than this in a coordinate.
  [[nodiscard]] double reach_on_an_axis() const;

  void bind(const NeighborIndex& index, const Points& queries, Rows rows, const double* strips);
  /// Lists the queries, and for each the lanes of the leaf that may be within its radius.
  void measure(const Leaf& leaf, Mask queries);
  /// The same without codes, and so exactly.
  void measure_exactly(const Leaf& leaf, const double* strips);
  /// Removes from the hits those that are too far in time.
  void keep_timely(const Leaf& leaf);
  /// Writes lower bounds for the listed queries.
  void estimate(const Screen& screen, const Leaf& leaf, Mask listed);
  /// Removes from the listed queries' hits those that only the codes put within the radius.
  void confirm(const Screen& screen, const Leaf& leaf, Mask listed, bool needs_distances);

  const NeighborIndex* index_ = nullptr;
  const simd::NormKernels* kernels_ = nullptr;
  const double* boxes_ = nullptr;
  size_t n_axes_ = 0;
  double p_ = 2;
  Leaf own_;
  std::vector<std::pair<Index, Mask>> waiting_;

  // The queries: their source, coordinates, coordinates on the tree's axes, and codes.
  const Points* points_ = nullptr;
  Rows rows_{nullptr, 0};
  const double* strips_ = nullptr;
  const double* sketch_ = nullptr;
  const Word* codes_ = nullptr;
  Buffer<double> packed_;
  Buffer<double> sketched_;
  Buffer<Word> coded_;
  /// Null if the points have no times.
  const simd::NormKernels* time_kernels_ = nullptr;
  double times_[64];
  double time_radius_[64];
  /// The least scores that may be, and that must be, within the radius they were worked out for.
  double scored_radius_[64];
  Word possible_[64];
  Word certain_[64];

  // The leaf being visited.
  size_t count_ = 0;
  std::uint8_t lanes_[64];
  Mask hits_[64];
  alignas(64) double distances_[64 * 64];
  alignas(64) Word scores_[64 * 64];
  Buffer<double> scratch_;
  Buffer<double> time_gaps_;
};

/// Calls work(search, leaf, worker) for each of the index's leaves.
template <class Work>
void for_each_leaf(const NeighborIndex& index, Runner& runner, const Work& work) {
  PerWorker<Search> searches(runner);
  const size_t grain = grain_for(2048 * index.points().dims());
  runner.ranges(index.leaves().size(), grain, [&](const Range& range) {
    for (size_t i = range.begin; i < range.end; ++i) {
      work(searches[range.worker], index.leaf(index.leaves()[i]), range.worker);
    }
  });
}

/// Gathers the rows into packets of neighbours, and calls work(search, packet's rows, worker) with
/// each begun and wholly active.
template <class Work>
void for_each_packet(const NeighborIndex& index, const Points& queries, Rows rows, Runner& runner,
                     const Work& work) {
  if (rows.count == 0) return;
  Predictor tree;
  build_tree(queries, rows, NeighborIndex::shape_for(queries), tree, runner);
  const std::vector<Index> leaves = leaves_of(tree.nodes);
  PerWorker<Search> searches(runner);
  runner.each(leaves.size(), [&](size_t task, size_t worker) {
    const Node leaf = Node::at(tree.nodes, leaves[task]);
    const Rows packet(&tree.rows[leaf.begin], leaf.size());
    searches[worker].begin(index, queries, packet);
    work(searches[worker], packet, worker);
  });
}

}  // namespace botrys
