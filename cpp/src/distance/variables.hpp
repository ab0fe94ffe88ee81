// The columns of a mixed table.
#pragma once

#include "distance/measure.hpp"

namespace botrys {

inline Variable variable_of(const Metric& metric, size_t column) {
  return metric.variables.empty() ? Variable{} : metric.variables[column];
}

/// Checks the metric's variables, and that the table's values suit them.
void check_variables(const Input& table, const Metric& metric, Runner& runner);

/// The range of each column's values in the rows that have weight, or 0 if there are none.
std::vector<double> ranges_of(const Data& table, Weights weights, Runner& runner);

/// The terms of Gower's or Huang's distance.
std::vector<simd::Field> fields_of(const Metric& metric, size_t columns);

}  // namespace botrys
