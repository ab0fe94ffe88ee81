// COP-k-means.
#include <botrys/variants.hpp>
#include <utility>

#include "base/check.hpp"
#include "centroid/constraints.hpp"
#include "centroid/kmeans.hpp"

namespace botrys {
namespace {

/// Leaves the free rows to another assigner, and gives the constrained ones their own labels.
class ConstrainedAssigner final : public Assigner {
 public:
  ConstrainedAssigner(std::unique_ptr<Assigner> free, const Points& points, const Points& centers,
                      const Constraints& constraints, Weights weights, Runner& runner)
      : Assigner(free->block_rows),
        free_(std::move(free)),
        points_(points),
        constraints_(constraints),
        weights_(weights),
        runner_(runner),
        held_(constraints.rows.size(), none) {
    choose(centers);
  }

  double move_to(const Points& centers) override {
    choose(centers);
    return free_->move_to(centers);
  }

  void assign(const Range& block, bool first_time, Buffer<Move>& moves) override {
    free_->assign(block, first_time, moves);
    std::erase_if(moves, [&](const Move& move) { return constraints_.group_of[move.row] != none; });
    const View<Index> rows = constraints_.rows;
    for (auto i = static_cast<size_t>(
             std::ranges::lower_bound(rows, static_cast<Index>(block.begin)) - rows.begin());
         i < rows.size() && std::cmp_less(rows[i], block.end); ++i) {
      const Label label = labels_[constraints_.group_of[rows[i]]];
      if (label != held_[i]) moves.push_back({rows[i], std::exchange(held_[i], label), label});
    }
  }

  [[nodiscard]] std::vector<Label> labels() const override {
    std::vector<Label> all = free_->labels();
    for (size_t i = 0; i < held_.size(); ++i) all[constraints_.rows[i]] = held_[i];
    return all;
  }

  double visit_distances(const Points& centers, View<Label> labels,
                         const VisitDistances& visit) const override {
    return free_->visit_distances(centers, labels, visit);
  }

 private:
  void choose(const Points& centers) {
    const size_t k = centers.size();
    const Groups& groups = constraints_.members;
    Buffer<double> strips;
    centers.pack(centers.all(), strips);
    costs_.assign(groups.size() * k, 0);
    const size_t stride = round_up(k, strip_rows);
    runner_.ranges(groups.size(), grain_for(64 + k * points_.dims() / 4), [&](const Range& range) {
      Buffer<double> row_strips;
      Buffer<const double*> queries;
      Buffer<double> tile;
      const Rows rows(groups.items.data() + groups.starts[range.begin],
                      groups.starts[range.end] - groups.starts[range.begin]);
      for (size_t first = 0; first < rows.count; first += points_.batch_rows()) {
        const Rows some = rows.part(first, points_.batch_rows());
        points_.geometry().kernels().tile(
            points_.tile(points_.queries(points_.pack(some, row_strips), 0, some.count, queries),
                         strips.data(), k),
            room(tile, some.count * stride), stride);
        for (size_t i = 0; i < some.count; ++i) {
          // A row of weight 0 still goes to its nearest, if nothing else decides.
          const double weight = std::max(weight_of(weights_, some[i]), 1e-30);
          for (size_t c = 0; c < k; ++c)
            costs_[constraints_.group_of[some[i]] * k + c] += weight * tile[i * stride + c];
        }
      }
    });
    constraints_.improve(labels_, costs_, k, runner_);
  }

  std::unique_ptr<Assigner> free_;
  const Points& points_;
  const Constraints& constraints_;
  Weights weights_;
  Runner& runner_;
  /// By group: the cost of each centre, and the one chosen.
  std::vector<double> costs_;
  std::vector<Label> labels_;
  /// What `assign` last gave each constrained row.
  std::vector<Label> held_;
};

}  // namespace

KMeansResult cop_kmeans(Data points, const ConstrainedOptions& options, const Context& context) {
  Runner runner(context);
  const KMeansOptions& kmeans = options.kmeans;
  require(!kmeans.spherical && kmeans.algorithm == KMeansAlgorithm::lloyd,
          "COP-k-means is Lloyd's, and not spherical");
  check_kmeans_options(points, kmeans, runner);
  const Points all = Points::training(points, squared_euclidean, runner);
  const Constraints constraints(points.rows, options.must_link, options.cannot_link, runner);
  return fit_dense(all, kmeans.initial_centers, kmeans, runner,
                   [&](std::unique_ptr<Assigner> free, const Points& centers) {
                     return std::make_unique<ConstrainedAssigner>(
                         std::move(free), all, centers, constraints, kmeans.weights, runner);
                   });
}

}  // namespace botrys
