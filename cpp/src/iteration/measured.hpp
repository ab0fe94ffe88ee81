// The centre loop under a distance that has no coordinates.
#pragma once

#include <botrys/centroid.hpp>

#include "base/sort.hpp"
#include "distance/distances.hpp"

namespace botrys {

/// Centres, and how they follow their rows.
class CenterRule {
 public:
  CenterRule(size_t n_clusters, size_t width) : values(n_clusters * width), k(n_clusters) {}
  CenterRule(const CenterRule&) = delete;
  CenterRule& operator=(const CenterRule&) = delete;
  virtual ~CenterRule() = default;

  /// Puts a centre on a row.
  virtual void place(size_t cluster, Index row) = 0;
  /// Moves the listed clusters' centres to suit their rows, of which each has some.
  virtual void update(const Groups& members, View<Label> clusters) = 0;

  void place_all(View<Index> rows) {
    for (size_t cluster = 0; cluster < k; ++cluster) place(cluster, rows[cluster]);
  }

  /// Centre after centre. They change in place.
  std::vector<double> values;
  const size_t k;
};

/// One run from the rule's centres. These are the training rows of `distances`, whose queries are
/// the rows to cluster. The inertia sums distances, or with `squares` their squares. An empty
/// cluster takes the row that is farthest from its centre.
KMeansResult iterate_measured(const Distances& distances, CenterRule& rule, Weights weights,
                              bool squares, int max_iter, Runner& runner);

}  // namespace botrys
