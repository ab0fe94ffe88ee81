#include "density/predict.hpp"

#include <botrys/density.hpp>

#include "base/sort.hpp"
#include "density/indexed.hpp"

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

void require_fit(bool fits) {
  require(fits, "the predictor does not come from a fit of this method on this kind of data");
}

std::vector<Label> place_points(Data data, const DensityPredictOptions& options, Placement place,
                                Runner& runner) {
  const Points queries = Points::checked(data, options.metric, runner);
  std::optional<Points> training;
  if (!options.predictor.frame.empty()) {
    training.emplace(options.training, options.metric, runner, "the training data");
    queries.require_like(*training);
    require_fit(training->size() >= options.predictor.rows.size());
  }
  const NeighborIndex index(training ? *training : queries, options.predictor);
  require_fit(options.predictor.labels.size() >= index.size());
  std::vector<Label> labels = filled<Label>(queries.size());
  runner.stage("predicting");
  place(index, options.predictor, queries, queries.all(), labels, runner);
  return labels;
}

GivenDistances distances_to_training(Data data, const PredictorView& predictor, Runner& runner) {
  require_fit(predictor.nodes.empty());
  require(data.columns == predictor.labels.size(), "X has distances to ", data.columns,
          " rows, but ", predictor.labels.size(), " were fitted");
  return {data, false, predictor.radii.back(), runner};
}

}  // namespace

void place_by_cores(const NeighborIndex& index, const PredictorView& predictor,
                    const Points& queries, Rows rows, std::span<Label> labels, Runner& runner) {
  require_fit(predictor.node_labels.size() == index.n_nodes());
  const double radius = queries.geometry().reduced_limit(predictor.radii[0]);
  for_each_packet(index, queries, rows, runner, [&](Search& search, Rows packet) {
    std::ranges::fill(search.radius, radius);
    LowestLabel lowest(predictor.labels, predictor.node_labels);
    search.all_leaves(lowest);
    for (size_t i = 0; i < packet.count; ++i) labels[packet[i]] = lowest[i];
  });
}

void place_by_nearest(const NeighborIndex& index, const PredictorView& predictor,
                      const Points& queries, Rows rows, std::span<Label> labels, Runner& runner) {
  require_fit(predictor.radii.size() == index.size() + 1);
  const Geometry& geometry = queries.geometry();
  const double radius = geometry.reduced_limit(predictor.radii.back());
  for_each_packet(index, queries, rows, runner, [&](Search& search, Rows packet) {
    std::ranges::fill(search.radius, radius);
    NearestPoint finder{{}, search, geometry, index.rows()};
    std::ranges::fill(finder.nearest, none);
    search.all_leaves(finder);
    geometry.finish(finder.least, packet.count);
    for (size_t i = 0; i < packet.count; ++i) {
      const Index point = finder.nearest[i];
      labels[packet[i]] = point != none && finder.least[i] <= predictor.radii[point]
                              ? predictor.labels[point]
                              : noise;
    }
  });
}

GivenDistances::GivenDistances(const Data& data, bool is_training, double limit, Runner& runner)
    : rows_(data.rows), scratch_(runner) {
  if (data.layout == Data::Layout::sparse_matrix) {
    graph_ = graph_of(data, is_training, limit, runner);
  } else {
    matrix_ = is_training ? Matrix::training(data, runner) : Matrix::queries(data, runner);
    limits_.assign(data.columns, std::nextafter(limit, infinity));
  }
}

size_t GivenDistances::cost() const {
  return matrix_ ? matrix_->columns() : 8 + 8 * graph_.targets.size() / (1 + rows_);
}

Neighborhood GivenDistances::neighborhood() {
  return [this](Index row, Buffer<Index>& list, size_t worker) {
    if (!matrix_)
      return View<Index>(graph_.targets).subspan(graph_.starts[row], graph_.arcs(row).size());
    size_t count = 0;
    matrix_->with_row(row, {0, limits_.size()}, scratch_[worker], [&](const auto* values) {
      count = kernels_for(values).list_below(values, limits_.data(), limits_.size(),
                                             room(list, limits_.size() + simd::list_slack));
    });
    return View<Index>(list.data(), count);
  };
}

void GivenDistances::place_by_nearest(const PredictorView& predictor, Rows rows,
                                      std::span<Label> labels, Runner& runner) {
  runner.ranges(rows.count, grain_for(2 * cost()), [&](const Range& range) {
    for (size_t i = range.begin; i < range.end; ++i) {
      const Index row = rows[i];
      double least = infinity;
      Label label = noise;
      const auto consider = [&](size_t other, double distance) {
        if (distance >= least || predictor.radii[other] < 0) return;
        least = distance;
        label = distance <= predictor.radii[other] ? predictor.labels[other] : noise;
      };
      if (matrix_) {
        matrix_->with_row(row, {0, matrix_->columns()}, scratch_[range.worker],
                          [&](const auto* values) {
                            for (size_t other = 0; other < matrix_->columns(); ++other)
                              consider(other, values[other]);
                          });
      } else {
        for (size_t arc = graph_.starts[row]; arc < graph_.starts[row + 1]; ++arc) {
          consider(graph_.targets[arc], graph_.weights[arc]);
        }
      }
      labels[row] = label;
    }
  });
}

Buffer<Index> absent_rows(Weights weights, Runner& runner) {
  return indices_where(weights.size(), runner, [&](size_t row) { return weights[row] == 0; });
}

std::vector<Label> dbscan_predict(Data queries, const DensityPredictOptions& options,
                                  const Context& context) {
  Runner runner(context);
  require_fit(options.predictor.radii.size() == 1);
  if (queries.layout == Data::Layout::dense)
    return place_points(queries, options, place_by_cores, runner);
  GivenDistances given = distances_to_training(queries, options.predictor, runner);
  return join_clusters(queries.rows, given.neighborhood(), given.cost(), options.predictor.labels,
                       {}, runner);
}

std::vector<Label> optics_predict(Data queries, const DensityPredictOptions& options,
                                  const Context& context) {
  Runner runner(context);
  require_fit(options.predictor.radii.size() == options.predictor.labels.size() + 1);
  if (queries.layout == Data::Layout::dense)
    return place_points(queries, options, place_by_nearest, runner);
  std::vector<Label> labels(queries.rows);
  distances_to_training(queries, options.predictor, runner)
      .place_by_nearest(options.predictor, Rows(Range{0, queries.rows}), labels, runner);
  return labels;
}

}  // namespace botrys
