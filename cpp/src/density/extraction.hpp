// Clusters from an OPTICS ordering that is known to be sound.
#pragma once

#include <botrys/density.hpp>

namespace botrys {

void check_xi_options(const XiOptions& options);

XiResult extract_xi(const OpticsOrderView& order, const XiOptions& options);
std::vector<Label> extract_dbscan(const OpticsOrderView& order, double eps);

/// Renumbers labels from 0 without gaps, in their order.
void close_gaps(std::span<Label> labels);

}  // namespace botrys
