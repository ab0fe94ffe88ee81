// Numbering the categories of a table.
#pragma once

#include "distance/points.hpp"

namespace botrys {

/// Categories are numbered column after column, in ascending order. Each column ends with a level
/// for its missing values, which is all that a numeric one has.
struct Levels {
  Levels(const Data& table, View<Variable> variables, Runner& runner);

  /// Each cell's level, row after row.
  Buffer<Index> codes;
  /// Each level's category. Some may be in no row.
  std::vector<double> values;
  /// Where each column's levels begin, and where the last end.
  std::vector<size_t> starts{0};
};

}  // namespace botrys
