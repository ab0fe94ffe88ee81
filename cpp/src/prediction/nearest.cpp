#include "prediction/nearest.hpp"

#include "distance/distinct.hpp"
#include "neighbors/search.hpp"

namespace botrys {
namespace {

/// Finds each query's nearest point. Of those at one finished distance, the lowest row wins.
struct NearestPoint : Visitor {
  Search& search;
  const Geometry& geometry;
  View<Index> rows;
  Index nearest[64] = {};
  double least[64] = {};

  void found(const Leaf& leaf, size_t query, Mask hits, const double* distances) {
    for_each_lane(hits, [&](size_t lane) {
      const double distance = distances[lane];
      const size_t point = leaf.first + lane;
      if (distance > search.radius[query]) return;
      if (nearest[query] != none && distance * Geometry::tie_factor >= least[query]) {
        const bool ties = distance == least[query] ||
                          geometry.finished(distance) == geometry.finished(least[query]);
        if (ties ? rows[point] >= rows[nearest[query]] : distance > least[query]) return;
      }
      nearest[query] = static_cast<Index>(point);
      least[query] = distance;
      search.radius[query] = std::min(search.radius[query], distance * Geometry::tie_factor);
    });
  }
};

Buffer<Neighbor> nearest_among(const Matrix& matrix, View<Index> searched, Rows rows,
                               Runner& runner) {
  Buffer<Neighbor> nearest(rows.count);
  const Rows columns =
      searched.size() == matrix.columns() ? Rows(Range{0, searched.size()}) : Rows(searched);
  PerWorker<Buffer<double>> scratch(runner);
  runner.ranges(rows.count, grain_for(matrix.cost() * searched.size()), [&](const Range& range) {
    double* distances = room(scratch[range.worker], searched.size());
    for (size_t i = range.begin; i < range.end; ++i) {
      matrix.gather(rows[i], columns, distances);
      const size_t place = simd::kernels().argmin(distances, searched.size());
      nearest[i] = {distances[place], searched[place]};
    }
  });
  return nearest;
}

}  // namespace

Buffer<Neighbor> nearest_in(const NeighborIndex& index, const Points& queries, Rows rows,
                            double limit, Runner& runner) {
  if (rows.count == 0) return {};
  const Geometry& geometry = queries.geometry();
  const double radius = geometry.reduced_limit(limit);
  Buffer<Neighbor> nearest(queries.size());
  for_each_packet(
      index, queries, rows, runner, [&](Search& search, Rows packet, size_t /*worker*/) {
        std::ranges::fill(search.radius, radius);
        NearestPoint finder{{}, search, geometry, index.rows()};
        std::ranges::fill(finder.nearest, none);
        search.all_leaves(finder);
        geometry.finish(finder.least, packet.count);
        for (size_t i = 0; i < packet.count; ++i) {
          const Index point = finder.nearest[i];
          nearest[packet[i]] = point != none ? Neighbor{finder.least[i], index.rows()[point]}
                                             : Neighbor{infinity, none};
        }
      });
  if (rows.list == nullptr && rows.count == queries.size()) return nearest;
  Buffer<Neighbor> listed(rows.count);
  runner.items(rows.count, [&](size_t i) { listed[i] = nearest[rows[i]]; });
  return listed;
}

Buffer<Neighbor> nearest_among(const RowDistances& given, View<Index> searched, Rows rows,
                               Runner& runner) {
  if (given.matrix() != nullptr) return nearest_among(*given.matrix(), searched, rows, runner);
  if (given.measured() != nullptr)
    return nearest_by_scan(*given.measured(), Rows(searched), Side::queries, rows, runner);
  const Graph& graph = *given.graph();
  Buffer<Neighbor> nearest(rows.count, {infinity, none});
  runner.ranges(rows.count, grain_for(given.cost()), [&](const Range& range) {
    for (size_t i = range.begin; i < range.end; ++i) {
      const Range arcs = graph.arcs(rows[i]);
      for (size_t arc = arcs.begin; arc < arcs.end && nearest[i].point == none; ++arc) {
        if (std::ranges::binary_search(searched, graph.targets[arc]))
          nearest[i] = {graph.weights[arc], graph.targets[arc]};
      }
    }
  });
  return nearest;
}

Buffer<Neighbor> nearest_among(const Distances& distances, View<Index> searched, Rows rows,
                               Runner& runner) {
  if (distances.matrix() != nullptr)
    return nearest_among(*distances.matrix(), searched, rows, runner);
  if (distances.measure() != nullptr)
    return nearest_by_scan(distances, Rows(searched), Side::training, rows, runner);
  const Points& points = *distances.points();
  return nearest_in(NeighborIndex(points, Rows(searched), runner), points, rows, infinity, runner);
}

void require_fit(bool fits) {
  require(fits, "the predictor does not come from a fit of this method on this kind of data");
}

Queries::Queries(const Data& data, const PredictOptions& options, double limit, Runner& runner,
                 const Timeline& timeline)
    : options_(options), all_(Range{0, data.rows}), limit_(limit), runner_(runner) {
  const PredictorView& predictor = options.predictor;
  require_fit(predictor.labels.size() >= predictor.rows.size() &&
              predictor.nodes.empty() == !has_coordinates(data, options.metric));
  if (is_given(data)) {
    require(data.columns == predictor.labels.size(), "X has distances to ", data.columns,
            " rows, but ", predictor.labels.size(), " were fitted");
    given_.emplace(data, false, limit, runner);
    return;
  }
  if (predictor.nodes.empty()) {
    require_fit(options.training.rows == predictor.labels.size());
    given_.emplace(
        Distances({options.training, "the training data"}, {data, "X"}, options.metric, runner),
        predictor.rows, limit, runner);
    return;
  }
  points_ = Points::checked(data, options.metric, runner);
  points_->timeline = timeline;
  if (!predictor.frame.empty()) bind_training();
  index_.emplace(training_ ? *training_ : *points(), predictor);
  runner.stage("predicting");
}

const Points& Queries::bind_training() {
  if (training_) return *training_;
  Points& training =
      training_.emplace(options_.training, options_.metric, runner_, "the training data");
  training.timeline = points()->timeline;
  points()->require_like(training);
  require_fit(training.size() >= options_.predictor.rows.size());
  return training;
}

Buffer<Neighbor> Queries::nearest() const {
  if (given_) return botrys::nearest_among(*given_, options_.predictor.rows, all_, runner_);
  return nearest_in(*index(), *points(), all_, limit_, runner_);
}

Buffer<Neighbor> Queries::nearest_among(View<Index> searched) {
  if (given_) return botrys::nearest_among(*given_, searched, all_, runner_);
  require_fit(options_.training.rows == options_.predictor.labels.size());
  return nearest_in(NeighborIndex(bind_training(), Rows(searched), runner_), *points(), all_,
                    limit_, runner_);
}

Predictor nearest_predictor(Data data, std::span<const Label> labels, const NearestOptions& options,
                            const Context& context) {
  require_rows(data);
  require(labels.size() == data.rows, "there are ", labels.size(), " labels for ", data.rows,
          " rows");
  check_weights(options.weights, data.rows);
  Runner runner(context);
  Predictor predictor;
  if (has_coordinates(data, options.metric)) {
    const Points points = Points::training(data, options.metric, runner);
    predictor = NeighborIndex(points, Rows(Distinct(points, options.weights, runner).rows), runner)
                    .release();
  } else if (is_given(data)) {
    predictor.rows = present_rows(data.rows, options.weights, runner);
  } else {
    predictor.rows =
        Distinct(Distances(data, options.metric, runner), options.weights, runner).rows;
  }
  predictor.labels.assign(labels.begin(), labels.end());
  predictor.radii = {infinity};
  return predictor;
}

std::vector<Label> nearest_predict(Data queries, const PredictOptions& options,
                                   const Context& context) {
  const PredictorView& predictor = options.predictor;
  require_fit(
      predictor.node_labels.empty() && !predictor.rows.empty() &&
      (predictor.radii.size() == 1 || predictor.radii.size() == predictor.labels.size() + 1));
  Runner runner(context);
  const Buffer<Neighbor> nearest =
      Queries(queries, options, std::max(predictor.radii.back(), 0.0), runner).nearest();
  std::vector<Label> labels = filled<Label>(nearest.size());
  runner.items(labels.size(), [&](size_t row) { labels[row] = label_by(nearest[row], predictor); });
  return labels;
}

}  // namespace botrys
