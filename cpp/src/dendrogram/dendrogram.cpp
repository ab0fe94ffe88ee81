#include "dendrogram/dendrogram.hpp"

#include "base/memory.hpp"

namespace botrys {

Dendrogram dendrogram_of(Buffer<Edge> edges, Runner& runner) {
  runner.stage("merging");
  const size_t n = edges.size() + 1;
  struct Set {
    /// A root has minus its size here.
    Index parent;
    std::uint32_t cluster;
  };
  Buffer<Set> sets(n);
  runner.items(n, [&](size_t row) { sets[row] = {-1, static_cast<std::uint32_t>(row)}; });
  const auto find = [&](Index row) {
    while (sets[row].parent >= 0) {
      const Index parent = sets[row].parent;
      if (sets[parent].parent >= 0) sets[row].parent = sets[parent].parent;
      row = parent;
    }
    return row;
  };

  Dendrogram tree;
  tree.merges.reserve(n - 1);
  prefer_huge_pages(tree.merges.data(), (n - 1) * sizeof(Merge));
  constexpr size_t run = 64;
  for (size_t first = 0; first < n - 1; first += run) {
    if (first % (1024 * run) == 0) runner.advance(static_cast<double>(first) / n);
    const std::span some(&edges[first], std::min(run, n - 1 - first));
    // A step towards the roots without branches, so that the cache misses of a run overlap.
    for (Edge& edge : some) {
      for (Index* row : {&edge.a, &edge.b}) *row = sets[*row].parent < 0 ? *row : sets[*row].parent;
    }
    for (const Edge& edge : some) {
      Index large = find(edge.a);
      Index small = find(edge.b);
      if (sets[large].parent > sets[small].parent) std::swap(large, small);
      const auto [left, right] = std::minmax({sets[large].cluster, sets[small].cluster});
      sets[large] = {sets[large].parent + sets[small].parent,
                     static_cast<std::uint32_t>(n + tree.merges.size())};
      sets[small].parent = large;
      tree.merges.push_back({left, right, edge.weight, -sets[large].parent});
    }
  }
  return tree;
}

}  // namespace botrys
