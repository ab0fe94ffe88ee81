// Disjoint sets that threads may join at once.
#pragma once

#include "base/runner.hpp"

namespace botrys {

class UnionFind {
 public:
  UnionFind(size_t n, Runner& runner) : parents_(n) {
    runner.items(n, [&](size_t i) { parents_[i].set(static_cast<Index>(i)); });
  }

  /// Halves the path as it goes. A stale write only names another ancestor.
  Index find(Index item) {
    Index parent = parents_[item].get();
    for (Index above = parents_[parent].get(); above != parent; above = parents_[parent].get()) {
      parents_[item].set(above);
      item = above;
      parent = parents_[item].get();
    }
    return parent;
  }

  /// The lower root becomes the root of both, so the outcome does not depend on timing.
  void unite(Index a, Index b) {
    while (true) {
      a = find(a);
      b = find(b);
      if (a == b) return;
      if (a < b) std::swap(a, b);
      if (Index expected = a; parents_[a].replace(expected, b)) return;
    }
  }

  /// Puts a root that no other thread is joining under an item of another set.
  void attach(Index root, Index parent) { parents_[root].set(parent); }

 private:
  Buffer<Shared<Index>> parents_;
};

}  // namespace botrys
