#include "validity/mean_distances.hpp"

namespace botrys {

SilhouetteResult silhouette(Data data, std::span<const Label> labels,
                            const SilhouetteOptions& options, const Context& context) {
  require(labels.size() == data.rows, "there are ", labels.size(), " labels for ", data.rows,
          " rows");
  check_weights(options.weights, data.rows);
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  const Partition partition(labels, options.noise, options.weights, runner);
  const size_t k = partition.n_clusters();
  const bool all_alone =
      k == partition.n_rows() &&
      std::ranges::all_of(partition.cluster_weights, [](double w) { return w <= 1; });
  require(k >= 2 && !all_alone,
          "the silhouette needs from 2 to n - 1 clusters, but the labels give ", k, " for ",
          partition.n_rows(), " rows",
          partition.n_rows() < data.rows ? ", without noise and rows of weight 0" : "");

  std::optional<MeanDistances> quick =
      sparse_mean_distances(data, options.metric, partition, runner);
  const MeanDistances means =
      quick ? std::move(*quick) : mean_distances(distances, partition, runner);
  SilhouetteResult result{filled(data.rows, std::numeric_limits<double>::quiet_NaN())};
  const double sum = runner.sum(partition.n_rows(), grain_for(16), [&](const Range& places) {
    double part = 0;
    for (size_t place = places.begin; place < places.end; ++place) {
      const Index row = partition.members.items[place];
      const double weight = weight_of(options.weights, row);
      // A row is not its own neighbour, but its copies are.
      const double others =
          partition.cluster_weights[partition.cluster_at[place]] - std::min(weight, 1.0);
      const double inside = means.own_sum[place] / others;
      const double outside = means.nearest_mean[place];
      result.widths[row] =
          others > 0 && inside != outside ? (outside - inside) / std::max(inside, outside) : 0;
      part += weight * result.widths[row];
    }
    return part;
  });
  result.mean = sum / std::accumulate(partition.cluster_weights.begin(),
                                      partition.cluster_weights.end(), 0.0);
  return result;
}

}  // namespace botrys
