// The exchange method.
#pragma once

#include "centroid/kmeans.hpp"

namespace botrys {

/// Hartigan and Wong (1979): rows move one at a time, wherever that lowers the inertia.
KMeansResult hartigan_wong(const Points& points, Weights weights, std::vector<double> centers,
                           int max_iter, Runner& runner);

}  // namespace botrys
