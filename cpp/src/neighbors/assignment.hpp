// Assigning rows to fixed centres.
#pragma once

#include "distance/points.hpp"

namespace botrys {

/// The first nearest centre of each row, under any metric. Checks the rows' values as it goes.
std::vector<Label> nearest_centers(const Points& points, const Points& centers, Runner& runner);

/// Calls visit(rows, their reduced distances to their centres), and sums what it returns.
template <class Visit>
double visit_own_distances(const Points& points, const Points& centers, View<Label> labels,
                           Runner& runner, const Visit& visit) {
  struct Scratch {
    Buffer<double> strips;
    Buffer<double> distances;
  };
  PerWorker<Scratch> scratches(runner);
  return runner.sum(points.size(), grain_for(8 + 2 * points.dims(), strip_rows),
                    [&](const Range& rows) {
                      auto& [strips, distances] = scratches[rows.worker];
                      points.paired(Rows(rows), centers, {&labels[rows.begin], rows.size()},
                                    room(distances, strips_size(rows.size(), 1)), strips);
                      return visit(rows, distances.data());
                    });
}

/// The weighted sum of the distances from rows to their centres.
double total_distance(const Points& points, const Points& centers, View<Label> labels,
                      Weights weights, Runner& runner);

}  // namespace botrys
