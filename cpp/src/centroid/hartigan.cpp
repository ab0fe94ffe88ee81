#include "centroid/hartigan.hpp"

#include <utility>

#include "base/labels.hpp"
#include "base/weights.hpp"
#include "neighbors/assignment.hpp"

namespace botrys {
namespace {

class Exchange {
 public:
  /// All rows have weight, and there are at least 2 centres.
  Exchange(const Points& points, Weights weights, std::vector<double> start, Runner& runner)
      : centers(std::move(start)),
        points_(points),
        weights_(weights),
        runner_(runner),
        n_(points.size()),
        d_(points.dims()),
        k_(centers.size() / d_),
        view_(dense(centers.data(), k_, d_), squared_euclidean, runner),
        rows_(n_),
        clusters_(k_) {
    view_.queries(view_.pack(view_.all(), strips_), 0, k_, queries_);
    PerWorker<Batch> batches(runner);
    runner.ranges(n_, grain_for(k_ * (8 + d_) / 4, batch_rows), [&](const Range& range) {
      for (size_t first = range.begin; first < range.end; first += batch_rows) {
        const Rows some = points.all().part(first, batch_rows);
        double* tile = measure(some, batches[range.worker]);
        for (size_t i = 0; i < some.count; ++i) {
          const auto take_least = [&] {
            size_t least = 0;
            for (size_t c = 1; c < k_; ++c)
              least = tile[c * batch_rows + i] < tile[least * batch_rows + i] ? c : least;
            tile[least * batch_rows + i] = infinity;
            return static_cast<Label>(least);
          };
          rows_[first + i] = {take_least(), take_least(), -infinity};
        }
      }
    });
    find_means();
  }

  /// Returns the number of passes over all centres.
  int run(int max_iter) {
    int passes = 0;
    while (passes < max_iter) {
      runner_.advance(static_cast<double>(passes++) / max_iter);
      if (!transfer_to_any()) break;
      transfer_to_seconds();
      if (k_ == 2) break;
    }
    find_means();
    return passes;
  }

  std::vector<double> centers;

 private:
  static constexpr size_t batch_rows = 32;

  struct Row {
    Label own;
    Label second;
    /// It cannot gain by going to its second while the two clusters' drifts add up to less than
    /// this.
    double safe_drift;
  };
  struct Cluster {
    double weight = 0;
    Index size = 0;
    /// Until this row of the pass, rows may not have seen the cluster as it is.
    size_t live_until = 0;
    bool changed_quickly = true;
    /// A bound on how far its changes so far have moved the root of a row's cost.
    double drift = 0;
  };
  struct Batch {
    Buffer<double> strips;
    Buffer<double> tile;
  };

  /// The squared distances of some rows, centre after centre.
  double* measure(Rows some, Batch& batch) const {
    double* tile = room(batch.tile, k_ * batch_rows);
    points_.geometry().kernels().tile(
        points_.tile(queries_, points_.pack(some, batch.strips), some.count), tile, batch_rows);
    return tile;
  }

  void find_means() {
    Buffer<Move> moves(n_);
    for (size_t row = 0; row < n_; ++row)
      moves[row] = {static_cast<Index>(row), none, rows_[row].own};
    CenterSums sums(points_.data(), weights_, k_, 1);
    sums.apply({&moves, 1}, runner_);
    std::vector<bool> has_rows(k_);
    for (size_t c = 0; c < k_; ++c) {
      clusters_[c].weight = sums.weight_in(c);
      clusters_[c].size = static_cast<Index>(sums.rows_in(c));
      has_rows[c] = clusters_[c].size > 0;
    }
    sums.means(has_rows, centers.data(), runner_);
    view_.pack(view_.all(), strips_.data());
  }

  /// What the inertia gains if a row of this weight joins the cluster, over its weight and squared
  /// distance; with a negative weight, what it loses if the row leaves.
  [[nodiscard]] double factor(Label cluster, double weight) const {
    return clusters_[cluster].weight / std::max(clusters_[cluster].weight + weight, 0.0);
  }

  /// Notes how far a row is from gaining, and returns whether it does by more than rounding.
  bool gains(size_t row, double own_square, double second_square) {
    Row& state = rows_[row];
    const double weight = weight_of(weights_, row);
    if (factor(state.second, weight) * second_square <
        (1 - 1e-12) * factor(state.own, -weight) * own_square)
      return true;
    // While neither cluster's weight halves, the factors are within these bounds.
    const double least = 1 - 2 * weight / clusters_[state.second].weight;
    const double most = 1 / (1 - 2 * weight / clusters_[state.own].weight);
    state.safe_drift =
        least > 0 && most > 0 && most < 4
            ? drift_of(state) + (std::sqrt(least * second_square) - std::sqrt(most * own_square)) /
                                    std::sqrt(most)
            : -infinity;
    return false;
  }

  [[nodiscard]] double drift_of(const Row& state) const {
    return clusters_[state.own].drift + clusters_[state.second].drift;
  }

  /// Moves a row to its second cluster.
  void transfer(size_t row, double own_square, double second_square) {
    Row& state = rows_[row];
    const double* values = points_.copy(Rows(Range{row, row + 1}), scratch_);
    const auto add = [&](Label c, double weight, double squared_distance) {
      Cluster& cluster = clusters_[c];
      const double rate = weight / (cluster.weight += weight);
      cluster.size += weight > 0 ? 1 : -1;
      cluster.drift += std::abs(rate) * std::sqrt(squared_distance) * (1 + 1e-9);
      heaviest_[c] = std::max(heaviest_[c], cluster.weight);
      if (2 * cluster.weight < heaviest_[c]) forget_margins();
      double* packed = strip_row(strips_.data(), c, d_);
      for (size_t j = 0; j < d_; ++j)
        packed[j * strip_rows] = centers[c * d_ + j] += rate * (values[j] - centers[c * d_ + j]);
    };
    add(state.own, -weight_of(weights_, row), own_square);
    add(state.second, weight_of(weights_, row), second_square);
    state = {state.second, state.own, -infinity};
    quiet_rows_ = 0;
  }

  void forget_margins() {
    for (Row& row : rows_) row.safe_drift = -infinity;
    for (size_t c = 0; c < k_; ++c) heaviest_[c] = clusters_[c].weight;
  }

  /// The optimal-transfer stage. Returns false once n rows in turn have stayed.
  bool transfer_to_any() {
    forget_margins();
    for (Cluster& cluster : clusters_) {
      if (std::exchange(cluster.changed_quickly, false)) cluster.live_until = n_;
    }
    for (size_t first = 0; first < n_; first += batch_rows) {
      if (first % (64 * batch_rows) == 0) runner_.checkpoint();
      const Rows some = points_.all().part(first, batch_rows);
      double* tile = measure(some, batch_);
      for (size_t i = 0; i < some.count; ++i) {
        ++quiet_rows_;
        if (const size_t row = first + i;
            clusters_[rows_[row].own].size > 1 && offer_all(row, tile + i)) {
          for (const Label c : {rows_[row].own, rows_[row].second}) {
            clusters_[c].live_until = n_ + row;
            points_.geometry().kernels().tile(
                points_.tile({&queries_[c], 1}, batch_.strips.data(), some.count),
                tile + c * batch_rows, 0);
          }
        }
        if (quiet_rows_ == n_) return false;
      }
    }
    for (Cluster& cluster : clusters_) cluster.live_until -= std::min(cluster.live_until, n_);
    return true;
  }

  /// Finds the row's best other cluster, and returns whether it moved there.
  bool offer_all(size_t row, const double* squares) {
    Row& state = rows_[row];
    const double weight = weight_of(weights_, row);
    const bool is_live = row < clusters_[state.own].live_until;
    double least = factor(state.second, weight) * squares[state.second * batch_rows];
    for (Label c = 0; std::cmp_less(c, k_); ++c) {
      const Cluster& cluster = clusters_[c];
      if (cluster.weight * squares[c * batch_rows] >= least * (cluster.weight + weight) ||
          c == state.own || !(is_live || row < cluster.live_until))
        continue;
      least = factor(c, weight) * squares[c * batch_rows];
      state.second = c;
    }
    const double own = squares[state.own * batch_rows];
    const double second = squares[state.second * batch_rows];
    if (!gains(row, own, second)) return false;
    transfer(row, own, second);
    return true;
  }

  /// The quick-transfer stage, in which a row is offered only its second cluster.
  void transfer_to_seconds() {
    constexpr size_t most_passes = 10'000;
    for (size_t pass = 0, quiet = 0; pass < most_passes; ++pass) {
      runner_.checkpoint();
      for (size_t row = 0; row < n_; ++row) {
        if (quiet++ == n_) return;
        const Row& state = rows_[row];
        if (drift_of(state) < state.safe_drift || clusters_[state.own].size == 1) continue;
        const Index twice[] = {static_cast<Index>(row), static_cast<Index>(row)};
        const Index both[] = {state.own, state.second};
        double squares[strip_rows];
        points_.squares(Rows(twice), centers.data(), both, squares);
        if (!gains(row, squares[0], squares[1])) continue;
        transfer(row, squares[0], squares[1]);
        clusters_[both[0]].changed_quickly = clusters_[both[1]].changed_quickly = true;
        quiet = 0;
      }
    }
  }

  const Points& points_;
  Weights weights_;
  Runner& runner_;
  size_t n_;
  size_t d_;
  size_t k_;
  /// The centres as points, and packed.
  Points view_;
  Buffer<double> strips_;
  Buffer<const double*> queries_;
  Buffer<Row> rows_;
  std::vector<Cluster> clusters_;
  /// Each cluster's greatest weight since the margins were last forgotten.
  std::vector<double> heaviest_ = std::vector<double>(k_);
  size_t quiet_rows_ = 0;
  Batch batch_;
  Buffer<double> scratch_;
};

}  // namespace

KMeansResult hartigan_wong(const Points& points, Weights weights, std::vector<double> centers,
                           int max_iter, Runner& runner) {
  runner.stage("exchanging");
  const Buffer<Index> present = present_rows(points.size(), weights, runner);
  const Points moving = present.size() < points.size() ? points.subset(present, runner) : points;
  const Buffer<double> own_weights = weights_at(present, weights);
  Exchange exchange(moving, own_weights, std::move(centers), runner);
  const int n_iter = exchange.run(max_iter);
  auto [labels, inertia] =
      predict_kmeans(points.data(), {exchange.centers, false, true, weights}, runner);
  const int found = count_clusters(labels, weights, exchange.centers.size() / points.dims());
  return {std::move(exchange.centers), std::move(labels), inertia, n_iter, found};
}

}  // namespace botrys
