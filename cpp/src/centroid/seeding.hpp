// Greedy k-means++.
#pragma once

#include "base/random.hpp"
#include "centroid/coded.hpp"

namespace botrys {

/// Whether greedy_seeds needs the codes, as strips.
bool seeding_needs_codes(size_t k, size_t dims);

/// `k` different rows. With `trials` 0, each is the best of 2 + floor(ln k).
std::vector<Index> greedy_seeds(const CodedPoints& data, size_t k, size_t trials, Random& random,
                                Runner& runner);

/// The same for dense or sparse points, which it checks.
std::vector<Index> greedy_seeds(const Data& points, Weights weights, size_t k, size_t trials,
                                Random& random, Runner& runner);

}  // namespace botrys
