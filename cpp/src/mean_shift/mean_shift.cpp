#include "base/weights.hpp"
#include "distance/distinct.hpp"
#include "distance/input.hpp"
#include "graph/cores.hpp"
#include "mean_shift/climb.hpp"
#include "neighbors/assignment.hpp"

namespace botrys {
namespace {

double bandwidth_of(const Distances& distances, const BandwidthOptions& options, Runner& runner) {
  const size_t n = distances.size();
  double total = 0;
  for (size_t row = 0; row < n; ++row) total += weight_of(options.weights, row);
  // Weights below 1 are shares, not counts, and are not rounded to a whole row.
  const bool are_counts = std::ranges::all_of(
      options.weights, [](double weight) { return weight == 0 || weight >= 1; });
  const double wanted = are_counts ? std::max(std::floor(total * options.quantile), 1.0)
                                   : std::max(total * options.quantile * (1 - 1e-12),
                                              std::numeric_limits<double>::min());
  const std::vector<double> radii = core_distances(distances, options.weights, wanted, runner);
  double sum = 0;
  for (size_t row = 0; row < n; ++row) {
    if (const double weight = weight_of(options.weights, row); weight > 0)
      sum += weight / total * radii[row];
  }
  return sum;
}

/// Points to start from, row after row.
struct Seeds {
  Buffer<double> values;
  /// For each that is the centre of a cell: the cell's first row.
  Buffer<Index> stand_ins;
};

Seeds binned_seeds(const Points& points, double side, const MeanShiftOptions& options,
                   Runner& runner) {
  Buffer<double> corners = points.embedded(points.all(), runner);
  runner.items(corners.size(), [&](size_t i) {
    const double center = std::nearbyint(corners[i] / side) * side;
    if (std::abs(center) <= 2 * largest_value) corners[i] = center;
  });
  const Points cells = points.alike(corners.data(), points.size());
  const Distinct distinct(cells, options.weights, runner);
  const Buffer<double> totals = distinct.totals(options.weights, distinct.rows, runner);
  // A least count of 1 asks only that a cell is not empty.
  Buffer<Index> rows = indices_where(distinct.size(), runner, [&](size_t cell) {
    return options.min_bin_freq == 1 || weight_of(totals, cell) >= options.min_bin_freq;
  });
  require(!rows.empty(), "no bin has min_bin_freq=", options.min_bin_freq,
          " rows at bandwidth=", side);
  for (Index& row : rows) row = distinct.rows[row];
  // Where no two rows share a cell, the rows are the better seeds.
  if (rows.size() == points.size()) return {points.embedded(points.all(), runner), {}};
  return {cells.embedded(Rows(rows), runner), std::move(rows)};
}

/// Climbs again from the rows that stand in for cells whose centres had no row in reach.
void restart_empty_cells(Seeds& seeds, Climber::Summits& summits, const Points& points,
                         Climber& climber, int max_iter, Runner& runner) {
  const Buffer<Index> empty = indices_where(seeds.stand_ins.size(), runner,
                                            [&](size_t i) { return summits.densities[i] == 0; });
  if (empty.empty()) return;
  Buffer<Index> rows(empty.size());
  std::ranges::transform(empty, rows.begin(), [&](Index i) { return seeds.stand_ins[i]; });
  Buffer<double> values = points.embedded(Rows(rows), runner);
  const Climber::Summits more = climber.climb(values, max_iter);
  seeds.values.insert(seeds.values.end(), values.begin(), values.end());
  summits.densities.insert(summits.densities.end(), more.densities.begin(), more.densities.end());
  summits.iterations = std::max(summits.iterations, more.iterations);
}

/// The end points that no denser centre is near, densest first. Of equals, the one with the greater
/// coordinates is first.
std::vector<double> centers_of(const Points& ends, View<double> densities, double bandwidth,
                               Runner& runner) {
  const size_t dims = ends.dims();
  const auto values = [&](Index end) {
    return View<double>(static_cast<const double*>(ends.data().values) + end * dims, dims);
  };
  Buffer<Index> order =
      indices_where(ends.size(), runner, [&](size_t end) { return densities[end] > 0; });
  require(!order.empty(), "no seed has a row within bandwidth=", bandwidth,
          ". Give other seeds, or a larger bandwidth");
  const NeighborIndex index(ends, Rows(order), runner);
  std::ranges::stable_sort(order, [&](Index a, Index b) {
    return densities[a] != densities[b]
               ? densities[a] > densities[b]
               : std::ranges::lexicographical_compare(values(b), values(a));
  });
  struct Dropper : Visitor {
    View<Index> rows;
    std::vector<bool> dropped;

    void found(const Leaf& leaf, size_t /*query*/, Mask hits, const double* /*distances*/) {
      for_each_lane(hits, [&](size_t lane) { dropped[rows[leaf.first + lane]] = true; });
    }
  } dropper{{}, index.rows(), std::vector<bool>(ends.size())};
  const auto search = std::make_unique<Search>();
  const double radius = ends.geometry().reduced_limit(bandwidth);
  std::vector<double> centers;
  runner.stage("merging peaks");
  for (const Index& end : order) {
    if (dropper.dropped[end]) continue;
    runner.advance(static_cast<double>(&end - order.data()) / order.size());
    centers.insert(centers.end(), values(end).begin(), values(end).end());
    search->begin(index, ends, {&end, 1});
    search->radius[0] = radius;
    search->each_leaf(dropper);
  }
  return centers;
}

std::vector<Label> labels_within(const Points& points, const Points& centers, double radius,
                                 Runner& runner) {
  std::vector<Label> labels = nearest_centers(points, centers, runner);
  if (radius == infinity) return labels;
  const double limit = points.geometry().reduced_limit(radius);
  PerWorker<Buffer<double>> scratch(runner);
  constexpr size_t run = 1024;
  runner.ranges(points.size(), run, [&](const Range& rows) {
    double distances[run];
    points.paired(Rows(rows), centers, {&labels[rows.begin], rows.size()}, distances,
                  scratch[rows.worker]);
    for (size_t i = 0; i < rows.size(); ++i) {
      if (distances[i] > limit) labels[rows.begin + i] = noise;
    }
  });
  return labels;
}

}  // namespace

double estimate_bandwidth(Data points, const BandwidthOptions& options, const Context& context) {
  require(options.quantile >= 0 && options.quantile <= 1, "quantile must be from 0 to 1, not ",
          options.quantile);
  require_rows(points);
  check_weights(options.weights, points.rows);
  Runner runner(context);
  return bandwidth_of(Distances(points, {}, runner), options, runner);
}

MeanShiftResult mean_shift(Data data, const MeanShiftOptions& options, const Context& context) {
  const double given = options.bandwidth.value_or(1);
  require(given > 0 && given <= largest_value, "bandwidth must be positive and finite, not ",
          given);
  require_at_least("min_bin_freq", options.min_bin_freq, 1);
  require_at_least("max_iter", options.max_iter, 0);
  require(data.layout == Data::Layout::dense, "mean shift needs dense points");
  require_rows(data);
  check_weights(options.weights, data.rows);
  Runner runner(context);
  const Distances distances(data, {}, runner);
  const Points& points = *distances.points();
  // A flat kernel joins peaks that are a bandwidth apart, and a Gaussian those twice as far.
  const double share = options.kernel == MeanShiftKernel::gaussian ? 0.5 : 1;
  const double bandwidth =
      options.bandwidth ? given
                        : share * bandwidth_of(distances, {.weights = options.weights}, runner);

  const Distinct distinct(points, options.weights, runner);
  const NeighborIndex index(points, Rows(distinct.rows), runner);
  Climber climber(index, distinct.totals(options.weights, index.rows(), runner), options.kernel,
                  bandwidth, runner);
  Seeds seeds;
  if (options.seeds.values != nullptr) {
    const Points starts = Points::checked(options.seeds, {}, runner, "seeds");
    starts.require_like(points);
    seeds.values = starts.embedded(starts.all(), runner);
  } else if (options.bin_seeding && bandwidth > 0) {
    seeds = binned_seeds(points, bandwidth, options, runner);
  } else {
    seeds.values = points.embedded(Rows(index.rows()), runner);
  }
  Climber::Summits summits = climber.climb(seeds.values, options.max_iter);
  restart_empty_cells(seeds, summits, points, climber, options.max_iter, runner);

  MeanShiftResult result{centers_of(points.alike(seeds.values.data(), summits.densities.size()),
                                    summits.densities, bandwidth, runner),
                         {},
                         bandwidth,
                         summits.iterations};
  result.labels = labels_within(
      points, points.alike(result.centers.data(), result.centers.size() / points.dims()),
      options.cluster_all ? infinity : bandwidth, runner);
  return result;
}

std::vector<Label> mean_shift_predict(Data data, const MeanShiftPredictOptions& options,
                                      const Context& context) {
  require_at_least("radius", options.radius, 0);
  require(options.centers.rows > 0, "there are no centres");
  Runner runner(context);
  const Points points(data, {}, runner);
  const Points centers(options.centers, {}, runner, "the centres");
  points.require_like(centers);
  return labels_within(points, centers, options.radius, runner);
}

}  // namespace botrys
