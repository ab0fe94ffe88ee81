// Sums of distances.
#pragma once

#include "distance/distances.hpp"

namespace botrys {

/// For each of `rows`, the sum of its distances to `others`, times their weights unless these are
/// empty. The bits are the same on every processor.
Buffer<double> distance_sums(const Distances& distances, const Block& rows, const Block& others,
                             Weights weights, Runner& runner);

}  // namespace botrys
