// What k-means needs of sparse rows.
#pragma once

#include "centroid/assigner.hpp"
#include "distance/sparse_rows.hpp"

namespace botrys {

/// Borrows the rows. With `unit_length`, rows and centres are unit vectors.
std::unique_ptr<Assigner> make_sparse_assigner(const SparseRows& rows, const Points& centers,
                                               bool unit_length, Runner& runner);

/// The mean of the columns' weighted variances.
double mean_variance(const SparseRows& rows, Weights weights);

/// Some rows, dense, row after row.
std::vector<double> coordinates_of(const SparseRows& rows, View<Index> chosen);

}  // namespace botrys
