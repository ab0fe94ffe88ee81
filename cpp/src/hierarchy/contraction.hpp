// The early merges of complete, average and weighted linkage, from neighbour lists alone.
#pragma once

#include "hierarchy/members.hpp"
#include "neighbors/nearest.hpp"

namespace botrys {

/// Makes every merge that the points' lists can prove, and appends them.
void contract(const NeighborLists& lists, Members& members, Buffer<Edge>& merges, Runner& runner);

}  // namespace botrys
