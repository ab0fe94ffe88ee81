// Order statistics.
#pragma once

#include "base/memory.hpp"

namespace botrys {

inline constexpr size_t selection_slack = 16;

/// The values that have `rank` and `last_rank` before them, which is the same or 1 more. The values
/// are overwritten, and have room for selection_slack more.
std::pair<double, double> select_run(double* values, size_t n, size_t rank, size_t last_rank,
                                     Buffer<Index>& scratch);

}  // namespace botrys
