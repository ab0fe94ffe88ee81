#include "density/extraction.hpp"
#include "density/optics_order.hpp"
#include "prediction/nearest.hpp"

namespace botrys {
namespace {

XiOptions xi_options(const OpticsOptions& options) {
  return {options.min_samples, options.min_cluster_size, options.xi, options.predecessor_correction,
          options.weights};
}

void check_options(const OpticsOptions& options) {
  check_xi_options(xi_options(options));
  require_at_least("max_eps", options.max_eps, 0);
  if (!options.eps) return;
  require_at_least("eps", *options.eps, 0);
  require(options.extraction != OpticsExtraction::dbscan || *options.eps <= options.max_eps,
          "eps=", *options.eps, " is more than max_eps=", options.max_eps);
}

/// Labels the rows that have weight.
OpticsResult extracted(OpticsOrder order, View<Index> absent, const OpticsOptions& options,
                       Runner& runner) {
  runner.stage("extracting clusters");
  OpticsResult result{std::move(order), {}, {}, {}};
  result.order.ordering.insert(result.order.ordering.end(), absent.begin(), absent.end());
  if (options.extraction == OpticsExtraction::dbscan) {
    result.labels = extract_dbscan(view(result.order), options.eps.value_or(options.max_eps));
  } else {
    XiResult clusters = extract_xi(view(result.order), xi_options(options));
    result.labels = std::move(clusters.labels);
    result.hierarchy = std::move(clusters.hierarchy);
  }
  return result;
}

/// Completes the predictor, and labels the absent rows from their nearest.
void keep_rows(View<Index> absent, View<Neighbor> nearest, const OpticsOptions& options,
               OpticsResult& result, Runner& runner) {
  keep_labels(result.labels, result.predictor, runner, [&](size_t row) {
    if (weight_of(options.weights, row) == 0) return 0.0;
    return options.extraction == OpticsExtraction::dbscan
               ? options.eps.value_or(options.max_eps)
               : std::min(result.order.core_distances[row], options.max_eps);
  });
  const PredictorView predictor = view(result.predictor);
  for (size_t i = 0; i < absent.size(); ++i)
    result.labels[absent[i]] = label_by(nearest[i], predictor);
}

/// Gives equal rows the last label, in the ordering, that any of them has, and closes the gaps that
/// this leaves in the numbering.
void unify_labels(const Distinct& distinct, OpticsResult& result) {
  if (distinct.size() == result.labels.size()) return;
  std::vector<Label> of_point(distinct.size(), noise);
  for (const Index row : result.order.ordering) {
    if (distinct.point_of[row] != none && result.labels[row] != noise)
      of_point[distinct.point_of[row]] = result.labels[row];
  }
  close_gaps(of_point);
  for (size_t row = 0; row < result.labels.size(); ++row) {
    if (distinct.point_of[row] != none) result.labels[row] = of_point[distinct.point_of[row]];
  }
}

OpticsResult on_points(const Distances& distances, View<Index> absent, const OpticsOptions& options,
                       Runner& runner) {
  const Points& points = *distances.points();
  const Distinct distinct(points, options.weights, runner);
  NeighborIndex index(points, Rows(distinct.rows), runner);
  std::optional<OpticsOrder> order;
  if (NeighborIndex::pays(points) || 2 * distinct.size() < points.size()) {
    order = order_by_index(index, distinct, options, runner);
  }
  OpticsResult result =
      extracted(order ? std::move(*order) : order_by_distances(distances, options, runner), absent,
                options, runner);
  unify_labels(distinct, result);
  result.predictor = index.release();
  keep_rows(absent, nearest_in(index, points, Rows(absent), options.max_eps, runner), options,
            result, runner);
  return result;
}

OpticsResult on_measure(const Distances& distances, View<Index> absent,
                        const OpticsOptions& options, Runner& runner) {
  const Distinct distinct(distances, options.weights, runner);
  const Distances repeated = distances.tabulated(distances.size() - absent.size(), runner);
  OpticsResult result =
      extracted(order_by_distances(repeated, options, runner), absent, options, runner);
  unify_labels(distinct, result);
  result.predictor.rows = distinct.rows;
  keep_rows(absent, nearest_among(repeated, distinct.rows, Rows(absent), runner), options, result,
            runner);
  return result;
}

OpticsResult on_distances(const Data& data, View<Index> absent, const OpticsOptions& options,
                          Runner& runner) {
  RowDistances given(data, true, options.max_eps, runner);
  OpticsResult result = extracted(
      given.graph() != nullptr ? order_by_graph(*given.graph(), options, runner)
                               : order_by_distances(Distances(*given.matrix()), options, runner),
      absent, options, runner);
  result.predictor.rows = present_rows(data.rows, options.weights, runner);
  keep_rows(absent, nearest_among(given, result.predictor.rows, Rows(absent), runner), options,
            result, runner);
  return result;
}

}  // namespace

OpticsResult optics(Data data, const OpticsOptions& options, const Context& context) {
  check_options(options);
  require_rows(data);
  check_weights(options.weights, data.rows);
  Runner runner(context);
  const Buffer<Index> absent = absent_rows(options.weights, runner);
  if (is_given(data)) return on_distances(data, absent, options, runner);
  const Distances distances(data, options.metric, runner);
  return (distances.points() != nullptr ? on_points : on_measure)(distances, absent, options,
                                                                  runner);
}

}  // namespace botrys
