// Rows grouped by any integer labels.
#pragma once

#include <botrys/validity.hpp>

#include "base/sort.hpp"

namespace botrys {

/// The rows that count, cluster after cluster. A row's place is its position in that order.
struct Partition {
  /// Rows of weight 0, and noise if it is excluded, are left out, as are clusters with no other
  /// rows.
  Partition(View<Label> labels, NoiseRule noise_rule, Weights row_weights, Runner& runner);

  [[nodiscard]] size_t n_clusters() const { return members.size(); }
  [[nodiscard]] size_t n_rows() const { return members.items.size(); }
  [[nodiscard]] Range places(size_t cluster) const {
    return {members.starts[cluster], members.starts[cluster + 1]};
  }

  Weights weights;
  Groups members;
  /// By place.
  Buffer<Index> cluster_at;
  std::vector<double> cluster_weights;
};

}  // namespace botrys
