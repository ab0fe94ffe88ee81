// The standardised Euclidean and Mahalanobis distances, as the Euclidean one after a linear map.
//
// What is learned is an origin among the rows, which keeps their digits, and then a factor for each
// column or a matrix with a row for each.
#pragma once

#include "distance/points.hpp"

namespace botrys {

std::vector<double> learn_whitening(const Points& points, const LearnOptions& options,
                                    Runner& runner);

/// The weighted mean, and the lower triangle of the covariance matrix.
std::pair<std::vector<double>, std::vector<double>> mean_and_covariance(const Points& points,
                                                                        Weights weights,
                                                                        Runner& runner);

/// The mapped rows, row after row, and their number of coordinates.
std::pair<Buffer<double>, size_t> whiten(const Data& data, const Metric& metric, Runner& runner);

}  // namespace botrys
