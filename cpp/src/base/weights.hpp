// The rows that weights leave in and out.
#pragma once

#include "base/sort.hpp"

namespace botrys {

inline Buffer<Index> present_rows(size_t n, Weights weights, Runner& runner) {
  return indices_where(n, runner, [&](size_t row) { return weight_of(weights, row) > 0; });
}

inline Buffer<Index> absent_rows(Weights weights, Runner& runner) {
  return indices_where(weights.size(), runner, [&](size_t row) { return weights[row] == 0; });
}

/// The weights of these rows; empty if all weights are 1.
inline Buffer<double> weights_at(View<Index> rows, Weights weights) {
  Buffer<double> chosen(weights.empty() ? 0 : rows.size());
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = weights[rows[i]];
  return chosen;
}

}  // namespace botrys
