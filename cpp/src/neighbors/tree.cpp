#include "neighbors/tree.hpp"

#include <array>

#include "distance/input.hpp"

namespace botrys {
namespace {

Buffer<Index> widest_axes(const Points& points, Rows rows) {
  const size_t dims = points.dims();
  Buffer<Index> axes(dims);
  std::iota(axes.begin(), axes.end(), 0);
  if (dims <= most_axes) return axes;

  Buffer<Index> sample(std::min({rows.count, 16 + rows.count / 16, size_t{128}}));
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = rows[i * rows.count / sample.size()];
  Buffer<double> strips;
  points.pack(Rows(sample), strips);
  std::vector<double> spread(dims);
  for (size_t first = 0; first < sample.size(); first += strip_rows) {
    for (size_t j = 0; j < dims; ++j) {
      const double* lanes = &strips[first * dims + j * strip_rows];
      double sum = 0;
      for (size_t i = 1; i < strip_rows; ++i) sum += std::abs(lanes[i] - lanes[i - 1]);
      spread[j] += sum;
    }
  }
  std::ranges::partial_sort(axes, axes.begin() + most_axes, {},
                            [&](Index j) { return std::pair(-spread[j], j); });
  axes.resize(most_axes);
  std::ranges::sort(axes);
  return axes;
}

/// The rows, their coordinates on the axes and any times, a column each, which splitting reorders
/// in place.
class Splitter {
 public:
  Splitter(const Points& points, Rows rows, TreeShape shape, Predictor& tree, Runner& runner)
      : n_(rows.count),
        n_axes_(tree.axes.size()),
        n_columns_(n_axes_ + (points.timeline.empty() ? 0 : 1)),
        time_scale_(points.timeline.scale),
        shape_(shape),
        rows_(tree.rows),
        columns_(n_ * n_columns_) {
    rows_.resize(n_);
    const size_t batch = points.batch_rows();
    PerWorker<Buffer<double>> scratch(runner);
    runner.ranges(n_, grain_for(2 * points.dims(), batch), [&](const Range& range) {
      for (size_t first = range.begin; first < range.end; first += batch) {
        const Rows some = rows.part(first, batch);
        const double* strips = points.pack(some, scratch[range.worker]);
        for (size_t i = 0; i < some.count; ++i) rows_[first + i] = some[i];
        for (size_t i = 0; n_columns_ > n_axes_ && i < some.count; ++i) {
          column(n_axes_)[first + i] = points.timeline.times[some[i]];
        }
        for (size_t axis = 0; axis < n_axes_; ++axis) {
          const double* from = strips + tree.axes[axis] * strip_rows;
          double* to = column(axis) + first;
          for (size_t i = 0; i < some.count; ++i) to[i] = *strip_row(from, i, points.dims());
        }
      }
    });
  }

  /// Writes the node's box. Unless it is a leaf, also reorders it, sets its axis and returns where
  /// its right child begins.
  Index split(Node& node, size_t depth, double* box) {
    double* highs = box + n_axes_;
    size_t widest = 0;
    for (size_t axis = 0; axis < n_axes_; ++axis) {
      Extent extent;
      extent.add(column(axis) + node.begin, node.size());
      box[axis] = extent.low();
      highs[axis] = extent.high();
      if (highs[axis] - box[axis] > highs[widest] - box[widest]) widest = axis;
    }
    if (node.begin % strip_rows + node.size() <= shape_.leaf_lanes) return none;
    node.axis = static_cast<Index>(widest);
    const Range span{static_cast<size_t>(node.begin), static_cast<size_t>(node.end)};
    if (n_columns_ > n_axes_) {
      Extent times;
      times.add(column(n_axes_) + node.begin, node.size());
      if ((times.high() - times.low()) * time_scale_ > highs[widest] - box[widest]) {
        return static_cast<Index>(cut(span, n_axes_, times.low(), times.high(), depth));
      }
    }
    return static_cast<Index>(cut(span, widest, box[widest], highs[widest], depth));
  }

 private:
  /// Cutting a box in the middle follows the gaps in the data, but can make a tree this deep.
  static constexpr size_t deepest_midpoint = 48;
  /// Nodes this large are cut near their median, so that the first levels soon give every thread
  /// work.
  static constexpr size_t balanced_size = 16'384;

  double* column(size_t axis) { return columns_.data() + axis * n_; }

  size_t cut(const Range& span, size_t axis, double low, double high, size_t depth) {
    const double* values = column(axis);
    double pivot = std::max(low + (high - low) / 2, std::nextafter(low, high));
    if (span.size() >= balanced_size) {
      std::array<double, 32> sample{};
      for (size_t i = 0; i < sample.size(); ++i) {
        sample[i] = values[span.begin + i * span.size() / sample.size()];
      }
      std::ranges::sort(sample);
      pivot = std::max(std::clamp(pivot, sample[10], sample[21]), std::nextafter(low, high));
    }
    size_t count = low < high && depth < deepest_midpoint ? count_below(span, values, pivot) : 0;
    if (count > 0 && !shape_.full_leaves) return partition(span, values, pivot, count);

    const size_t step = shape_.full_leaves ? shape_.leaf_lanes : 1;
    if (count == 0) count = span.size() / 2;
    count = std::clamp((count + step / 2) / step, size_t{1}, (span.size() - 1) / step) * step;
    if (low < high) {
      Buffer<double> copy(values + span.begin, values + span.end);
      std::ranges::nth_element(copy, copy.begin() + static_cast<std::ptrdiff_t>(count));
      // The values equal to the one at the cut go between the lesser and the greater.
      Range rest = span;
      for (const double limit : {copy[count], std::nextafter(copy[count], infinity)}) {
        if (rest.begin == span.begin + count) break;
        rest.begin = partition(rest, values, limit, count_below(rest, values, limit));
      }
    }
    return span.begin + count;
  }

  static size_t count_below(const Range& span, const double* values, double pivot) {
    size_t count = 0;
    // The sign of the difference, which unlike a comparison is counted with vectors everywhere.
    for (size_t i = span.begin; i < span.end; ++i) {
      count += std::bit_cast<std::uint64_t>(values[i] - pivot + 0.0) >> 63U;
    }
    return count;
  }

  /// Lists the misplaced rows of both sides without branching, a block at a time, and swaps them.
  size_t partition(const Range& span, const double* values, double pivot, size_t count) {
    constexpr size_t block = 256;
    struct Side {
      size_t next;
      size_t end;
      size_t used = 0;
      size_t listed = 0;
    };
    const size_t middle = span.begin + count;
    Side sides[2] = {{span.begin, middle}, {middle, span.end}};
    Index misplaced[2][block];
    const auto refill = [&](size_t side, const auto& is_misplaced) {
      auto& [next, end, used, listed] = sides[side];
      while (used == listed && next < end) {
        const size_t stop = std::min(end, next + block);
        size_t found = 0;
        for (size_t i = next; i < stop; ++i) {
          misplaced[side][found] = static_cast<Index>(i);
          found += is_misplaced(values[i]) ? 1 : 0;
        }
        next = stop;
        used = 0;
        listed = found;
      }
      return listed - used;
    };
    while (true) {
      const size_t swaps = std::min(refill(0, [&](double value) { return value >= pivot; }),
                                    refill(1, [&](double value) { return value < pivot; }));
      if (swaps == 0) return middle;
      const Index* left = misplaced[0] + sides[0].used;
      const Index* right = misplaced[1] + sides[1].used;
      const auto exchange = [&](auto* items) {
        for (size_t i = 0; i < swaps; ++i) std::swap(items[left[i]], items[right[i]]);
      };
      exchange(rows_.data());
      for (size_t axis = 0; axis < n_columns_; ++axis) exchange(column(axis));
      for (Side& side : sides) side.used += swaps;
    }
  }

  size_t n_;
  size_t n_axes_;
  size_t n_columns_;
  double time_scale_;
  TreeShape shape_;
  Buffer<Index>& rows_;
  Buffer<double> columns_;
};

/// Nodes and their boxes, numbered from a root of their own.
struct Subtree {
  std::vector<Node> nodes;
  Buffer<double> boxes;
  size_t box_size = 0;

  void add(const Node& node) {
    nodes.push_back(node);
    boxes.resize(nodes.size() * box_size);
  }
  double* box(size_t id) { return &boxes[id * box_size]; }

  void add_children(size_t id, Index middle) {
    const Node parent = nodes[id];
    nodes[id].child = static_cast<Index>(nodes.size());
    add({parent.begin, middle, 0, static_cast<Index>(id)});
    add({middle, parent.end, 0, static_cast<Index>(id)});
  }

  void grow(size_t id, size_t depth, Splitter& splitter) {  // NOLINT(misc-no-recursion): shallow
    const Index middle = splitter.split(nodes[id], depth, box(id));
    if (middle == none) return;
    add_children(id, middle);
    const auto child = static_cast<size_t>(nodes[id].child);
    grow(child, depth + 1, splitter);
    grow(child + 1, depth + 1, splitter);
  }
};

}  // namespace

void build_tree(const Points& points, Rows rows, TreeShape shape, Predictor& tree, Runner& runner) {
  tree.axes = widest_axes(points, rows);
  Splitter splitter(points, rows, shape, tree, runner);
  const size_t box_size = 2 * tree.axes.size();

  // The top is split a level at a time, and below it each subtree is a task.
  const size_t subtree_size = std::max<size_t>(4096, rows.count / 256);
  Subtree top{{}, {}, box_size};
  top.add({0, static_cast<Index>(rows.count)});
  std::vector<std::pair<size_t, size_t>> roots;
  for (size_t first = 0, depth = 0; first < top.nodes.size(); ++depth) {
    const auto middles = runner.map(top.nodes.size() - first, 1, [&](const Range& task) {
      const size_t id = first + task.begin;
      return top.nodes[id].size() > subtree_size ? splitter.split(top.nodes[id], depth, top.box(id))
                                                 : none;
    });
    for (const Index middle : middles) {
      if (middle != none) {
        top.add_children(first, middle);
      } else {
        roots.emplace_back(first, depth);
      }
      ++first;
    }
  }
  const auto subtrees = runner.map(roots.size(), 1, [&](const Range& task) {
    const auto [id, depth] = roots[task.begin];
    Subtree subtree{{}, {}, box_size};
    subtree.add(top.nodes[id]);
    subtree.grow(0, depth, splitter);
    return subtree;
  });

  std::vector<size_t> starts{top.nodes.size()};
  for (const Subtree& subtree : subtrees)
    starts.push_back(starts.back() + subtree.nodes.size() - 1);
  tree.nodes.resize(starts.back() * Node::words);
  tree.boxes.resize(starts.back() * box_size);
  const auto store = [&](size_t id, const Node& node, const double* box) {
    std::ranges::copy(std::array{node.begin, node.end, node.child, node.parent, node.axis},
                      &tree.nodes[id * Node::words]);
    std::copy_n(box, box_size, &tree.boxes[id * box_size]);
  };
  for (size_t id = 0; id < top.nodes.size(); ++id) {
    if (!top.nodes[id].is_leaf()) store(id, top.nodes[id], top.box(id));
  }
  runner.each(subtrees.size(), [&](size_t task, size_t /*worker*/) {
    const auto renumbered = [&](size_t id) {
      return id == 0 ? roots[task].first : starts[task] + id - 1;
    };
    for (size_t id = 0; id < subtrees[task].nodes.size(); ++id) {
      Node node = subtrees[task].nodes[id];
      if (id > 0) node.parent = static_cast<Index>(renumbered(node.parent));
      if (!node.is_leaf()) node.child = static_cast<Index>(renumbered(node.child));
      store(renumbered(id), node, &subtrees[task].boxes[id * box_size]);
    }
  });
}

Buffer<Index> spatial_order(const Points& points, Rows rows, Runner& runner) {
  Predictor tree;
  build_tree(points, rows, {64, false}, tree, runner);
  return std::move(tree.rows);
}

std::vector<Index> leaves_of(View<Index> nodes) {
  std::vector<Index> leaves;
  for (std::vector<Index> waiting{0}; !waiting.empty();) {
    const Index id = waiting.back();
    waiting.pop_back();
    const Node node = Node::at(nodes, id);
    if (node.is_leaf()) {
      leaves.push_back(id);
    } else {
      waiting.insert(waiting.end(), {node.child + 1, node.child});
    }
  }
  return leaves;
}

}  // namespace botrys
