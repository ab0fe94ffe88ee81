#include "iteration/measured.hpp"

#include "iteration/loop.hpp"
#include "neighbors/scan.hpp"

namespace botrys {
namespace {

class Run {
 public:
  Run(const Distances& distances, CenterRule& rule, Weights weights, Runner& runner)
      : distances_(distances),
        rule_(rule),
        weights_(weights),
        runner_(runner),
        labels_(distances.size(Side::queries), none),
        sizes_(rule.k),
        changed_(rule.k) {}

  bool assign() {
    nearest_ = nearest_by_scan(distances_, Rows(Range{0, rule_.k}), Side::queries,
                               Rows(Range{0, labels_.size()}), runner_);
    bool moved = false;
    for (size_t row = 0; row < labels_.size(); ++row) {
      if (nearest_[row].point == labels_[row] || weight_of(weights_, row) == 0) continue;
      move(row, nearest_[row].point);
      moved = true;
    }
    return moved;
  }

  [[nodiscard]] bool has_empty_cluster() const { return std::ranges::count(sizes_, 0) > 0; }

  /// Returns the number of clusters whose rows had changed.
  double update() {
    if (has_empty_cluster()) fill_empty_clusters();
    std::vector<Label> clusters;
    for (size_t cluster = 0; cluster < rule_.k; ++cluster) {
      if (changed_[cluster] && sizes_[cluster] > 0) clusters.push_back(static_cast<Label>(cluster));
    }
    changed_.assign(rule_.k, false);
    rule_.update(Groups(labels_, rule_.k, runner_), clusters);
    return static_cast<double>(clusters.size());
  }

  [[nodiscard]] KMeansResult result(int n_iter, bool squares) const {
    auto [labels, inertia] = labels_and_total(nearest_, weights_, squares, runner_);
    return {rule_.values, std::move(labels), inertia, n_iter,
            static_cast<int>(rule_.k - std::ranges::count(sizes_, 0))};
  }

 private:
  void move(size_t row, Label to) {
    if (const Label from = labels_[row]; from != none) {
      --sizes_[from];
      changed_[from] = true;
    }
    ++sizes_[labels_[row] = to];
    changed_[to] = true;
  }

  void fill_empty_clusters() {
    Buffer<Index> far = indices_where(labels_.size(), runner_, [&](size_t row) {
      return labels_[row] != none && nearest_[row].distance > 0;
    });
    // Each cluster keeps a row, so up to k of the farthest may be passed over.
    const auto last = far.begin() + static_cast<std::ptrdiff_t>(std::min(far.size(), 2 * rule_.k));
    std::ranges::partial_sort(far, last, {},
                              [&](Index row) { return std::pair(-nearest_[row].distance, row); });
    for (const Index row : std::span(far.begin(), last)) {
      const auto empty = static_cast<size_t>(std::ranges::find(sizes_, 0) - sizes_.begin());
      if (empty == rule_.k) return;
      if (sizes_[labels_[row]] == 1) continue;
      move(row, static_cast<Label>(empty));
      rule_.place(empty, row);
    }
  }

  const Distances& distances_;
  CenterRule& rule_;
  Weights weights_;
  Runner& runner_;
  Buffer<Neighbor> nearest_;
  /// `none` for a row of weight 0.
  Buffer<Label> labels_;
  std::vector<Index> sizes_;
  std::vector<bool> changed_;
};

}  // namespace

KMeansResult iterate_measured(const Distances& distances, CenterRule& rule, Weights weights,
                              bool squares, int max_iter, Runner& runner) {
  runner.stage("iterating");
  Run run(distances, rule, weights, runner);
  const int n_iter = iterate(run, {max_iter, 0}, runner);
  return run.result(n_iter, squares);
}

}  // namespace botrys
