// Assigning rows to fixed centres.
#pragma once

#include "distance/points.hpp"

namespace botrys {

/// The first nearest centre of each row, under any metric. Checks the values of both.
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
  Buffer<double> values;
  if (points.has_squares()) centers.copy(centers.all(), values);
  return runner.sum(
      points.size(), grain_for(8 + 2 * points.dims(), strip_rows), [&](const Range& rows) {
        auto& [strips, distances] = scratches[rows.worker];
        double* out = room(distances, strips_size(rows.size(), 1));
        if (points.has_squares()) {
          points.squares(Rows(rows), values.data(), &labels[rows.begin], out);
        } else {
          points.paired(Rows(rows), centers, {&labels[rows.begin], rows.size()}, out, strips);
        }
        return visit(rows, distances.data());
      });
}

/// The weighted sum of the distances from rows to their centres.
double total_distance(const Points& points, const Points& centers, View<Label> labels,
                      Weights weights, Runner& runner);

}  // namespace botrys
