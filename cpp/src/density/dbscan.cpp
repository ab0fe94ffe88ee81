#include <botrys/density.hpp>

#include "base/sort.hpp"
#include "density/indexed.hpp"
#include "distance/distinct.hpp"
#include "prediction/nearest.hpp"

namespace botrys {
namespace {

/// Writes labels[row] for each of the rows: the lowest label of a core point in range. A predictor
/// of points has its labels by position, and any other by row.
void place_by_cores(const NeighborIndex& index, const PredictorView& predictor,
                    const Points& queries, Rows rows, std::span<Label> labels, Runner& runner) {
  require_fit(predictor.node_labels.size() == index.n_nodes());
  const double radius = queries.geometry().reduced_limit(predictor.radii[0]);
  for_each_packet(index, queries, rows, runner,
                  [&](Search& search, Rows packet, size_t /*worker*/) {
                    std::ranges::fill(search.radius, radius);
                    LowestLabel lowest(predictor.labels, predictor.node_labels);
                    search.all_leaves(lowest);
                    for (size_t i = 0; i < packet.count; ++i) labels[packet[i]] = lowest[i];
                  });
}

/// Those of the neighbours in space that are near enough in time too.
Neighborhood timely(Neighborhood in_space, const Timeline& timeline, View<double> training_times) {
  if (timeline.empty()) return in_space;
  return [=](Index row, Buffer<Index>& list, size_t worker) {
    const View<Index> near = in_space(row, list, worker);
    Index* kept = room(list, near.size());
    for (const Index other : near) {
      *kept = other;
      kept += std::abs(training_times[other] - timeline.times[row]) <= timeline.radius ? 1 : 0;
    }
    return View<Index>(list.data(), kept);
  };
}

/// `points` has the rows that stand for their repeats, and only those are listed as neighbours.
DbscanResult on_neighborhoods(const Neighborhood& in_space, size_t cost, const Distinct& points,
                              const Timeline& timeline, const DbscanOptions& options,
                              Runner& runner) {
  const size_t n = points.point_of.size();
  const Neighborhood neighbors = timely(in_space, timeline, timeline.times);
  const Buffer<double> totals = points.totals(options.weights, points.rows, runner);
  Buffer<double> weights(totals.empty() ? 0 : n, 0);
  for (size_t i = 0; i < totals.size(); ++i) weights[points.rows[i]] = totals[i];

  DbscanResult result;
  result.predictor.radii = {options.eps};
  result.predictor.times.assign(timeline.times.begin(), timeline.times.end());
  Buffer<Label>& cores = result.predictor.labels =
      expand_clusters(n, neighbors, cost, weights, options.min_samples, runner);
  result.predictor.rows =
      indices_where(n, runner, [&](size_t row) { return cores[row] != not_core; });
  points.spread(std::span(cores), runner);
  result.labels = join_clusters(n, neighbors, cost, cores, cores, runner);
  result.core_indices = indices_where<std::vector<Index>>(
      n, runner, [&](size_t row) { return cores[row] != not_core; });
  return result;
}

DbscanResult on_distances(const Data& data, const Timeline& timeline, const DbscanOptions& options,
                          Runner& runner) {
  RowDistances given(data, true, options.eps, runner);
  return on_neighborhoods(given.neighborhood(), given.cost(),
                          Distinct(data.rows, options.weights, runner), timeline, options, runner);
}

DbscanResult on_measure(const Distances& distances, const Timeline& timeline,
                        const DbscanOptions& options, Runner& runner) {
  const Distinct points = timeline.empty() ? Distinct(distances, options.weights, runner)
                                           : Distinct(distances.size(), options.weights, runner);
  RadiusScan scan(distances, Rows(points.rows), options.eps, runner);
  const std::optional<Groups> lists = scan.all_lists(runner);
  const auto neighbors = [&](Index row, Buffer<Index>& list, size_t worker) {
    const Index point = points.point_of[row];
    return lists && point != none ? (*lists)[point]
                                  : scan.within(Side::training, row, list, worker);
  };
  return on_neighborhoods(neighbors, lists && options.weights.empty() ? 256 : scan.cost(), points,
                          timeline, options, runner);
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

/// Checks the times. A radius in time counts as long as the one in space.
Timeline timeline_of(View<double> times, const Data& places, double eps, double eps_time,
                     const Metric& metric) {
  const size_t n = places.rows;
  require(times.size() == n, "there are ", times.size(), " times for ", n, " rows");
  for (size_t row = 0; row < n; ++row) {
    if (!(std::abs(times[row]) <= largest_value))
      refuse("the times contain ", fault_of(times[row]), " at row ", row);
  }
  if (!has_coordinates(places, metric)) return {times, eps_time};
  const Geometry geometry(metric);
  const double reach = std::min(geometry.reach_on_an_axis(geometry.reduced(eps)), largest_value);
  return {times, eps_time, std::min(reach / eps_time, largest_value)};
}

DbscanResult fit(const Data& data, const Timeline& timeline, const DbscanOptions& options,
                 const Context& context) {
  require(options.eps > 0, "eps must be positive, not ", options.eps);
  require_at_least("min_samples", options.min_samples, 1);
  require_rows(data);
  check_weights(options.weights, data.rows);
  Runner runner(context);
  if (is_given(data)) return on_distances(data, timeline, options, runner);
  if (!has_coordinates(data, options.metric))
    return on_measure(Distances(data, options.metric, runner), timeline, options, runner);
  Points points = Points::training(data, options.metric, runner);
  points.timeline = timeline;
  return on_points(points, options, runner);
}

std::vector<Label> predict(const Data& data, const Timeline& timeline,
                           const PredictOptions& options, const Context& context) {
  const PredictorView& predictor = options.predictor;
  Runner runner(context);
  Queries queries(data, options, predictor.radii[0], runner, timeline);
  if (RowDistances* given = queries.given()) {
    require_fit(predictor.times.size() == (timeline.empty() ? 0 : predictor.labels.size()));
    return join_clusters(data.rows, timely(given->neighborhood(), timeline, predictor.times),
                         given->cost(), predictor.labels, {}, runner);
  }
  std::vector<Label> labels = filled<Label>(data.rows);
  place_by_cores(*queries.index(), predictor, *queries.points(), queries.points()->all(), labels,
                 runner);
  return labels;
}

}  // namespace

DbscanResult dbscan(Data data, const DbscanOptions& options, const Context& context) {
  return fit(data, {}, options, context);
}

std::vector<Label> dbscan_predict(Data queries, const PredictOptions& options,
                                  const Context& context) {
  require_fit(options.predictor.radii.size() == 1);
  return predict(queries, {}, options, context);
}

DbscanResult stdbscan(Data places, std::span<const double> times, const StdbscanOptions& options,
                      const Context& context) {
  require_at_least("eps_time", options.eps_time, 0);
  DbscanResult result =
      fit(places, timeline_of(times, places, options.eps, options.eps_time, options.metric),
          {options.eps, options.min_samples, options.metric, options.weights}, context);
  result.predictor.radii.push_back(options.eps_time);
  return result;
}

std::vector<Label> stdbscan_predict(Data places, std::span<const double> times,
                                    const PredictOptions& options, const Context& context) {
  const View<double> radii = options.predictor.radii;
  require_fit(radii.size() == 2);
  const Timeline timeline = timeline_of(times, places, radii[0], radii[1], options.metric);
  return timeline.empty() ? std::vector<Label>() : predict(places, timeline, options, context);
}

}  // namespace botrys
