// Weighted sums of the distances from some rows to a run of a partition's places.
#pragma once

#include "distance/screen.hpp"
#include "validity/partition.hpp"

namespace botrys {

class ClusterSums {
 public:
  /// One thread's space.
  struct Scratch {
    Buffer<Index> rows;
    Buffer<double> query_strips;
    Buffer<const double*> queries;
    Buffer<double> query_weights;
    Buffer<double> strips;
    Buffer<double> tile;
    Buffer<Word> query_codes;
    Buffer<Word> scores;
  };

  ClusterSums(const Points& points, const Partition& partition)
      : points_(points), partition_(partition) {}

  /// Adds to sums[i] for the i-th of the `places`. Unless it is null, also adds the sums in the
  /// other direction to `target_sums`, from the first of `targets`.
  void add(Rows places, const Range& targets, double* sums, double* target_sums,
           Scratch& scratch) const;

  /// Makes `add_lower_bounds` available, if the points suit it.
  void prepare_bounds(Runner& runner);
  [[nodiscard]] bool has_bounds() const { return !codes_.empty(); }
  void add_lower_bounds(Rows places, const Range& targets, double* sums, Scratch& scratch) const;

 private:
  /// Writes the weights of `count` places from `first`, with 0 for those outside `targets`.
  void weigh(size_t first, size_t count, const Range& targets, double* weights) const;

  const Points& points_;
  const Partition& partition_;
  Buffer<double> frame_;
  /// By place.
  Buffer<Word> codes_;
};

}  // namespace botrys
