// Trees in the formats of other programs.
#include <botrys/dendrogram.hpp>
#include <iomanip>

#include "base/check.hpp"
#include "base/memory.hpp"

namespace botrys {

std::vector<double> linkage_matrix(const Dendrogram& tree) {
  std::vector<double> matrix = filled<double>(4 * tree.merges.size());
  double* row = matrix.data();
  for (const Merge& merge : tree.merges) {
    *row++ = static_cast<double>(merge.left);
    *row++ = static_cast<double>(merge.right);
    *row++ = merge.height;
    *row++ = static_cast<double>(merge.size);
  }
  return matrix;
}

Dendrogram from_linkage_matrix(std::span<const double> matrix) {
  require(matrix.size() % 4 == 0, "a linkage matrix has 4 columns");
  const auto n = static_cast<std::int64_t>(matrix.size() / 4 + 1);
  Dendrogram tree{filled<Merge>(n - 1)};
  std::vector<bool> used(2 * n - 1);
  for (std::int64_t i = 0; i < n - 1; ++i) {
    const double* row = &matrix[4 * i];
    Merge& merge = tree.merges[i];
    const auto part = [&](double name) {
      require(name >= 0 && name < static_cast<double>(n + i) && name == std::trunc(name), "row ", i,
              " of the linkage matrix merges cluster ", name, ", which does not exist by then");
      const auto cluster = static_cast<std::int64_t>(name);
      require(!used[cluster], "row ", i, " of the linkage matrix merges cluster ", cluster,
              " again");
      used[cluster] = true;
      merge.size += cluster < n ? 1 : tree.merges[cluster - n].size;
      return cluster;
    };
    merge.left = part(row[0]);
    merge.right = part(row[1]);
    merge.height = row[2];
    require(row[2] >= 0 && row[2] < infinity, "row ", i, " of the linkage matrix has the height ",
            row[2]);
    require(row[3] == static_cast<double>(merge.size), "row ", i,
            " of the linkage matrix has the size ", row[3], ", but its parts have ", merge.size,
            " rows");
  }
  return tree;
}

std::string newick(const Dendrogram& tree, std::span<const std::string> names) {
  const auto n = std::ssize(tree.merges) + 1;
  require(names.empty() || std::ssize(names) == n, "there are ", names.size(), " names for ", n,
          " rows");
  const auto height = [&](std::int64_t cluster) {
    return cluster < n ? 0 : tree.merges[cluster - n].height;
  };
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(std::numeric_limits<double>::digits10);
  // Each cluster on the path from the root, with how many of its parts are written.
  for (std::vector<std::pair<std::int64_t, int>> path{{2 * n - 2, 0}}; !path.empty();) {
    const std::int64_t cluster = path.back().first;
    const int written = path.back().second++;
    if (cluster >= n) {
      text << "(,)"[written];
      const Merge& merge = tree.merges[cluster - n];
      if (written < 2) {
        path.emplace_back(written == 0 ? merge.left : merge.right, 0);
        continue;
      }
    } else if (names.empty()) {
      text << cluster;
    } else {
      text << std::quoted(names[cluster], '\'', '\'');
    }
    path.pop_back();
    if (!path.empty()) text << ':' << height(path.back().first) - height(cluster);
  }
  text << ';';
  return text.str();
}

}  // namespace botrys
