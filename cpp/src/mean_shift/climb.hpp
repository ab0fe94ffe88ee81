// Moving seeds up a kernel density estimate.
#pragma once

#include <botrys/mean_shift.hpp>

#include "neighbors/search.hpp"

namespace botrys {

class Climber {
 public:
  struct Summits {
    /// For each seed: the kernel's weight around it before its last step. If that is 0, it had no
    /// row in reach and has not moved.
    Buffer<double> densities;
    int iterations = 0;
  };

  /// Borrows the index. The weights are by position.
  Climber(const NeighborIndex& index, Buffer<double> weights, MeanShiftKernel kernel,
          double bandwidth, Runner& runner);

  /// Moves the seeds, which lie row after row.
  Summits climb(std::span<double> seeds, int max_iter);

 private:
  struct Gatherer;

  /// A node's weight, and then its rows' weighted offsets from the lowest corner of its box.
  [[nodiscard]] const double* node_sums(size_t node) const {
    return &node_sums_[node * (dims_ + 1)];
  }
  void sum_nodes();

  const NeighborIndex& index_;
  size_t dims_;
  Runner& runner_;
  double bandwidth_;
  /// Squared.
  double radius_;
  /// As in simd::Window; 0 for the flat kernel.
  double decay_ = 0;
  Buffer<double> weights_;
  Buffer<double> strips_;
  /// Empty where a window seldom holds a whole node, or its rows do not count alike.
  Buffer<double> node_sums_;
};

}  // namespace botrys
