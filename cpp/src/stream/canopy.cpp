#include <botrys/stream.hpp>

#include "base/weights.hpp"
#include "neighbors/scan.hpp"

namespace botrys {
namespace {

/// Those of the rows that are farther than the radius from all of the centres.
Buffer<Index> uncovered(const Distances& distances, Rows centers, Side side, View<Index> rows,
                        double radius, Runner& runner) {
  if (centers.count == 0) return {rows.begin(), rows.end()};
  const Buffer<Neighbor> nearest = nearest_by_scan(distances, centers, side, Rows(rows), runner);
  Buffer<Index> far =
      indices_where(rows.size(), runner, [&](size_t i) { return nearest[i].distance > radius; });
  for (Index& place : far) place = rows[place];
  return far;
}

}  // namespace

std::vector<Index> canopy_centers(Data data, const CanopyOptions& options, const Context& context) {
  // Rows that no centre covers yet are settled among themselves, this many at a time.
  constexpr size_t most_rivals = 128;
  require_at_least("the radius", options.radius, 0);
  require(!is_given(data), "canopies need rows, not their distances");
  require_rows(data);
  check_weights(options.weights, data.rows);
  Runner runner(context);
  const Distances distances(data, options.metric, runner);
  Buffer<Index> rows = present_rows(data.rows, options.weights, runner);
  if (options.centers.rows > 0) {
    rows = uncovered(
        Distances({options.centers, "the centres"}, {data, "X"}, options.metric, runner),
        Rows(Range{0, options.centers.rows}), Side::queries, rows, options.radius, runner);
  }
  std::vector<Index> centers;
  Block block;
  Buffer<double> tile(most_rivals);
  runner.stage("choosing centres");
  for (size_t first = 0, run = most_rivals; first < rows.size();
       run = std::min(2 * run, rows.size())) {
    runner.advance(static_cast<double>(first) / static_cast<double>(rows.size()));
    const View<Index> some = View<Index>(rows).subspan(first, std::min(run, rows.size() - first));
    const Buffer<Index> far =
        uncovered(distances, Rows(centers), Side::training, some, options.radius, runner);
    first += far.size() > most_rivals
                 ? std::ranges::lower_bound(some, far[most_rivals]) - some.begin()
                 : some.size();
    if (2 * far.size() > most_rivals)
      run =
          std::max(run / 2, most_rivals / 2) * most_rivals / std::max(far.size(), most_rivals) + 1;
    distances.load(Rows(far).part(0, most_rivals), block);
    std::vector<bool> covered(block.size());
    for (size_t i = 0; i < block.size(); ++i) {
      if (covered[i]) continue;
      centers.push_back(block.rows[i]);
      distances.tile(block, {i, i + 1}, block, block.all(), tile.data(), 0);
      distances.finish(tile.data(), block.size());
      for (size_t j = i; j < block.size(); ++j)
        covered[j] = covered[j] || tile[j] <= options.radius;
    }
  }
  return centers;
}

CanopyMembers canopy_members(Data data, const CanopyOptions& options, const Context& context) {
  require_at_least("the radius", options.radius, 0);
  require(options.centers.rows > 0, "centers is empty");
  Runner runner(context);
  const Distances distances({options.centers, "the centres"}, {data, "X"}, options.metric, runner);
  RadiusScan scan(distances, Rows(Range{0, distances.size()}), options.radius, runner);
  CanopyMembers members{filled<std::int64_t>(data.rows + 1), {}};
  const auto parts = runner.map(data.rows, grain_for(scan.cost()), [&](const Range& rows) {
    Buffer<Index> list;
    std::vector<Index> all;
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const View<Index> near =
          scan.within(Side::queries, static_cast<Index>(row), list, rows.worker);
      members.row_starts[row + 1] = std::ssize(near);
      all.insert(all.end(), near.begin(), near.end());
    }
    return all;
  });
  std::partial_sum(members.row_starts.begin(), members.row_starts.end(),
                   members.row_starts.begin());
  members.canopies.reserve(members.row_starts.back());
  for (const auto& part : parts)
    members.canopies.insert(members.canopies.end(), part.begin(), part.end());
  return members;
}

}  // namespace botrys
