// One run of Lloyd's algorithm.
#pragma once

#include <botrys/centroid.hpp>

#include "centroid/assigner.hpp"
#include "iteration/loop.hpp"

namespace botrys {

inline constexpr Metric squared_euclidean{.kind = Metric::Kind::sqeuclidean};

struct LloydRows {
  /// Dense, or sparse doubles.
  Data data;
  Weights weights;
  /// A weight counts equal rows, of which an empty cluster takes only one.
  bool weights_are_copies;
  /// Rows and centres are as Points embeds them under cosine.
  bool on_sphere;
  std::function<std::unique_ptr<Assigner>(const Points& centers)> make_assigner;
  /// If set, it moves the centres in every iteration, and no row fills an empty cluster.
  std::function<void(const CenterSums&, std::span<double> centers)> move_centers = {};
};

KMeansResult lloyd(const LloydRows& rows, std::vector<double> centers, const Stopping& stopping,
                   Runner& runner);

}  // namespace botrys
