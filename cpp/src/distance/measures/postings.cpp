#include "distance/measures/postings.hpp"

namespace botrys {
namespace {

/// The baseline instruction set has no instruction for this, and std::popcount becomes a call.
std::uint32_t count_bits(std::uint32_t bits) {
  bits -= (bits >> 1U) & 0x5555'5555U;
  bits = (bits & 0x3333'3333U) + ((bits >> 2U) & 0x3333'3333U);
  return ((bits + (bits >> 4U)) & 0x0F0F'0F0FU) * 0x0101'0101U >> 24U;
}

std::uint32_t bit_of(Index column) { return 1U << (static_cast<std::uint32_t>(column) % 32); }

}  // namespace

size_t Postings::list_of(Index column) const {
  const Present present = present_[column >> 5];
  return present.before + count_bits(present.bits & (bit_of(column) - 1));
}

size_t Postings::meet(const SparseRow& row, simd::Posting* postings) const {
  size_t count = 0;
  for (size_t i = 0; i < row.size; ++i) {
    const Index column = row.columns[i];
    const size_t* ends = &starts_[list_of(column)];
    postings[count] = {values_.data() + ends[0], rows_.data() + ends[0], ends[1] - ends[0],
                       row.values[i]};
    count += static_cast<size_t>((present_[column >> 5].bits & bit_of(column)) != 0) &
             static_cast<size_t>(row.values[i] != 0);
  }
  return count;
}

void Postings::index(const SparseRows& source, View<double> row_sizes, Rows rows) {
  const size_t lanes = round_up(rows.count, strip_rows);
  sizes.assign(lanes, 0);
  for (size_t i = 0; i < rows.count; ++i) sizes[i] = row_sizes[rows[i]];
  const auto for_each_entry = [&](const auto& visit) {
    for (size_t i = 0; i < rows.count; ++i) {
      const auto [columns, values, size] = source[rows[i]];
      for (size_t entry = 0; entry < size; ++entry) visit(i, columns[entry], values[entry]);
    }
  };
  present_.resize(ceil_div(source.dims(), 32));
  for_each_entry([&](size_t /*row*/, Index column, double /*value*/) {
    present_[column >> 5].bits |= bit_of(column);
  });
  std::uint32_t n_lists = 0;
  for (Present& present : present_) {
    present.before = n_lists;
    n_lists += count_bits(present.bits);
  }

  Buffer<std::uint16_t> counts(n_lists, 0);
  for_each_entry(
      [&](size_t /*row*/, Index column, double /*value*/) { ++counts[list_of(column)]; });
  // A column that so many rows have is quicker to add whole.
  const auto is_whole = [&](size_t count) { return 5 * count > lanes; };
  starts_.resize(n_lists + 2);
  starts_[0] = 0;
  for (size_t list = 0; list < n_lists; ++list)
    starts_[list + 1] = starts_[list] + (is_whole(counts[list]) ? lanes : counts[list]);
  starts_.back() = starts_[n_lists];
  values_.assign(starts_.back(), 0);
  rows_.resize(starts_.back());
  for_each_entry([&](size_t row, Index column, double value) {
    const size_t list = list_of(column);
    const size_t listed = is_whole(counts[list]) ? 0 : 1;
    counts[list] -= listed;
    const size_t place = starts_[list] + (listed != 0 ? counts[list] : row);
    values_[place] = value;
    rows_[place] = static_cast<std::uint16_t>(row);
  });
}

}  // namespace botrys
