#include <botrys/variants.hpp>
#include <utility>

#include "base/weights.hpp"
#include "centroid/rows.hpp"

namespace botrys {
namespace {

class Stream {
 public:
  Stream(const Data& data, MiniBatchState given, const MiniBatchOptions& options, Runner& runner)
      : state(std::move(given)),
        rows(data, runner),
        options_(options),
        runner_(runner),
        k_(static_cast<size_t>(options.kmeans.n_clusters)),
        random_(options.kmeans.seed + static_cast<std::uint32_t>(state.n_steps)) {
    require_at_least("batch_size", options.batch_size, 1);
    require_at_least("max_no_improvement", options.max_no_improvement, 0);
    require_at_least("init_size", options.init_size, 0);
    require_at_least("reassignment_ratio", options.reassignment_ratio, 0);
    if (state.centers.empty()) start();
    require(state.counts.size() == k_ && state.centers.size() == k_ * data.columns,
            "the centres so far are not n_clusters=", k_, " rows of ", data.columns, " columns");
  }

  /// Returns the batch's inertia before the step, and the sum of the centres' squared moves.
  std::pair<double, double> step(const Data& batch, Weights weights) {
    const size_t d = batch.columns;
    const KMeansPrediction placed =
        predict_kmeans(batch, {state.centers, false, true, weights}, runner_);
    Buffer<Move> moves;
    for (size_t row = 0; row < batch.rows; ++row) {
      if (weight_of(weights, row) > 0)
        moves.push_back({static_cast<Index>(row), none, placed.labels[row]});
    }
    CenterSums sums(batch, weights, k_, 1);
    sums.apply({&moves, 1}, runner_);
    std::vector<bool> has_rows(k_);
    for (size_t c = 0; c < k_; ++c) has_rows[c] = sums.rows_in(c) > 0;
    sums.means(has_rows, room(means_, k_ * d), runner_);
    double shift = 0;
    for (size_t c = 0; c < k_; ++c) {
      if (!has_rows[c]) continue;
      const double rate = sums.weight_in(c) / (state.counts[c] += sums.weight_in(c));
      for (size_t at = c * d; at < (c + 1) * d; ++at) {
        const double move = rate * (means_[at] - state.centers[at]);
        state.centers[at] += move;
        shift += move * move;
      }
    }
    ++state.n_steps;
    state.rows_since_reassignment += static_cast<std::int64_t>(batch.rows);
    if (std::cmp_greater_equal(state.rows_since_reassignment, 10 * k_))
      reassign(batch, weights, placed.labels);
    return {placed.inertia, shift};
  }

  /// Rows drawn by weight, with replacement.
  Buffer<Index> draw(size_t count) {
    const Weights weights = options_.kmeans.weights;
    if (!weights.empty() && cumulative_.empty())
      std::partial_sum(weights.begin(), weights.end(), std::back_inserter(cumulative_));
    Buffer<Index> drawn(count);
    for (Index& row : drawn) {
      const double fraction = random_.uniform();
      row = weights.empty()
                ? static_cast<Index>(fraction * static_cast<double>(rows.data().rows))
                : static_cast<Index>(std::ranges::upper_bound(
                                         cumulative_, fraction * just_below(cumulative_.back())) -
                                     cumulative_.begin());
    }
    return drawn;
  }

  MiniBatchResult result(double estimate) && {
    KMeansPrediction placed{{}, estimate};
    if (options_.with_labels)
      placed = predict_kmeans(rows.data(), {state.centers, false, true, options_.kmeans.weights},
                              runner_);
    return {std::move(state), std::move(placed)};
  }

  MiniBatchState state;
  const KMeansRows rows;

 private:
  void start() {
    KMeansOptions options = options_.kmeans;
    check_kmeans_options(rows.data(), options, runner_);
    const size_t size =
        std::max(3 * k_, options_.init_size > 0 ? options_.init_size
                                                : 3 * static_cast<size_t>(options_.batch_size));
    const RowCopy sample =
        size < rows.data().rows
            ? rows.copy(draw(size), {})
            : RowCopy{rows.data(), {options.weights.begin(), options.weights.end()}, {}};
    options.weights = sample.weights;
    const KMeansRows sampled(sample.data, runner_);
    double least = infinity;
    for (int run = 0; run < (options.initial_centers.empty() ? options.n_init : 1); ++run) {
      std::vector<double> centers = sampled.start(options, random_);
      const double inertia =
          predict_kmeans(sample.data, {centers, false, true, sample.weights}, runner_).inertia;
      if (run > 0 && inertia >= least) continue;
      least = inertia;
      state.centers = std::move(centers);
    }
    state.counts.assign(k_, 0);
  }

  /// A centre that takes few rows stays if they would pay more for its going than an average
  /// cluster's rows pay in all, as those of a small cluster that lies apart would.
  void reassign(const Data& batch, Weights weights, View<Label> labels) {
    state.rows_since_reassignment = 0;
    std::vector<double>& counts = state.counts;
    const double limit = options_.reassignment_ratio * std::ranges::max(counts);
    if (std::ranges::min(counts) >= limit) return;
    const KMeansRows drawn(batch, runner_);
    const ClusterSizes sizes = drawn.sizes(state.centers, labels, weights);
    const double usual = std::accumulate(sizes.inertias.begin(), sizes.inertias.end(), 0.0) /
                         static_cast<double>(k_);
    const double share = std::accumulate(sizes.weights.begin(), sizes.weights.end(), 0.0) /
                         std::accumulate(counts.begin(), counts.end(), 0.0);
    const size_t d = batch.columns;
    const Points centers(dense(state.centers.data(), k_, d), squared_euclidean, runner_);
    double least_kept = infinity;
    std::vector<size_t> idle;
    Buffer<double> gaps(round_up(k_, strip_rows));
    for (size_t c = 0; c < k_; ++c) {
      if (counts[c] >= limit) {
        least_kept = std::min(least_kept, counts[c]);
        continue;
      }
      centers.squares(centers.all(), &state.centers[c * d], nullptr, gaps.data());
      gaps[c] = infinity;
      if (share * counts[c] * gaps[simd::kernels().argmin(gaps.data(), k_)] < usual)
        idle.push_back(c);
    }
    idle.resize(
        least_kept < infinity ? std::min(idle.size(), check_weights(weights, batch.rows) / 2) : 0);
    if (idle.empty()) return;
    const std::vector<double> fresh =
        drawn.coordinates(random_.distinct_rows(idle.size(), batch.rows, weights));
    for (size_t i = 0; i < idle.size(); ++i) {
      std::copy_n(&fresh[i * d], d, &state.centers[idle[i] * d]);
      counts[idle[i]] = least_kept;
    }
  }

  const MiniBatchOptions& options_;
  Runner& runner_;
  size_t k_;
  Random random_;
  std::vector<double> cumulative_;
  Buffer<double> means_;
};

}  // namespace

MiniBatchResult minibatch_kmeans(Data points, const MiniBatchOptions& options,
                                 const Context& context) {
  Runner runner(context);
  Stream stream(points, {}, options, runner);
  const Weights weights = options.kmeans.weights;
  const size_t n = points.rows;
  const size_t size = std::min(static_cast<size_t>(options.batch_size), n);
  const size_t steps = static_cast<size_t>(options.kmeans.max_iter) * n / size;
  const double tolerance =
      options.kmeans.tol > 0 ? options.kmeans.tol * stream.rows.variance(weights) : -1;
  const double smoothing =
      std::min(1.0, 2 * static_cast<double>(size) / static_cast<double>(n + 1));
  double smoothed = 0;
  double lowest = infinity;
  runner.stage("mini-batches");
  for (size_t step = 0, fruitless = 0; step < steps; ++step) {
    runner.advance(static_cast<double>(step) / static_cast<double>(steps));
    const auto [inertia, shift] = stream.step(stream.rows.copy(stream.draw(size), {}).data, {});
    // The first batch's inertia is that of the start.
    smoothed += (step < 2 ? 1 : smoothing) * (inertia / static_cast<double>(size) - smoothed);
    if (step == 0) continue;
    fruitless = smoothed < lowest ? 0 : fruitless + 1;
    lowest = std::min(lowest, smoothed);
    if (shift <= tolerance ||
        (fruitless > 0 && std::cmp_equal(fruitless, options.max_no_improvement)))
      break;
  }
  const double total = weights.empty() ? static_cast<double>(n)
                                       : std::accumulate(weights.begin(), weights.end(), 0.0);
  // Later batches bring their own weights, and these were drawn.
  for (double& count : stream.state.counts) count *= total / static_cast<double>(n);
  return std::move(stream).result(smoothed * total);
}

MiniBatchResult minibatch_step(Data points, MiniBatchState state, const MiniBatchOptions& options,
                               const Context& context) {
  require_rows(points);
  check_weights(options.kmeans.weights, points.rows);
  Runner runner(context);
  Stream stream(points, std::move(state), options, runner);
  const double inertia = stream.step(stream.rows.data(), options.kmeans.weights).first;
  return std::move(stream).result(inertia);
}

}  // namespace botrys
