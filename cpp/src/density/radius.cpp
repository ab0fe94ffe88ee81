// Choosing DBSCAN's radius.
#include <botrys/density.hpp>

#include "base/weights.hpp"
#include "graph/cores.hpp"

namespace botrys {

std::vector<double> k_distances(Data data, const KDistanceOptions& options,
                                const Context& context) {
  require_at_least("min_samples", options.min_samples, 1);
  require_rows(data);
  check_weights(options.weights, data.rows);
  Runner runner(context);
  if (data.layout == Data::Layout::sparse_matrix) {
    return core_distances(graph_of(data, true, infinity, runner), options.weights,
                          options.min_samples, runner);
  }
  return core_distances(Distances(data, options.metric, runner), options.weights,
                        options.min_samples, runner);
}

// The knee is the point of the curve that lies farthest below its chord. The curve is first cut off
// at a few times its upper decile, since a few far rows would hide the knee of all the others.
double suggest_eps(Data data, const KDistanceOptions& options, const Context& context) {
  constexpr double ceiling_factor = 8;
  require_at_least("min_samples", options.min_samples, 2);
  const std::vector<double> distances = k_distances(data, options, context);
  Runner runner(context);
  Buffer<Index> rows = indices_where(data.rows, runner, [&](size_t row) {
    return distances[row] > 0 && distances[row] < infinity;
  });
  require(!rows.empty(), "no radius can be suggested: ",
          std::ranges::min(distances) == 0 ? "every row has min_samples copies"
                                           : "no row has min_samples neighbours");
  sort_by_value(rows, runner, [&](Index row) { return distances[row]; });
  Buffer<double> shares(rows.size());
  double total = 0;
  for (size_t i = 0; i < rows.size(); ++i) shares[i] = total += weight_of(options.weights, rows[i]);
  const double ceiling =
      ceiling_factor *
      distances[rows[std::ranges::lower_bound(shares, 0.9 * total) - shares.begin()]];
  size_t last = rows.size() - 1;
  while (distances[rows[last]] > ceiling) --last;

  const double slope = (distances[rows[last]] - distances[rows[0]]) / shares[last];
  const auto depth = [&](size_t i) { return slope * shares[i] - distances[rows[i]]; };
  size_t knee = last;
  for (size_t i = last; i-- > 0;) {
    if (shares[i] >= shares[last] / 2 && depth(i) > depth(knee)) knee = i;
  }
  return distances[rows[knee]];
}

}  // namespace botrys
