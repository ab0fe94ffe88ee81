#include "medoid/assign.hpp"
#include "medoid/steps.hpp"

namespace botrys {
namespace {

void check_start(const KMedoidsOptions& options, size_t n) {
  std::vector<Index> rows(options.initial_medoids.begin(), options.initial_medoids.end());
  require(rows.size() == static_cast<size_t>(options.n_clusters), "init has ", rows.size(),
          " rows, not n_clusters=", options.n_clusters);
  check_rows("init", rows, n);
  std::ranges::sort(rows);
  for (size_t i = 0; i < rows.size(); ++i) {
    require(i == 0 || rows[i] != rows[i - 1], "init names row ", rows[i], " twice");
    require(weight_of(options.weights, rows[i]) > 0, "init names row ", rows[i],
            ", whose weight is zero");
  }
}

void start(Medoids& medoids, const KMedoidsOptions& options, Runner& runner) {
  const auto k = static_cast<size_t>(options.n_clusters);
  std::vector<Index> rows(options.initial_medoids.begin(), options.initial_medoids.end());
  if (rows.empty()) {
    Random random(options.seed);
    if (options.init == KMedoidsInit::random) {
      rows = random.distinct_rows(k, medoids.size(), options.weights);
    } else {
      const bool builds =
          options.init == KMedoidsInit::build ||
          (options.init == KMedoidsInit::automatic && options.method == KMedoidsMethod::pam);
      builds ? build(medoids, k, runner) : draw_distant(medoids, k, random, runner);
    }
  }
  for (const Index row : rows) medoids.add(row);
  medoids.fill(k);
}

}  // namespace

KMedoidsResult kmedoids(Data data, const KMedoidsOptions& options, const Context& context) {
  check_cluster_count(options.n_clusters, data.rows, options.weights);
  if (!options.initial_medoids.empty()) check_start(options, data.rows);
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  const Distances repeated = distances.tabulated(data.rows, runner);
  Medoids medoids(repeated, options.weights, runner);
  start(medoids, options, runner);
  const int passes = (options.method == KMedoidsMethod::pam ? swap_best : swap_eagerly)(
      medoids, options.max_iter, runner);
  return result_of(distances, medoids.rows, passes, options.weights, runner);
}

}  // namespace botrys
