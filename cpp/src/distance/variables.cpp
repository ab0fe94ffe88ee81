#include "distance/variables.hpp"

namespace botrys {
namespace {

using Kind = Variable::Kind;

/// Throws if the row has a fault.
template <class T>
void check_row(const T* cells, size_t row, const Input& table, const Metric& metric) {
  bool has_value = metric.kind != Metric::Kind::gower;
  for (size_t column = 0; column < table.data.columns; ++column) {
    const auto [kind, weight] = variable_of(metric, column);
    const double cell = cells[column];
    if (std::isnan(cell)) continue;
    has_value |= weight > 0;
    if (std::abs(cell) > largest_value && !(kind == Kind::ordinal && cell == infinity))
      refuse(table.name, " contains ", fault_of(cell), " at row ", row, ", column ", column);
    if (kind == Kind::asymmetric && cell != 0 && cell != 1) {
      refuse("column ", column, " is asymmetric, so it takes only 0 and 1, but ", table.name,
             " has ", cell, " at row ", row);
    }
  }
  require(has_value, "row ", row, " of ", table.name,
          " has no value in a column that has weight, so it has no column in common with any "
          "other. Drop it");
}

}  // namespace

void check_variables(const Input& table, const Metric& metric, Runner& runner) {
  const size_t columns = table.data.columns;
  require(table.data.layout == Data::Layout::dense && columns > 0, table.name,
          " must be dense rows with at least 1 column");
  require(metric.variables.empty() || metric.variables.size() == columns, "the metric has ",
          metric.variables.size(), " variables, but ", table.name, " has ", columns, " columns");
  double heaviest = 0;
  bool has_asymmetric = false;
  for (size_t column = 0; column < columns; ++column) {
    const auto [kind, weight] = variable_of(metric, column);
    require(weight >= 0 && weight <= largest_value, "the weight of column ", column,
            " must be finite and not negative, not ", weight);
    heaviest = std::max(heaviest, weight);
    has_asymmetric |= kind == Kind::asymmetric;
  }
  require(heaviest > 0, "every column has the weight 0");
  with_values(table.data, [&](const auto* cells) {
    const auto check_rows = [&](const Range& rows) {
      for (size_t row = rows.begin; row < rows.end; ++row)
        check_row(cells + row * columns, row, table, metric);
    };
    runner.ranges(table.data.rows, grain_for(2 * columns), [&](const Range& rows) {
      Extent extent;
      extent.add(cells + rows.begin * columns, rows.size() * columns);
      if (extent.usable() && !has_asymmetric) return;
      try {
        check_rows(rows);
      } catch (const std::invalid_argument&) {
        // The message names the first fault, whichever thread met one.
        check_rows({0, rows.end});
      }
    });
  });
}

std::vector<double> ranges_of(const Data& table, Weights weights, Runner& runner) {
  const size_t columns = table.columns;
  // The greatest values, and then the greatest of their negatives.
  const auto parts = runner.map(table.rows, grain_for(columns, 64), [&](const Range& rows) {
    std::vector<double> highs(2 * columns, -infinity);
    with_values(table, [&](const auto* cells) {
      for (size_t row = rows.begin; row < rows.end; ++row) {
        for (size_t j = 0; j < columns && weight_of(weights, row) > 0; ++j) {
          const double cell = cells[row * columns + j];
          if (!(cell < infinity)) continue;
          highs[j] = std::max(highs[j], cell);
          highs[columns + j] = std::max(highs[columns + j], -cell);
        }
      }
    });
    return highs;
  });
  std::vector<double> ranges(columns);
  for (size_t j = 0; j < columns; ++j) {
    double high = -infinity;
    double low = infinity;
    for (const auto& part : parts) {
      high = std::max(high, part[j]);
      low = std::min(low, -part[columns + j]);
    }
    ranges[j] = std::max(high - low, 0.0);
  }
  return ranges;
}

std::vector<simd::Field> fields_of(const Metric& metric, size_t columns) {
  using Term = simd::Field::Term;
  const bool is_gower = metric.kind == Metric::Kind::gower;
  if (is_gower) require_learned(metric, metric.learned.size() == columns);
  double heaviest = 0;
  for (size_t j = 0; j < columns; ++j) heaviest = std::max(heaviest, variable_of(metric, j).weight);
  std::vector<simd::Field> fields;
  for (size_t j = 0; j < columns; ++j) {
    const auto [kind, given_weight] = variable_of(metric, j);
    if (!is_gower) {
      fields.push_back({kind == Kind::numeric ? Term::square : Term::mismatch, given_weight, 0});
      continue;
    }
    // Only the ratios of Gower's weights matter, and a power of 2 keeps their bits.
    const double weight = std::ldexp(given_weight, -std::ilogb(heaviest));
    const double range = metric.learned[j];
    // A constant column has no scale, so a new value there simply differs.
    if (kind >= Kind::nominal || range < 1 / largest_value || weight == 0) {
      fields.push_back({kind == Kind::asymmetric ? Term::presence : Term::mismatch, weight, 0});
    } else {
      fields.push_back(
          {kind == Kind::numeric ? Term::gap : Term::level_gap, weight, weight / range});
    }
  }
  return fields;
}

}  // namespace botrys
