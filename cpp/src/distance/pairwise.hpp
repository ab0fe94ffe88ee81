// Whole matrices of distances.
#pragma once

#include "distance/points.hpp"

namespace botrys {

/// Writes the distances between all of the points, row after row.
void fill_matrix(const Points& points, std::span<double> out, Runner& runner);

}  // namespace botrys
