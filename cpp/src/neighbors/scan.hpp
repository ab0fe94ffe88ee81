// Searching by measuring every pair, for distances that have no index.
#pragma once

#include <optional>

#include "base/sort.hpp"
#include "neighbors/nearest.hpp"

namespace botrys {

/// For each of some rows of a side: the first nearest of the `searched` training rows, and the
/// finished distance.
Buffer<Neighbor> nearest_by_scan(const Distances& distances, Rows searched, Side side, Rows rows,
                                 Runner& runner);

/// The labels of rows from their nearest centres, and the weighted sum of their distances or with
/// `squares` of the squares.
std::pair<std::vector<Label>, double> labels_and_total(View<Neighbor> nearest, Weights weights,
                                                       bool squares, Runner& runner);

/// Lists the rows of a block that are within a distance of one row of a side.
class RadiusScan {
 public:
  RadiusScan(const Distances& distances, Rows searched, double limit, Runner& runner);

  /// Roughly, the cycles that `within` takes.
  [[nodiscard]] size_t cost() const { return 100 + searched_.size() * distances_.cost(); }
  View<Index> within(Side side, Index row, Buffer<Index>& list, size_t worker);

  /// The lists of all the searched rows, by place and without themselves, with each pair measured
  /// once. Gives nothing if they would not fit in linear memory.
  std::optional<Groups> all_lists(Runner& runner);

 private:
  /// Calls visit(place in `block`, place among the searched) for the pairs within the limit.
  template <class Visit>
  void scan(const Block& block, const Range& rows, size_t first_column, size_t worker,
            const Visit& visit);

  const Distances& distances_;
  double limit_;
  Block searched_;
  PerWorker<Block> queries_;
  PerWorker<Buffer<double>> tiles_;
};

}  // namespace botrys
