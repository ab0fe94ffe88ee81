#include "centroid/lloyd.hpp"

namespace botrys {
namespace {

/// Of unit vectors and the embedded zero, takes the nearest to a mean.
void move_to_sphere(std::span<double> mean) {
  const std::span direction = mean.first(mean.size() - 1);
  const double length =
      std::sqrt(std::inner_product(direction.begin(), direction.end(), direction.begin(), 0.0));
  const bool is_zero = length == 0 || length < mean.back();
  const double scale = is_zero ? 0 : 1 / length;
  for (double& value : direction) value *= scale;
  mean.back() = is_zero ? 1 : 0;
}

class Lloyd {
 public:
  Lloyd(const LloydRows& rows, std::vector<double> centers, Runner& runner)
      : rows_(rows),
        runner_(runner),
        n_(rows.data.rows),
        k_(centers.size() / rows.data.columns),
        values_(std::move(centers)),
        centers_(dense(values_.data(), k_, rows.data.columns), squared_euclidean, runner),
        assigner_(rows.make_assigner(centers_)),
        moves_(ceil_div(n_, assigner_->block_rows)),
        sums_(rows.data, rows.weights, k_, moves_.size()) {}

  bool assign() {
    runner_.ranges(n_, assigner_->block_rows, [&](const Range& block) {
      Buffer<Move>& moves = moves_[block.task];
      assigner_->assign(block, !assigned_, moves);
      if (rows_.weights.empty()) return;
      std::erase_if(moves, [&](const Move& move) { return rows_.weights[move.row] == 0; });
    });
    assigned_ = true;
    sums_.apply(moves_, runner_);
    return std::ranges::any_of(moves_, [](const auto& moves) { return !moves.empty(); });
  }

  [[nodiscard]] bool has_empty_cluster() const {
    return rows_.move_centers || clusters_found() < k_;
  }

  /// Returns the sum of the centres' squared moves.
  double update() {
    if (rows_.move_centers) {
      rows_.move_centers(sums_, values_);
      return assigner_->move_to(centers_);
    }
    std::vector<bool> has_rows(k_);
    for (size_t cluster = 0; cluster < k_; ++cluster)
      has_rows[cluster] = sums_.rows_in(cluster) > 0;
    const std::vector<Move> loans = lend_farthest_rows(has_rows);
    sums_.means(has_rows, values_.data(), runner_);
    const size_t dims = centers_.dims();
    runner_.ranges(rows_.on_sphere ? k_ : 0, grain_for(2 * dims), [&](const Range& clusters) {
      for (size_t cluster = clusters.begin; cluster < clusters.end; ++cluster) {
        if (has_rows[cluster]) move_to_sphere({&values_[cluster * dims], dims});
      }
    });
    for (const Move& loan : loans) lend(loan, -1);
    return assigner_->move_to(centers_);
  }

  KMeansResult result(int n_iter) && {
    KMeansResult result{.centers = {}, .labels = assigner_->labels(), .n_iter = n_iter};
    result.inertia = assigner_->inertia(centers_, result.labels, rows_.weights);
    result.n_clusters_found = static_cast<int>(clusters_found());
    result.centers = std::move(values_);
    return result;
  }

 private:
  [[nodiscard]] size_t clusters_found() const {
    size_t found = 0;
    for (size_t cluster = 0; cluster < k_; ++cluster) found += sums_.rows_in(cluster) > 0 ? 1 : 0;
    return found;
  }

  [[nodiscard]] double portion(Index row) const {
    return rows_.weights_are_copies ? 1 : weight_of(rows_.weights, row);
  }

  void lend(const Move& loan, double sign) {
    sums_.adjust(loan.from, loan.row, -sign * portion(loan.row));
    sums_.adjust(loan.to, loan.row, sign * portion(loan.row));
  }

  /// For one update, counts the rows farthest from their centres in the empty clusters instead.
  std::vector<Move> lend_farthest_rows(std::vector<bool>& has_rows) {
    std::vector<Label> empty;
    for (size_t cluster = k_; cluster-- > 0;) {
      if (!has_rows[cluster]) empty.push_back(static_cast<Label>(cluster));
    }
    if (empty.empty()) return {};

    const std::vector<Label> own = assigner_->labels();
    Buffer<double> distances(n_);
    assigner_->visit_distances(centers_, own, [&](const Range& rows, const double* values) {
      std::copy_n(values, rows.size(), &distances[rows.begin]);
      return 0.0;
    });
    // A weighted mean of equal rows can miss them by a few roundings.
    const size_t dims = centers_.dims();
    std::vector<double> noise(k_);
    for (size_t i = 0; i < values_.size(); ++i)
      noise[i / dims] += square((rows_.on_sphere ? 0x1p-46 : 0x1p-51) * values_[i]);
    std::vector<Index> far;
    for (size_t row = 0; row < n_; ++row) {
      if (distances[row] > noise[own[row]] && weight_of(rows_.weights, row) > 0) {
        far.push_back(static_cast<Index>(row));
      }
    }
    // Each cluster keeps a row, so up to k of the farthest may be passed over.
    const auto last =
        far.begin() + static_cast<std::ptrdiff_t>(std::min(far.size(), empty.size() + k_));
    std::ranges::partial_sort(far, last, {},
                              [&](Index row) { return std::pair(-distances[row], row); });

    std::vector<Move> loans;
    for (const Index row : std::span(far.begin(), last)) {
      for (size_t lent = 0; lent * portion(row) < weight_of(rows_.weights, row) && !empty.empty();
           ++lent) {
        if (portion(row) >= sums_.weight_in(own[row]) * (1 - 1e-9)) break;
        lend(loans.emplace_back(Move{row, own[row], empty.back()}), 1);
        has_rows[empty.back()] = true;
        empty.pop_back();
      }
    }
    return loans;
  }

  const LloydRows& rows_;
  Runner& runner_;
  size_t n_;
  size_t k_;
  std::vector<double> values_;
  Points centers_;
  std::unique_ptr<Assigner> assigner_;
  bool assigned_ = false;
  std::vector<Buffer<Move>> moves_;
  CenterSums sums_;
};

}  // namespace

KMeansResult lloyd(const LloydRows& rows, std::vector<double> centers, const Stopping& stopping,
                   Runner& runner) {
  runner.stage("k-means");
  Lloyd run(rows, std::move(centers), runner);
  const int n_iter = iterate(run, stopping, runner);
  return std::move(run).result(n_iter);
}

}  // namespace botrys
