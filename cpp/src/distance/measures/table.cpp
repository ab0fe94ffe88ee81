// Dense rows of numbers, categories or booleans.
#include <cstring>

#include "distance/measures/kinds.hpp"
#include "distance/variables.hpp"

namespace botrys {
namespace {

using Kind = Metric::Kind;

/// Returns visit(values), with the values as booleans, floats or doubles.
template <class Visit>
auto with_cells(const Data& data, const Visit& visit) {
  if (data.layout != Data::Layout::flags) return with_values(data, visit);
  return visit(static_cast<const bool*>(data.values));
}

bool is_boolean(const Input& input) {
  return input.data.layout == Data::Layout::flags ||
         with_values(input.data, [&](const auto* cells) {
           return std::all_of(cells, cells + input.data.rows * input.data.columns,
                              [](double cell) { return cell == 0 || cell == 1; });
         });
}

/// Each row as words of bits and then their count, all held as doubles.
Buffer<double> bits_of(const Data& data, size_t dims, Runner& runner) {
  const size_t columns = data.columns;
  Buffer<double> packed(data.rows * dims);
  with_cells(data, [&](const auto* cells) {
    runner.ranges(data.rows, grain_for(8 + columns), [&](const Range& rows) {
      Buffer<std::uint8_t> bytes(round_up(columns, 64), 0);
      for (size_t row = rows.begin; row < rows.end; ++row) {
        std::transform(cells + row * columns, cells + (row + 1) * columns, bytes.data(),
                       [](auto cell) { return cell != 0; });
        int count = 0;
        for (size_t word = 0; word + 1 < dims; ++word) {
          // Any order of the columns will do.
          Mask parts[8];
          std::memcpy(parts, &bytes[64 * word], sizeof(parts));
          Mask bits = 0;
          for (size_t i = 0; i < 8; ++i) bits |= parts[i] << i;
          std::memcpy(&packed[row * dims + word], &bits, sizeof(bits));
          count += std::popcount(bits);
        }
        packed[(row + 1) * dims - 1] = count;
      }
    });
  });
  return packed;
}

void require_counts(const Input& input) {
  with_values(input.data, [&, columns = input.data.columns](const auto* cells) {
    const auto* end = cells + input.data.rows * columns;
    const auto* found = std::find_if(cells, end, [](double cell) { return cell < 0; });
    if (found == end) return;
    refuse("chi-square and phi-square compare counts, but ", input.name, " is negative (", *found,
           ") at row ", (found - cells) / columns, ", column ", (found - cells) % columns);
  });
}

class Table final : public Measure {
 public:
  Table(const BySide<Input>& sides, const Metric& metric, Runner& runner)
      : Measure(sides), kind_(metric.kind) {
    const size_t columns = sides.front().data.columns;
    const bool is_mixed = kind_ == Kind::gower || kind_ == Kind::huang;
    for (const Input& input : sides) {
      if (is_mixed) {
        check_variables(input, metric, runner);
      } else if (input.data.layout == Data::Layout::dense) {
        Points::checked(input.data, {}, runner, input.name);
      }
      if (kind_ == Kind::chisquare || kind_ == Kind::phisquare) require_counts(input);
    }
    if (is_mixed) fields_ = fields_of(metric, columns);
    has_bits_ = kind_ == Kind::jaccard || kind_ == Kind::dice ||
                (has_bit_form(metric) && std::ranges::all_of(sides, is_boolean));
    ratio_ = bit_form(metric, columns);
    dims_ = has_bits_ ? ceil_div(columns, 64) + 1 : columns;
    for (const Input& input : sides) {
      const Data& data = input.data;
      if (has_bits_) {
        owned_.push_back(bits_of(data, dims_, runner));
      } else if (data.layout == Data::Layout::flags) {
        const auto* cells = static_cast<const bool*>(data.values);
        owned_.emplace_back(cells, cells + data.rows * columns);
      }
      const bool is_owned = has_bits_ || data.layout == Data::Layout::flags;
      rows_.push_back(is_owned ? dense(owned_.back().data(), data.rows, dims_) : data);
    }
  }

  [[nodiscard]] size_t cost() const override {
    const bool divides =
        kind_ == Kind::canberra || kind_ == Kind::chisquare || kind_ == Kind::phisquare;
    return 2 + dims_ / (divides ? 1 : 4);
  }
  [[nodiscard]] size_t dims() const override { return dims_; }

  void pack(Side side, Rows rows, double* strips) const override {
    pack_rows(rows_[side], rows, dims_, strips);
  }

  void tile(const BlockTile& tile) const override {
    const auto& kernels = simd::kernels().measures;
    tile.by_strips(dims_, 0, [&](const simd::Tile& part, double* out, size_t stride) {
      if (has_bits_) return kernels.bits(part, ratio_, out, stride);
      if (kind_ == Kind::canberra) return kernels.canberra(part, out, stride);
      if (kind_ == Kind::braycurtis) return kernels.bray_curtis(part, out, stride);
      if (kind_ == Kind::hamming) return kernels.hamming(part, out, stride);
      if (fields_.empty()) return kernels.chi_square(part, kind_ == Kind::phisquare, out, stride);
      kernels.fields(part, fields_.data(), kind_ == Kind::gower, out, stride);
    });
    if (kind_ == Kind::gower || (kind_ == Kind::braycurtis && !has_bits_)) require_defined(tile);
  }

 private:
  void require_defined(const BlockTile& tile) const {
    tile.clear_spare_lanes();
    const size_t width = tile.b_part.size();
    for (size_t place = tile.a_part.begin; place < tile.a_part.end; ++place) {
      const double* row = tile.row(place);
      Extent extent;
      extent.add(row, width);
      if (extent.finite) continue;
      const size_t other =
          std::find_if(row, row + width, [](double d) { return !(d < infinity); }) - row;
      refuse(
          name_pair(tile.a, place, tile.b, tile.b_part.begin + other),
          kind_ == Kind::gower
              ? " have no column in common, since one or the other is missing in each, so they "
                "have no Gower distance. Fill in a value, or drop one of the rows"
              : " add up to 0 in every column, so they have no Bray-Curtis distance. It is meant "
                "for values that are not negative");
    }
  }

  Kind kind_;
  bool has_bits_;
  simd::BitRatio ratio_{};
  std::vector<simd::Field> fields_;
  size_t dims_;
  /// What `pack` reads.
  BySide<Data> rows_;
  std::vector<Buffer<double>> owned_;
};

}  // namespace

MeasurePointer measure_table(const BySide<Input>& inputs, const Metric& metric, Runner& runner) {
  return std::make_shared<Table>(inputs, metric, runner);
}

}  // namespace botrys
