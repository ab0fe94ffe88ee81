#include "prototypes/levels.hpp"

#include <unordered_set>
#include <utility>

#include "distance/input.hpp"

namespace botrys {
namespace {

/// Categories are mostly small whole numbers, which are their own levels.
constexpr double most_counted = 4096;

/// For each column, one more than its greatest category if all are small whole numbers, or else
/// infinity.
template <class T>
std::vector<double> counts_of(const T* cells, size_t n, size_t d, Runner& runner) {
  const auto parts = runner.map(n, grain_for(2 * d, 64), [&](const Range& rows) {
    std::vector<double> highs(d, -1);
    for (size_t row = rows.begin; row < rows.end; ++row) {
      for (size_t j = 0; j < d; ++j) {
        const double cell = cells[row * d + j];
        const double whole = (std::abs(cell) + 0x1p52) - 0x1p52;
        const double high = cell + (whole != cell ? infinity : 0);
        highs[j] = high > highs[j] ? high : highs[j];
      }
    }
    return highs;
  });
  std::vector<double> counts(d, 0);
  for (const auto& highs : parts) {
    for (size_t j = 0; j < d; ++j) counts[j] = std::max(counts[j], highs[j] + 1);
  }
  return counts;
}

}  // namespace

Levels::Levels(const Data& table, View<Variable> variables, Runner& runner)
    : codes(table.rows * table.columns) {
  const size_t n = table.rows;
  const size_t d = table.columns;
  with_values(table, [&](const auto* cells) {
    const std::vector<double> counts = counts_of(cells, n, d, runner);
    std::vector<std::vector<double>> categories(d);
    runner.ranges(d, std::ranges::max(counts) <= most_counted ? d : 1, [&](const Range& columns) {
      for (size_t j = columns.begin; j < columns.end; ++j) {
        std::vector<double>& own = categories[j];
        if (variables[j].kind == Variable::Kind::numeric) continue;
        if (counts[j] <= most_counted) {
          own.resize(static_cast<size_t>(counts[j]));
          std::iota(own.begin(), own.end(), 0);
          continue;
        }
        std::unordered_set<double> seen;
        for (size_t row = 0; row < n; ++row) {
          if (!std::isnan(cells[row * d + j])) seen.insert(cells[row * d + j]);
        }
        own.assign(seen.begin(), seen.end());
        std::ranges::sort(own);
      }
    });
    for (const auto& own : categories) {
      values.insert(values.end(), own.begin(), own.end());
      values.push_back(std::numeric_limits<double>::quiet_NaN());
      starts.push_back(values.size());
    }
    require(std::in_range<Index>(values.size()), "the table has more than 2^31 categories");

    runner.ranges(n, grain_for(3 * d, 64), [&](const Range& rows) {
      for (size_t j = 0; j < d; ++j) {
        const View<double> own = categories[j];
        const bool is_counted = counts[j] <= most_counted;
        for (size_t at = rows.begin * d + j; at < rows.end * d; at += d) {
          const double cell = cells[at];
          auto level = static_cast<Index>(own.size());
          if (!own.empty() && !std::isnan(cell)) {
            level = is_counted
                        ? static_cast<Index>(cell)
                        : static_cast<Index>(std::ranges::lower_bound(own, cell) - own.begin());
          }
          codes[at] = static_cast<Index>(starts[j]) + level;
        }
      }
    });
  });
}

}  // namespace botrys
