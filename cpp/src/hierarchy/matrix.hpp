// Clusters as a square matrix of their distances.
#pragma once

#include "hierarchy/agglomeration.hpp"
#include "hierarchy/members.hpp"

namespace botrys {

/// In a large matrix, writing a column would miss the cache in every row, so each row catches up
/// with the merges only when it is next read.
class ClusterMatrix : public Agglomeration {
 public:
  /// Throws TooLarge if the matrix of so many clusters cannot fit.
  static void require_room(size_t clusters, size_t rows, Linkage method);

  /// Under a linkage of centres, the clusters must be single points.
  ClusterMatrix(const Members& members, Runner& runner);

  /// Each cluster's name among the members.
  [[nodiscard]] View<Index> names() const { return names_; }

  [[nodiscard]] size_t size() const override { return names_.size(); }
  void find_nearest(View<Index> clusters, Neighbor* nearest) override;
  void merge(View<Edge> pairs) override;

 private:
  class Filler;

  double* row(size_t cluster) { return &values_[cluster * stride_]; }
  /// The row after the first `time` merges.
  double* row_at(Index cluster, size_t time);
  void mirror();
  [[nodiscard]] simd::MergeStep step_of(const Edge& pair) const;
  void merge_eagerly(const Edge& pair);
  /// A small matrix is best kept in one core's cache.
  [[nodiscard]] size_t grain_within(size_t cycles) const {
    return grain_for(size() < 512 ? cycles / 16 : cycles);
  }

  Runner& runner_;
  Linkage method_;
  simd::MergeRule rule_;
  Buffer<Index> names_;
  size_t stride_;
  Buffer<double> values_;
  Buffer<double> sizes_;
  std::vector<simd::MergeStep> steps_;
  std::vector<size_t> steps_seen_;
  /// The clusters that are left, if their columns are written at once.
  std::vector<Index> eager_;
};

}  // namespace botrys
