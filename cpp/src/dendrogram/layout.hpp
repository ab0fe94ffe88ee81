// Where a tree's clusters lie among its rows, from left to right.
#pragma once

#include <botrys/dendrogram.hpp>

#include "base/runner.hpp"

namespace botrys {

class Layout {
 public:
  explicit Layout(const Dendrogram& tree);

  [[nodiscard]] size_t n_rows() const { return rows.size(); }
  /// The places of a cluster's rows.
  [[nodiscard]] Range span(std::int64_t cluster) const {
    const auto first = static_cast<size_t>(starts[cluster]);
    const auto merge = cluster - std::ssize(rows);
    return {first, first + (merge < 0 ? 1 : static_cast<size_t>(tree_.merges[merge].size))};
  }

  /// The row at each place, and each cluster's first place.
  std::vector<Index> rows;
  std::vector<Index> starts;

 private:
  const Dendrogram& tree_;
};

/// Throws unless the data has the tree's rows.
void require_rows_of(const Dendrogram& tree, const Data& data);

}  // namespace botrys
