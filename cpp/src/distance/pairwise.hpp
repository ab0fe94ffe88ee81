// Whole matrices of distances.
#pragma once

#include "distance/distances.hpp"

namespace botrys {

/// Writes the distances between some training rows, row after row.
void fill_matrix(const Distances& distances, Rows rows, std::span<double> out, Runner& runner);

}  // namespace botrys
