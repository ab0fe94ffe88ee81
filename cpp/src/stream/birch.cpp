#include <botrys/stream.hpp>
#include <utility>

#include "distance/input.hpp"
#include "distance/points.hpp"

namespace botrys {
namespace {

/// The links begin with the columns, the branching factor and the root. Then each node has its
/// number of entries, the next leaf, and its entries' children. Its features are its entries' means
/// as strips, then their weights, and then their sums of squared deviations. Node 0 is the first
/// leaf.
class Tree {
 public:
  Tree(BirchTree& arrays, const Points& points, const BirchOptions& options)
      : links_(arrays.links),
        features_(arrays.features),
        points_(points),
        d_(points.dims()),
        most_(static_cast<size_t>(options.branching_factor)),
        lanes_(round_up(most_ + 1, strip_rows)),
        limit_(square(options.threshold)),
        distances_(lanes_) {
    if (links_.empty()) {
      links_ = {static_cast<Index>(d_), options.branching_factor, 0};
      add_node();
    }
    check();
  }

  /// The row's coordinates are strip_rows apart.
  void insert(const double* row, double weight) {
    path_.clear();
    Index node = root();
    for (; !is_leaf(node); node = children(node)[path_.back().second]) {
      require(path_.size() < links_.size(), "the tree has a cycle");
      const auto [entry, gap] = nearest(node, row);
      absorb(node, entry, row, weight, 0, gap);
      path_.emplace_back(node, entry);
    }
    if (size(node) > 0) {
      const auto [entry, gap] = nearest(node, row);
      const double held = weights(node)[entry];
      if (squares(node)[entry] + held * weight / (held + weight) * gap <= limit_ * (held + weight))
        return absorb(node, entry, row, weight, 0, gap);
    }
    append(node, row, weight, 0, none);
    while (std::cmp_greater(size(node), most_)) {
      const Index sibling = split(node);
      if (path_.empty()) {
        const Index top = add_node();
        path_.emplace_back(root() = top, size(top)++);
      }
      const auto [parent, entry] = path_.back();
      path_.pop_back();
      summarize(node, parent, entry);
      summarize(sibling, parent, size(parent)++);
      node = parent;
    }
  }

  void list_subclusters(BirchResult& result) {
    size_t visited = 0;
    for (Index leaf = 0; leaf != none && visited++ < n_nodes(); leaf = next(leaf)) {
      for (Index entry = 0; entry < size(leaf); ++entry) {
        result.weights.push_back(weights(leaf)[entry]);
        for (size_t j = 0; j < d_; ++j) result.centers.push_back(mean(leaf, entry)[j * strip_rows]);
      }
    }
  }

 private:
  static constexpr size_t header = 3;

  [[nodiscard]] size_t n_nodes() const { return (links_.size() - header) / (2 + lanes_); }
  Index& root() { return links_[2]; }
  Index& size(Index node) { return links_[header + node * (2 + lanes_)]; }
  Index& next(Index node) { return (&size(node))[1]; }
  Index* children(Index node) { return &size(node) + 2; }
  bool is_leaf(Index node) { return children(node)[0] == none; }
  double* strips(Index node) { return &features_[node * lanes_ * (d_ + 2)]; }
  double* mean(Index node, size_t entry) { return strip_row(strips(node), entry, d_); }
  double* weights(Index node) { return strips(node) + lanes_ * d_; }
  double* squares(Index node) { return weights(node) + lanes_; }

  void check() {
    require(
        links_.size() > header && std::cmp_equal(links_[0], d_) && std::cmp_equal(links_[1], most_),
        "the tree so far has other columns or another branching_factor");
    const auto is_node = [&](Index node) { return node >= 0 && std::cmp_less(node, n_nodes()); };
    bool fits = features_.size() == n_nodes() * lanes_ * (d_ + 2) && is_node(root());
    for (Index node = 0; fits && is_node(node); ++node) {
      fits = size(node) >= (is_leaf(node) ? 0 : 1) && std::cmp_less_equal(size(node), most_) &&
             (next(node) == none || is_node(next(node))) &&
             (is_leaf(node) || std::all_of(children(node), children(node) + size(node), is_node));
    }
    require(fits, "the tree does not come from BIRCH");
  }

  Index add_node() {
    const auto node = static_cast<Index>(n_nodes());
    links_.resize(links_.size() + 2 + lanes_, none);
    features_.resize(features_.size() + lanes_ * (d_ + 2));
    size(node) = 0;
    hide_spare_entries(node);
    return node;
  }

  /// Puts them infinitely far from every row, so that whole strips can be searched.
  void hide_spare_entries(Index node) {
    for (size_t entry = size(node); entry < lanes_; ++entry) *mean(node, entry) = infinity;
  }

  /// Leaves the squared distances to all of the node's entries.
  void measure(Index node, const double* point) {
    points_.geometry().kernels().tile(points_.tile({&point, 1}, strips(node), size(node)),
                                      distances_.data(), 0);
  }

  /// The nearest entry, and its squared distance.
  std::pair<size_t, double> nearest(Index node, const double* point) {
    double gap = 0;
    const size_t entry = kernels_.nearest_row(strips(node), size(node), d_, point, &gap);
    return {std::min<size_t>(entry, size(node) - 1), gap};
  }

  /// `gap` is the squared distance between the two means.
  void absorb(Index node, size_t entry, const double* point, double weight, double own_squares,
              double gap) {
    const double held = weights(node)[entry];
    const double rate = weight / (weights(node)[entry] += weight);
    squares(node)[entry] += own_squares + held * rate * gap;
    double* center = mean(node, entry);
    for (size_t j = 0; j < d_ * strip_rows; j += strip_rows)
      center[j] += rate * (point[j] - center[j]);
  }

  void set(Index node, size_t entry, const double* point, double weight, double own_squares,
           Index child) {
    for (size_t j = 0; j < d_ * strip_rows; j += strip_rows) mean(node, entry)[j] = point[j];
    weights(node)[entry] = weight;
    squares(node)[entry] = own_squares;
    children(node)[entry] = child;
  }

  void append(Index node, const double* point, double weight, double own_squares, Index child) {
    set(node, size(node)++, point, weight, own_squares, child);
  }

  /// Makes an entry of the parent stand for the node. Only a leaf's squares are ever read.
  void summarize(Index node, Index parent, size_t entry) {
    set(parent, entry, mean(node, 0), weights(node)[0], 0, node);
    for (Index i = 1; i < size(node); ++i)
      absorb(parent, entry, mean(node, i), weights(node)[i], 0, 0);
  }

  /// Parts the entries between the two that are farthest apart, and returns the new node.
  Index split(Index node) {
    const auto count = static_cast<size_t>(size(node));
    size_t seeds[2] = {0, 1};
    double widest = 0;
    for (size_t i = 0; i < count; ++i) {
      measure(node, mean(node, i));
      const auto farthest = static_cast<size_t>(
          std::max_element(distances_.data(), distances_.data() + count) - distances_.data());
      if (distances_[farthest] <= widest) continue;
      widest = distances_[farthest];
      seeds[0] = i;
      seeds[1] = farthest;
    }
    measure(node, mean(node, seeds[0]));
    const Buffer<double> to_first = distances_;
    measure(node, mean(node, seeds[1]));
    const Index sibling = add_node();
    if (is_leaf(node)) next(sibling) = std::exchange(next(node), sibling);
    size(node) = 0;
    for (size_t i = 0; i < count; ++i) {
      append(i == seeds[0] || to_first[i] < distances_[i] ? node : sibling, mean(node, i),
             weights(node)[i], squares(node)[i], children(node)[i]);
    }
    hide_spare_entries(node);
    return sibling;
  }

  std::vector<Index>& links_;
  std::vector<double>& features_;
  const Points& points_;
  size_t d_;
  size_t most_;
  size_t lanes_;
  double limit_;
  Buffer<double> distances_;
  const simd::Kernels& kernels_ = simd::kernels();
  /// The nodes above the leaf, each with the entry that was followed.
  std::vector<std::pair<Index, size_t>> path_;
};

}  // namespace

BirchResult birch(Data points, BirchTree tree, const BirchOptions& options,
                  const Context& context) {
  require(options.threshold > 0, "threshold must be positive, not ", options.threshold);
  require(options.branching_factor >= 2 && options.branching_factor <= 100'000,
          "branching_factor must be from 2 to 100,000, not ", options.branching_factor);
  require_rows(points);
  check_weights(options.weights, points.rows);
  Runner runner(context);
  const Points all = Points::training(points, {}, runner);
  BirchResult result{std::move(tree), {}, {}};
  Tree growing(result.tree, all, options);
  Buffer<double> strips;
  runner.stage("building the tree");
  for (size_t first = 0; first < points.rows; first += all.batch_rows()) {
    runner.advance(static_cast<double>(first) / static_cast<double>(points.rows));
    const Rows some = all.all().part(first, all.batch_rows());
    all.pack(some, strips);
    for (size_t i = 0; i < some.count; ++i) {
      if (const double weight = weight_of(options.weights, first + i); weight > 0)
        growing.insert(strip_row(strips.data(), i, all.dims()), weight);
    }
  }
  growing.list_subclusters(result);
  return result;
}

}  // namespace botrys
