// Greedy k-means++.
#pragma once

#include "base/random.hpp"
#include "centroid/coded.hpp"

namespace botrys {

/// `k` different rows. With `trials` 0, each is the best of 2 + floor(ln k).
std::vector<Index> greedy_seeds(const CodedPoints& data, size_t k, size_t trials, Random& random,
                                Runner& runner);

}  // namespace botrys
