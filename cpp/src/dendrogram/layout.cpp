#include "dendrogram/layout.hpp"

#include "base/check.hpp"

namespace botrys {

Layout::Layout(const Dendrogram& tree)
    : rows(tree.merges.size() + 1), starts(2 * rows.size() - 1), tree_(tree) {
  for (size_t i = tree.merges.size(); i-- > 0;) {
    const Merge& merge = tree.merges[i];
    starts[merge.left] = starts[n_rows() + i];
    starts[merge.right] = static_cast<Index>(span(merge.left).end);
  }
  for (size_t row = 0; row < n_rows(); ++row) rows[starts[row]] = static_cast<Index>(row);
}

void require_rows_of(const Dendrogram& tree, const Data& data) {
  require(data.rows == tree.merges.size() + 1, "the tree has ", tree.merges.size() + 1,
          " rows, but the data has ", data.rows);
}

std::vector<Index> leaf_order(const Dendrogram& tree) { return Layout(tree).rows; }

}  // namespace botrys
