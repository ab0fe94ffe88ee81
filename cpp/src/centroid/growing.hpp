// k-means whose clusters split and merge, for X-means and G-means.
#pragma once

#include <botrys/variants.hpp>

#include "base/sort.hpp"
#include "centroid/rows.hpp"

namespace botrys {

class Grower {
 public:
  /// How much better some rows are as two clusters than as one; they split if it is positive. It
  /// gets the rows, and a 2-means of them.
  using Judge = std::function<double(const RowCopy&, const KMeansResult&)>;

  /// Checks and borrows its arguments, and fits the least number of clusters.
  Grower(const Data& data, const GrowingOptions& options, Runner& runner);

  /// Splits the clusters that the judge would, the best first, or if there are none and `forced`,
  /// all that can be. Returns whether any split.
  bool split(const Judge& judge, bool forced);
  /// Merges neighbours that the judge would not have split, until there are none.
  void merge(const Judge& judge);
  KMeansResult bisect(const RowCopy& part);

  const KMeansRows rows;
  KMeansResult fit;

 private:
  [[nodiscard]] size_t k() const { return fit.centers.size() / rows.data().columns; }
  [[nodiscard]] Groups members() const;
  void refit(View<double> centers);

  const GrowingOptions& options_;
  Runner& runner_;
  Random random_;
};

}  // namespace botrys
