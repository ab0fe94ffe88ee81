// Choosing the first medoids, and improving them.
#pragma once

#include "base/random.hpp"
#include "medoid/medoids.hpp"

namespace botrys {

// These add medoids up to `k`, or until no row is left that would lower the cost.

/// PAM's BUILD: always the row that lowers the cost most, and the highest of equals.
void build(Medoids& medoids, size_t k, Runner& runner);
/// Rows drawn in proportion to their distance from the medoids so far.
void draw_distant(Medoids& medoids, size_t k, Random& random, Runner& runner);

// These swap until no swap helps, or for `max_iter` passes if that is not negative. They return the
// number of passes.

/// PAM's SWAP: the best swap of each pass, and the lowest row of equals.
int swap_best(Medoids& medoids, int max_iter, Runner& runner);
/// FasterPAM: good swaps as they are found.
int swap_eagerly(Medoids& medoids, int max_iter, Runner& runner);
/// The same with candidates in a given order, but only until `patience` of them in turn fail.
int swap_in_order(Medoids& medoids, Rows order, size_t patience, int max_iter, Runner& runner);

}  // namespace botrys
