// CLARA and CLARANS.
#include "base/weights.hpp"
#include "iteration/loop.hpp"
#include "medoid/assign.hpp"
#include "medoid/steps.hpp"
#include "neighbors/scan.hpp"

namespace botrys {
namespace {

/// A sample's matrix then takes about as long as assigning all rows does.
size_t default_sample_size(size_t n, size_t k) {
  const auto even = static_cast<size_t>(std::sqrt(static_cast<double>(n) * static_cast<double>(k)));
  return std::max(80 + 4 * k, std::clamp<size_t>(even, 400, 2000));
}

struct Sample {
  /// Ascending.
  std::vector<Index> rows;
  /// Empty if all are 1.
  Buffer<double> weights;
};

/// The `kept` rows and others, at least `k` in all. A weighted row counts as often as it is drawn.
Sample draw_sample(size_t size, size_t k, size_t n, Weights weights, View<Index> kept,
                   Random& random) {
  Sample sample{{kept.begin(), kept.end()}, {}};
  std::vector<Index>& rows = sample.rows;
  if (weights.empty()) {
    for (const Index row : random.distinct_rows(size, n, {})) {
      if (rows.size() < size && !std::ranges::binary_search(kept, row)) rows.push_back(row);
    }
    std::ranges::sort(rows);
    return sample;
  }
  BlockLottery lottery(weights, {});
  lottery.refresh_all();
  std::vector<Index> drawn = rows;
  while (drawn.size() < size) drawn.push_back(lottery.draw(random.uniform()));
  std::ranges::sort(drawn);
  rows.clear();
  std::ranges::unique_copy(drawn, std::back_inserter(rows));
  fill_with_first_rows(rows, k, n, weights);
  std::ranges::sort(rows);
  for (const Index row : rows)
    sample.weights.push_back(
        std::max(1.0, static_cast<double>(std::ranges::equal_range(drawn, row).size())));
  return sample;
}

/// Samples can miss rare rows, and so leave medoids that repeat each other. Each of those moves to
/// the row that is farthest from the rest.
void fill_empty_clusters(KMedoidsResult& result, const Distances& distances, Weights weights,
                         Runner& runner) {
  while (std::cmp_less(result.n_clusters_found, result.medoids.size()) && result.inertia > 0) {
    const Buffer<Index> rows = present_rows(distances.size(), weights, runner);
    std::vector<int> used(result.medoids.size());
    for (const Index row : rows) used[result.labels[row]] = 1;
    const Buffer<Neighbor> nearest =
        nearest_by_scan(distances, Rows(result.medoids), Side::training, Rows(rows), runner);
    result.medoids[std::ranges::find(used, 0) - used.begin()] =
        rows[std::ranges::max_element(nearest, {}, &Neighbor::distance) - nearest.begin()];
    const double before = result.inertia;
    result = result_of(distances, result.medoids, result.n_iter, weights, runner);
    if (result.inertia >= before) return;
  }
}

}  // namespace

KMedoidsResult clara(Data data, const ClaraOptions& options, const Context& context) {
  check_cluster_count(options.n_clusters, data.rows, options.weights);
  require_at_least("n_sampling_iter", options.n_sampling_iter, 1);
  require(options.n_sampling == 0 || options.n_sampling >= options.n_clusters,
          "n_sampling=", options.n_sampling, " is less than n_clusters=", options.n_clusters);
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  const auto k = static_cast<size_t>(options.n_clusters);
  const Buffer<Index> present = present_rows(data.rows, options.weights, runner);
  const size_t size = options.n_sampling > 0 ? static_cast<size_t>(options.n_sampling)
                                             : default_sample_size(present.size(), k);
  const bool takes_all = size >= present.size();
  Random random(options.seed);
  KMedoidsResult best;
  for (int round = 0; round < (takes_all ? 1 : options.n_sampling_iter); ++round) {
    const Sample sample =
        takes_all ? Sample{{present.begin(), present.end()}, weights_at(present, options.weights)}
                  : draw_sample(size, k, data.rows, options.weights, best.medoids, random);
    const Distances table = distances.among(Rows(sample.rows), runner);
    Medoids medoids(table, sample.weights, runner);
    build(medoids, k, runner);
    medoids.fill(k);
    const int passes = swap_eagerly(medoids, -1, runner);
    std::vector<Index> rows = medoids.rows;
    for (Index& row : rows) row = sample.rows[row];
    KMedoidsResult result = result_of(distances, std::move(rows), passes, options.weights, runner);
    if (round == 0 || result.inertia < best.inertia) best = std::move(result);
  }
  fill_empty_clusters(best, distances, options.weights, runner);
  return best;
}

KMedoidsResult clarans(Data data, const ClaransOptions& options, const Context& context) {
  check_cluster_count(options.n_clusters, data.rows, options.weights);
  require_at_least("n_init", options.n_init, 1);
  require_at_least("max_neighbors", options.max_neighbors, 1);
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  const auto k = static_cast<size_t>(options.n_clusters);
  const auto patience = static_cast<size_t>(options.max_neighbors);
  // A run tries about ten times as many rows as may fail.
  const bool tries_all = 10 * patience * options.n_init > data.rows;
  const Distances repeated = distances.tabulated(tries_all ? data.rows : 0, runner);
  Buffer<Index> order = present_rows(data.rows, options.weights, runner);
  Random random(options.seed);
  return best_of(options.n_init, k, [&] {
    Medoids medoids(repeated, options.weights, runner);
    draw_distant(medoids, k, random, runner);
    medoids.fill(k);
    random.shuffle(order);
    const int passes = swap_in_order(medoids, Rows(order), patience, -1, runner);
    return result_of(distances, medoids.rows, passes, options.weights, runner);
  });
}

}  // namespace botrys
