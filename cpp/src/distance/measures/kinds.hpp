// A measure for each kind of data. Layouts and numbers of columns have been checked.
#pragma once

#include "distance/measure.hpp"

namespace botrys {

using MeasurePointer = std::shared_ptr<const Measure>;

MeasurePointer measure_table(const BySide<Input>& inputs, const Metric& metric, Runner& runner);
MeasurePointer measure_sparse(const BySide<Input>& inputs, const Metric& metric, Runner& runner);
MeasurePointer measure_series(const BySide<Input>& inputs, const Metric& metric, Runner& runner);
MeasurePointer measure_strings(const BySide<Input>& inputs, Runner& runner);
MeasurePointer measure_objects(const BySide<Input>& inputs, const Metric& metric, Runner& runner);

/// Whether, on booleans, the metric is a ratio of counts of bits.
inline bool has_bit_form(const Metric& metric) {
  using enum Metric::Kind;
  return metric.kind == hamming || metric.kind == jaccard || metric.kind == dice ||
         metric.kind == braycurtis;
}

inline simd::BitRatio bit_form(const Metric& metric, size_t columns) {
  if (metric.kind == Metric::Kind::hamming) return {static_cast<double>(columns), 0, 0};
  return {0, 1, metric.kind == Metric::Kind::jaccard ? -1.0 : 0.0};
}

}  // namespace botrys
