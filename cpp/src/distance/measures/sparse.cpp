// Sparse rows. A distance is the two rows' sizes, less twice what they share, so only the columns
// that both have are visited.
#include <mutex>

#include "distance/measures/kinds.hpp"
#include "distance/sparse_rows.hpp"

namespace botrys {
namespace {

using Kind = Metric::Kind;
using simd::Posting;
using simd::Sharing;

constexpr size_t chunk_rows = 256;

/// Up to chunk_rows rows, column by column.
class Chunk {
 public:
  /// Builds it, unless a thread has.
  void build(const SparseRows& source, View<double> row_sizes, Rows rows) {
    std::call_once(built_, [&] { index(source, row_sizes, rows); });
  }

  /// Lists the columns that a row has too, ascending, and returns their number.
  size_t meet(const SparseRow& row, Posting* postings) const {
    size_t count = 0;
    for (size_t i = 0; i < row.size; ++i) {
      const Column& column = columns_[find(row.columns[i])];
      postings[count] = {values_.data() + column.start,
                         is_full(column) ? nullptr : rows_.data() + column.start,
                         is_full(column) ? lanes_ : column.count, row.values[i]};
      count += column.count > 0 && row.values[i] != 0 ? 1 : 0;
    }
    return count;
  }

  alignas(64) double sizes[chunk_rows] = {};

 private:
  struct Column {
    Index number = none;
    std::uint32_t count = 0;
    size_t start = 0;
  };

  /// A column that so many rows have is quicker to add whole.
  [[nodiscard]] bool is_full(const Column& column) const { return 5 * column.count > lanes_; }

  [[nodiscard]] size_t find(Index number) const {
    size_t slot = static_cast<Mask>(number) * 0x9E3779B97F4A7C15 >> shift_;
    // One branch, which is seldom taken, for both ways to end.
    while (std::min<std::uint32_t>(columns_[slot].number ^ number, columns_[slot].count) != 0)
      slot = (slot + 1) & (columns_.size() - 1);
    return slot;
  }

  void index(const SparseRows& source, View<double> row_sizes, Rows rows) {
    lanes_ = round_up(rows.count, strip_rows);
    size_t entries = 0;
    for (size_t i = 0; i < rows.count; ++i) {
      entries += source[rows[i]].size;
      sizes[i] = row_sizes[rows[i]];
    }
    columns_.resize(std::bit_ceil(2 + std::min(entries + entries / 4, 4 * source.dims())));
    shift_ = 64 - std::countr_zero(columns_.size());
    Buffer<std::uint32_t> slots(entries);
    const auto for_each_entry = [&](const auto& visit) {
      std::uint32_t* slot = slots.data();
      for (size_t i = 0; i < rows.count; ++i) {
        const SparseRow row = source[rows[i]];
        for (size_t entry = 0; entry < row.size; ++entry)
          visit(i, row.columns[entry], row.values[entry], *slot++);
      }
    };
    for_each_entry([&](size_t /*row*/, Index number, double /*value*/, std::uint32_t& slot) {
      slot = static_cast<std::uint32_t>(find(number));
      columns_[slot].number = number;
      ++columns_[slot].count;
    });
    size_t total = 0;
    for (Column& column : columns_) {
      // Listed rows are filled in from the end.
      column.start = total + (is_full(column) ? 0 : column.count);
      total += is_full(column) ? lanes_ : column.count;
    }
    values_.assign(total, 0);
    rows_.resize(total);
    for_each_entry([&](size_t row, Index /*number*/, double value, std::uint32_t slot) {
      Column& column = columns_[slot];
      column.start -= is_full(column) ? 0 : 1;
      const size_t place = column.start + (is_full(column) ? row : 0);
      values_[place] = value;
      rows_[place] = static_cast<std::uint8_t>(row);
    });
  }

  std::once_flag built_;
  size_t lanes_ = 0;
  int shift_ = 0;
  /// A hash table.
  std::vector<Column> columns_;
  Buffer<double> values_;
  Buffer<std::uint8_t> rows_;
};

Sharing sharing_for(const Metric& metric) {
  const Kind kind = metric.kind;
  const double p = kind == Kind::minkowski ? metric.p : 0;
  if (kind == Kind::euclidean || kind == Kind::sqeuclidean || kind == Kind::cosine || p == 2)
    return Sharing::product;
  if (kind == Kind::manhattan || kind == Kind::braycurtis || p == 1) return Sharing::overlap;
  require(has_bit_form(metric),
          "sparse rows take the metrics euclidean, sqeuclidean, manhattan, cosine, braycurtis, "
          "hamming, jaccard and dice. For another, make them dense");
  return kind == Kind::hamming ? Sharing::agreement : Sharing::presence;
}

class Sparse final : public Measure {
 public:
  Sparse(const BySide<Input>& sides, const Metric& metric, Runner& runner)
      : Measure(sides),
        kind_(metric.kind),
        sharing_(sharing_for(metric)),
        ratio_(bit_form(metric, sides.front().data.columns)),
        is_ratio_(has_bit_form(metric)) {
    for (const Input& input : sides) {
      const SparseRows& rows = rows_.emplace_back(input, kind_ == Kind::cosine, runner);
      require(kind_ != Kind::braycurtis || !rows.has_negative(), input.name,
              " has negative values, which Bray-Curtis does not take in sparse rows");
      sizes_.push_back(rows.sizes(sharing_, runner));
    }
  }

  [[nodiscard]] size_t cost() const override { return 4 + rows_.back().mean_size() / 4; }
  [[nodiscard]] bool has_lanes() const override { return false; }

  void prepare(Block& block) const override {
    block.prepared = std::make_shared<std::vector<Chunk>>(ceil_div(block.size(), chunk_rows));
  }

  void tile(const BlockTile& tile) const override {
    const auto& kernels = simd::kernels().measures;
    const SparseRows& others = rows_[tile.b.side];
    Buffer<Posting> postings;
    for (size_t left = tile.b_part.begin; left < tile.b_part.end;) {
      const size_t first = left / chunk_rows * chunk_rows;
      const Rows rows = Rows(tile.b.rows).part(first, chunk_rows);
      Chunk& chunk = (*static_cast<std::vector<Chunk>*>(tile.b.prepared.get()))[left / chunk_rows];
      chunk.build(others, sizes_[tile.b.side], rows);
      const size_t count = std::min(tile.b_part.end, first + chunk_rows) - left;
      const size_t lanes = round_up(count, strip_rows);
      for (size_t place = tile.a_part.begin; place < tile.a_part.end; ++place) {
        const SparseRow query = rows_[tile.a.side][tile.a.rows[place]];
        const double size = sizes_[tile.a.side][tile.a.rows[place]];
        alignas(64) double sums[chunk_rows];
        std::fill_n(sums, round_up(rows.count, strip_rows), 0);
        room(postings, query.size);
        kernels.share(sharing_, postings.data(), chunk.meet(query, postings.data()), sums);

        const double* shared = sums + (left - first);
        const double* sizes = chunk.sizes + (left - first);
        double* out =
            std::copy_n(shared, lanes, tile.row(place) + (left - tile.b_part.begin)) - lanes;
        const bool is_count = sharing_ == Sharing::agreement || sharing_ == Sharing::presence;
        if (kernels.unshared(out, sizes, size, lanes, is_count ? 0 : cancelling_share)) {
          for (size_t i = 0; i < count; ++i) {
            if (out[i] < (sizes[i] + size) * cancelling_share)
              out[i] = gap_sum(query, others[tile.b.rows[left + i]]);
          }
        }
        finish(out, lanes, shared, sizes, size);
      }
      left += count;
    }
    tile.clear_spare_lanes();
  }

 private:
  /// The sum of the squared or absolute differences, column by column.
  [[nodiscard]] double gap_sum(const SparseRow& a, const SparseRow& b) const {
    constexpr Index past = std::numeric_limits<Index>::max();
    double sum = 0;
    for (size_t i = 0, j = 0; i < a.size || j < b.size;) {
      const Index a_column = i < a.size ? a.columns[i] : past;
      const Index b_column = j < b.size ? b.columns[j] : past;
      const double from_a = a_column <= b_column && i < a.size ? a.values[i++] : 0;
      const double gap = from_a - (b_column <= a_column && j < b.size ? b.values[j++] : 0);
      sum += sharing_ == Sharing::product ? gap * gap : std::abs(gap);
    }
    return sum;
  }

  void finish(double* out, size_t n, const double* shared, const double* sizes, double size) const {
    if (is_ratio_) {
      for (size_t i = 0; i < n; ++i) {
        const double whole =
            ratio_.columns + ratio_.each * (sizes[i] + size) + ratio_.both * shared[i];
        out[i] /= whole + (whole == 0 ? 1 : 0);
      }
    } else if (kind_ == Kind::cosine) {
      for (size_t i = 0; i < n; ++i) out[i] /= 2;
    } else if (sharing_ == Sharing::product && kind_ != Kind::sqeuclidean) {
      simd::kernels().roots(out, n);
    }
  }

  Kind kind_;
  Sharing sharing_;
  simd::BitRatio ratio_;
  bool is_ratio_;
  BySide<SparseRows> rows_;
  BySide<Buffer<double>> sizes_;
};

}  // namespace

MeasurePointer measure_sparse(const BySide<Input>& inputs, const Metric& metric, Runner& runner) {
  return std::make_shared<Sparse>(inputs, metric, runner);
}

}  // namespace botrys
