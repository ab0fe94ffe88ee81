// Giving each row its nearest medoid.
#pragma once

#include <botrys/medoid.hpp>

#include "distance/distances.hpp"

namespace botrys {

/// The labels and inertia of some medoids, which it sorts.
KMedoidsResult result_of(const Distances& distances, std::vector<Index> medoids, int n_iter,
                         Weights weights, Runner& runner);

/// Throws unless each of the rows is one of `n`.
void check_rows(const char* name, View<Index> rows, size_t n);

}  // namespace botrys
