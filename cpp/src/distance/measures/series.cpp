// Time series under dynamic time warping.
#include "distance/measures/kinds.hpp"
#include "distance/warping.hpp"

namespace botrys {
namespace {

class WarpedSeries final : public Measure {
 public:
  WarpedSeries(const BySide<Input>& sides, const Metric& metric, Runner& runner)
      : Measure(sides), window_(metric.window), runner_(runner) {
    for (const auto& [data, name] : sides)
      series_.push_back(SeriesSet::checked(data, name, runner));
    const size_t length = series_.front().mean_length();
    const size_t band =
        window_ < 0 ? length : 2 * static_cast<size_t>(window_) + simd::warping_rows;
    cost_ = 8 + series_.back().mean_length() * std::min(length, band) *
                    (1 + series_.front().channels()) / 12;
  }

  [[nodiscard]] size_t cost() const override { return cost_; }

  void tile(const BlockTile& tile) const override {
    // A strip takes as long as its longest series, so like lengths go together.
    const SeriesSet& others = series_[tile.b.side];
    Buffer<Index> places(tile.b_part.size());
    std::iota(places.begin(), places.end(), 0);
    const Index* rows = tile.b.rows.data() + tile.b_part.begin;
    std::ranges::sort(places, {}, [&](Index place) { return others.length(rows[place]); });

    tile.clear_spare_lanes();
    Warper warper(window_);
    Buffer<double> query;
    for (size_t first = 0; first < places.size(); first += strip_rows) {
      const size_t count = std::min(strip_rows, places.size() - first);
      Index lanes[strip_rows];
      for (size_t i = 0; i < count; ++i) lanes[i] = rows[places[first + i]];
      warper.load(others, {lanes, count});
      for (size_t place = tile.a_part.begin; place < tile.a_part.end; ++place) {
        if (cost_ > 1000) runner_.checkpoint();
        const double* squares =
            warper.measure(series_[tile.a.side].read(tile.a.rows[place], query));
        for (size_t i = 0; i < count; ++i)
          tile.row(place)[places[first + i]] = std::sqrt(squares[i]);
      }
    }
  }

 private:
  BySide<SeriesSet> series_;
  int window_;
  size_t cost_;
  Runner& runner_;
};

}  // namespace

MeasurePointer measure_series(const BySide<Input>& inputs, const Metric& metric, Runner& runner) {
  return std::make_shared<WarpedSeries>(inputs, metric, runner);
}

}  // namespace botrys
