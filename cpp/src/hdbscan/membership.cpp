// Soft membership of HDBSCAN's clusters.
#include <botrys/hdbscan.hpp>

#include "prediction/nearest.hpp"

namespace botrys {

std::vector<double> hdbscan_membership(Data data, const MembershipOptions& options,
                                       const Context& context) {
  const PredictOptions fit{options.training, options.predictor, options.metric};
  const View<Label> labels = options.predictor.labels;
  require_fit(options.core_distances.size() == labels.size() &&
              options.row_distances.size() == labels.size());
  const size_t k = options.peaks.size();
  require_memory(static_cast<double>(data.rows) * static_cast<double>(k) * sizeof(double),
                 message("the membership of ", data.rows, " rows in ", k, " clusters"),
                 "Ask for fewer rows at a time");
  Runner runner(context);
  Queries queries(data, fit, infinity, runner);
  Buffer<Index> searched(labels.size(), none);
  for (const Index row : options.predictor.rows) searched[row] = labels[row];
  const Groups clusters(searched, k, runner);

  std::vector<double> shares = filled<double>(data.rows * k);
  for (size_t label = 0; label < k; ++label) {
    require_fit(!clusters[label].empty());
    const Buffer<Neighbor> nearest = queries.nearest_among(clusters[label]);
    runner.items(data.rows, [&](size_t row) { shares[row * k + label] = nearest[row].distance; });
  }
  const Buffer<Neighbor> nearest = queries.nearest();
  runner.ranges(k > 0 ? data.rows : 0, grain_for(8 * k), [&](const Range& rows) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const std::span own(&shares[row * k], k);
      const auto closest = std::ranges::min_element(own);
      const auto [distance, anchor] = nearest[row];
      if (*closest == infinity || options.row_distances[anchor] == infinity) {
        std::ranges::fill(own, 0);
        continue;
      }
      const double core = options.core_distances[anchor];
      const double least = std::max(*closest, core);
      const double level = std::max(distance, options.row_distances[anchor]);
      const double peak = options.peaks[closest - own.begin()];
      double total = 0;
      for (double& share : own) total += share = share <= least ? 1 : square(least / share);
      for (double& share : own) share *= (level <= peak ? 1 : peak / level) / total;
    }
  });
  return shares;
}

}  // namespace botrys
