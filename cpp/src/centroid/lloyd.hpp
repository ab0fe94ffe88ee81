// One run of Lloyd's algorithm.
#pragma once

#include <botrys/centroid.hpp>

#include "centroid/coded.hpp"
#include "iteration/loop.hpp"

namespace botrys {

inline constexpr Metric squared_euclidean{.kind = Metric::Kind::sqeuclidean};

/// With `weights_are_copies`, a weight counts equal rows, of which an empty cluster takes only one.
KMeansResult lloyd(const CodedPoints& data, bool weights_are_copies, std::vector<double> centers,
                   const Stopping& stopping, Runner& runner);

}  // namespace botrys
