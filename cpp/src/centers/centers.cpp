#include <botrys/centers.hpp>
#include <numbers>
#include <utility>

#include "base/sort.hpp"
#include "base/weights.hpp"
#include "distance/moments.hpp"
#include "distance/sums.hpp"

namespace botrys {
namespace {

Groups clusters_of(View<Label> labels, size_t n, Weights weights, Runner& runner) {
  require(labels.size() == n, "there are ", labels.size(), " labels for ", n, " rows");
  if (std::ranges::all_of(labels, [](Label label) { return label == noise; }))
    return {labels, 0, runner};
  check_weights(weights, n);
  Buffer<Index> present(n);
  for (size_t row = 0; row < n; ++row) {
    require(labels[row] >= noise && std::cmp_less(labels[row], n), "row ", row, " has the label ",
            labels[row]);
    present[row] = weight_of(weights, row) > 0 ? labels[row] : none;
  }
  Groups clusters(present, std::ranges::max(labels) + 1, runner);
  for (size_t label = 0; label < clusters.size(); ++label)
    require(!clusters[label].empty(), "cluster ", label, " has no rows");
  return clusters;
}

}  // namespace

std::vector<double> cluster_means(Data data, std::span<const Label> labels,
                                  const CenterOptions& options, const Context& context) {
  Runner runner(context);
  require(options.metric.kind < Metric::Kind::gower,
          "rows under this metric have no mean; take their medoid");
  const bool on_sphere = options.metric.kind == Metric::Kind::haversine;
  const Points points = Points::checked(data, on_sphere ? options.metric : Metric{}, runner);
  const Groups clusters = clusters_of(labels, data.rows, options.weights, runner);
  std::vector<double> means(clusters.size() * data.columns);
  runner.each(clusters.size(), [&](size_t label, size_t /*worker*/) {
    const Rows rows(clusters[label]);
    Buffer<double> mean;
    Buffer<double> strips;
    points.copy(rows.part(0, 1), mean);
    Moments moments;
    for (size_t first = 0; first < rows.count; first += points.batch_rows()) {
      const Rows some = rows.part(first, points.batch_rows());
      moments.add(points.pack(some, strips), some, options.weights, mean.data(), points.dims());
    }
    for (size_t j = 0; j < mean.size(); ++j) mean[j] += moments.offset(j);
    if (on_sphere) {
      const double unit = options.metric.degrees ? 180 / std::numbers::pi : 1;
      mean = {unit * std::atan2(mean[2], std::hypot(mean[0], mean[1])),
              unit * std::atan2(mean[1], mean[0])};
    }
    std::ranges::copy(mean, &means[label * data.columns]);
  });
  return means;
}

std::vector<Index> cluster_medoids(Data data, std::span<const Label> labels,
                                   const CenterOptions& options, const Context& context) {
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  const Groups clusters = clusters_of(labels, data.rows, options.weights, runner);
  runner.stage("finding medoids");
  std::vector<Index> medoids;
  Block block;
  for (size_t label = 0; label < clusters.size(); ++label) {
    distances.load(Rows(clusters[label]), block, runner);
    const Buffer<double> sums =
        distance_sums(distances, block, block, weights_at(block.rows, options.weights), runner);
    medoids.push_back(block.rows[std::ranges::min_element(sums) - sums.begin()]);
  }
  return medoids;
}

}  // namespace botrys
