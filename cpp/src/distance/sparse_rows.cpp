#include "distance/sparse_rows.hpp"

#include <utility>

namespace botrys {
namespace {

/// Throws at the first fault.
void check_slowly(const Data& data, const char* name) {
  for (size_t row = 0; row < data.rows; ++row) {
    const auto [columns, values, size] = SparseRows::row_of(data, row);
    for (size_t i = 0; i < size; ++i) {
      require(columns[i] >= 0 && std::cmp_less(columns[i], data.columns), "row ", row, " of ", name,
              " names column ", columns[i], " of ", data.columns);
      require(i == 0 || columns[i - 1] < columns[i], "the columns of row ", row, " of ", name,
              " do not ascend");
      if (!(std::abs(values[i]) <= largest_value))
        refuse(name, " contains ", fault_of(values[i]), " at row ", row, ", column ", columns[i]);
    }
  }
}

}  // namespace

SparseRows::SparseRows(const Input& input, bool unit_length, Runner& runner)
    : data_(input.data), unit_length_(unit_length) {
  check_row_count(data_);
  require(data_.columns > 0 && std::cmp_less(data_.columns, std::numeric_limits<Index>::max()),
          input.name, " has ", data_.columns, " columns, and from 1 to about 2^31 are needed");
  const size_t n_values = check_starts(data_, input.name);
  if (data_.is_float32) {
    owned_->values.resize(n_values);
    const auto* floats = static_cast<const float*>(data_.values);
    runner.items(n_values, [&](size_t i) { owned_->values[i] = floats[i]; });
    data_.values = owned_->values.data();
    data_.is_float32 = false;
  }
  check(input.name, runner);
  if (unit_length) embed(runner);
}

void SparseRows::check(const char* name, Runner& runner) {
  const auto lows = runner.map(size(), grain_for(8 + mean_size()), [&](const Range& rows) {
    Extent extent;
    extent.add((*this)[rows.begin].values,
               static_cast<size_t>(data_.row_starts[rows.end] - data_.row_starts[rows.begin]));
    int faults = extent.usable() ? 0 : 1;
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const auto [columns, values, size] = (*this)[row];
      if (size == 0) continue;
      faults |= columns[0] < 0 || std::cmp_greater_equal(columns[size - 1], dims()) ? 1 : 0;
      for (size_t i = 1; i < size; ++i) faults |= columns[i - 1] >= columns[i] ? 1 : 0;
    }
    if (faults != 0) check_slowly(data_, name);
    return extent.low();
  });
  has_negative_ = !lows.empty() && std::ranges::min(lows) < 0;
}

void SparseRows::embed(Runner& runner) {
  const size_t grain = grain_for(8 + 4 * mean_size());
  Buffer<double> largest(size());
  runner.ranges(size(), grain, [&](const Range& rows) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      Extent extent;
      extent.add((*this)[row].values, (*this)[row].size);
      largest[row] = std::max(extent.magnitude(), 0.0);
    }
  });
  auto embedded = std::make_unique<Owned>();
  Buffer<std::int64_t>& starts = embedded->starts;
  starts.assign(size() + 1, 0);
  for (size_t row = 0; row < size(); ++row)
    starts[row + 1] = starts[row] + (largest[row] > 0 ? (*this)[row].size : 1);
  embedded->values.resize(starts.back());
  embedded->columns.resize(starts.back());
  runner.ranges(size(), grain, [&](const Range& rows) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const auto [columns, values, size] = (*this)[row];
      double* out = &embedded->values[starts[row]];
      if (largest[row] == 0) {
        embedded->columns[starts[row]] = static_cast<Index>(dims());
        *out = 1;
        continue;
      }
      std::copy_n(columns, size, &embedded->columns[starts[row]]);
      std::transform(values, values + size, out,
                     [top = largest[row]](double v) { return v / top; });
      const double shrink = 1 / std::sqrt(std::inner_product(out, out + size, out, 0.0));
      for (size_t i = 0; i < size; ++i) out[i] *= shrink;
    }
  });
  data_ =
      sparse(embedded->values.data(), embedded->columns.data(), starts.data(), size(), dims() + 1);
  owned_ = std::move(embedded);
}

void SparseRows::drop_unused_columns(std::span<SparseRows> all) {
  constexpr size_t most_columns = size_t{1} << 21U;
  const auto columns_of = [](const SparseRows& rows) {
    return View<Index>(rows.data_.column_indices, rows.data_.row_starts[rows.size()]);
  };
  if (all[0].dims() <= std::max(most_columns, columns_of(all[0]).size())) return;
  std::vector<Index> used{0};
  for (const SparseRows& rows : all)
    used.insert(used.end(), columns_of(rows).begin(), columns_of(rows).end());
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (SparseRows& rows : all) {
    Buffer<Index> numbers(columns_of(rows).size());
    std::ranges::transform(columns_of(rows), numbers.begin(), [&](Index column) {
      return static_cast<Index>(std::ranges::lower_bound(used, column) - used.begin());
    });
    rows.owned_->columns = std::move(numbers);
    rows.data_.column_indices = rows.owned_->columns.data();
    rows.data_.columns = used.size();
  }
}

Buffer<double> SparseRows::sizes(simd::Sharing sharing, Runner& runner) const {
  // Exactly 1 puts rows that share no column at exactly one distance.
  Buffer<double> sums(size(), 1);
  runner.ranges(unit_length_ ? 0 : size(), grain_for(8 + 2 * mean_size()), [&](const Range& rows) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      double sum = 0;
      for (const double value : std::span((*this)[row].values, (*this)[row].size)) {
        if (sharing == simd::Sharing::product) {
          sum += value * value;
        } else {
          sum +=
              sharing == simd::Sharing::overlap ? std::abs(value) : static_cast<double>(value != 0);
        }
      }
      sums[row] = sum;
    }
  });
  return sums;
}

}  // namespace botrys
