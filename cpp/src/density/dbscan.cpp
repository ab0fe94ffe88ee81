#include <botrys/density.hpp>

#include "base/sort.hpp"
#include "density/indexed.hpp"
#include "density/predict.hpp"
#include "distance/distinct.hpp"

namespace botrys {
namespace {

DbscanResult on_distances(const Data& data, const DbscanOptions& options, Runner& runner) {
  GivenDistances given(data, true, options.eps, runner);
  DbscanResult result;
  result.predictor.radii = {options.eps};
  const Buffer<Label>& cores = result.predictor.labels = expand_clusters(
      data.rows, given.neighborhood(), given.cost(), options.weights, options.min_samples, runner);
  result.labels =
      join_clusters(data.rows, given.neighborhood(), given.cost(), cores, cores, runner);
  result.core_indices = indices_where<std::vector<Index>>(
      data.rows, runner, [&](size_t row) { return cores[row] != not_core; });
  return result;
}

DbscanResult on_points(const Points& points, const DbscanOptions& options, Runner& runner) {
  const size_t n = points.size();
  std::optional<Distinct> distinct;
  if (!options.weights.empty() || Distinct::common(points))
    distinct.emplace(points, options.weights, runner);
  NeighborIndex index(points, distinct ? Rows(distinct->rows) : points.all(), runner);
  const View<Index> rows = index.rows();
  const double radius = points.geometry().reduced_limit(options.eps);
  CoreLabels cores = label_core_points(
      index, radius, distinct ? distinct->totals(options.weights, rows, runner) : Buffer<double>(),
      options.min_samples, runner);
  Buffer<Label> node_labels = index.summarize(
      runner,
      [&](const Node& leaf) {
        return *std::min_element(&cores.labels[leaf.begin], &cores.labels[leaf.end]);
      },
      [](Label left, Label right) { return std::min(left, right); });

  // A row's label and whether it is core share a word, so that they take one scattered write.
  DbscanResult result{filled<Label>(n, noise), {}, {}};
  std::vector<Label>& labels = result.labels;
  const auto as_core = [](Label label) { return -2 - label; };
  runner.stage("labelling");
  for_each_leaf(index, runner, [&](Search& search, const Leaf& leaf, size_t /*worker*/) {
    for_each_lane(leaf.members, [&](size_t lane) {
      const Label label = cores.labels[leaf.first + lane];
      labels[rows[leaf.first + lane]] = label != not_core ? as_core(label) : noise;
    });
    const Mask fringe = cores.fringe[leaf.id];
    if (fringe == 0) return;
    search.begin(index, leaf);
    search.active = fringe;
    std::ranges::fill(search.radius, radius);
    LowestLabel lowest(cores.labels, node_labels);
    if (node_labels[leaf.id] != not_core) search.own_leaf(lowest);
    search.other_leaves(lowest);
    for_each_lane(fringe, [&](size_t lane) { labels[rows[leaf.first + lane]] = lowest[lane]; });
  });
  if (distinct) distinct->spread(std::span(labels), runner);
  result.core_indices =
      indices_where<std::vector<Index>>(n, runner, [&](size_t row) { return labels[row] < noise; });
  runner.items(n, [&](size_t row) { labels[row] = std::max(labels[row], as_core(labels[row])); });

  Predictor& predictor = result.predictor = index.release();
  predictor.labels = std::move(cores.labels);
  predictor.node_labels = std::move(node_labels);
  predictor.radii = {options.eps};
  place_by_cores(index, view(predictor), points, Rows(absent_rows(options.weights, runner)), labels,
                 runner);
  return result;
}

}  // namespace

DbscanResult dbscan(Data data, const DbscanOptions& options, const Context& context) {
  require(options.eps > 0, "eps must be positive, not ", options.eps);
  require_at_least("min_samples", options.min_samples, 1);
  require_rows(data);
  check_weights(options.weights, data.rows);
  Runner runner(context);
  if (data.layout != Data::Layout::dense) return on_distances(data, options, runner);
  return on_points(Points::training(data, options.metric, runner), options, runner);
}

}  // namespace botrys
