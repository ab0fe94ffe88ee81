// Sparse rows. A distance is the two rows' sizes, less twice what they share, so only the columns
// that both have are visited.
#include "distance/measures/kinds.hpp"
#include "distance/measures/postings.hpp"

namespace botrys {
namespace {

using Kind = Metric::Kind;
using simd::Posting;
using simd::Sharing;

constexpr size_t chunk_rows = Postings::most_rows;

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
    SparseRows::drop_unused_columns(rows_);
  }

  [[nodiscard]] size_t cost() const override { return 4 + rows_.back().mean_size() / 8; }
  [[nodiscard]] size_t chunk() const override { return chunk_rows; }

  void prepare(Block& block) const override {
    block.prepared = std::make_shared<std::vector<Postings>>(ceil_div(block.size(), chunk_rows));
  }

  void tile(const BlockTile& tile) const override {
    const auto& kernels = simd::kernels().measures;
    const SparseRows& others = rows_[tile.b.side];
    Buffer<Posting> postings;
    for (size_t left = tile.b_part.begin; left < tile.b_part.end;) {
      const size_t first = left / chunk_rows * chunk_rows;
      const Rows rows = Rows(tile.b.rows).part(first, chunk_rows);
      Postings& chunk =
          (*static_cast<std::vector<Postings>*>(tile.b.prepared.get()))[left / chunk_rows];
      chunk.build(others, sizes_[tile.b.side], rows);
      const size_t count = std::min(tile.b_part.end, first + chunk_rows) - left;
      const size_t lanes = round_up(count, strip_rows);
      for (size_t place = tile.a_part.begin; place < tile.a_part.end; ++place) {
        const SparseRow query = rows_[tile.a.side][tile.a.rows[place]];
        const double size = sizes_[tile.a.side][tile.a.rows[place]];
        alignas(64) double sums[chunk_rows];
        std::fill_n(sums, round_up(rows.count, strip_rows), 0);
        room(postings, query.size);
        kernels.share(sharing_, postings.data(), chunk.meet(query, postings.data()),
                      {chunk.sizes.size(), left - first, lanes}, sums);

        const double* shared = sums + (left - first);
        const double* sizes = &chunk.sizes[left - first];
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
