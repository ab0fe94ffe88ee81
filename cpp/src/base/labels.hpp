// Numbering clusters.
#pragma once

#include "base/common.hpp"

namespace botrys {

/// Numbers the clusters from 0 by their first rows, of those that have weight. Every cluster must
/// have one. Returns the new number of each old one, which is noise if it was not in use.
inline std::vector<Label> number_by_first_rows(std::span<Label> labels, Weights weights = {}) {
  std::vector<Label> numbers(labels.empty() ? 0 : std::ranges::max(labels) + 1, noise);
  Label next = 0;
  for (size_t row = 0; row < labels.size(); ++row) {
    const Label label = labels[row];
    if (label != noise && numbers[label] == noise && weight_of(weights, row) > 0)
      numbers[label] = next++;
  }
  for (Label& label : labels) label = label != noise ? numbers[label] : noise;
  return numbers;
}

/// How many of `k` clusters have a row with weight.
inline int count_clusters(View<Label> labels, Weights weights, size_t k) {
  std::vector<int> used(k);
  for (size_t row = 0; row < labels.size(); ++row) {
    if (weight_of(weights, row) > 0) used[labels[row]] = 1;
  }
  return static_cast<int>(std::ranges::count(used, 1));
}

}  // namespace botrys
