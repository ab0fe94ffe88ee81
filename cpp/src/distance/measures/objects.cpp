// Objects under the caller's own distance.
#include "distance/measures/kinds.hpp"

namespace botrys {
namespace {

class Objects final : public Measure {
 public:
  Objects(const BySide<Input>& sides, const Metric& metric, Runner& runner)
      : Measure(sides), metric_(metric), runner_(runner) {
    require(metric.function != nullptr, "a custom metric needs its function; see custom_metric");
  }

  [[nodiscard]] size_t cost() const override { return 256; }

  void tile(const BlockTile& tile) const override {
    // A formula such as 1 - correlation may round to just below 0.
    constexpr double rounding = 1e-6;
    tile.clear_spare_lanes();
    for (size_t i = tile.a_part.begin; i < tile.a_part.end; ++i) {
      for (size_t j = tile.b_part.begin; j < tile.b_part.end; ++j) {
        if (j % strip_rows == 0) runner_.checkpoint();
        const double value = distance({tile.a.side, tile.a.rows[i]}, {tile.b.side, tile.b.rows[j]});
        if (!(value >= -rounding && value <= largest_value)) {
          refuse("the metric gave ", value, " for ", name_pair(tile.a, i, tile.b, j),
                 ", but a distance is finite and not negative");
        }
        tile.row(i)[j - tile.b_part.begin] = std::max(value, 0.0);
      }
    }
  }

 private:
  using Object = std::pair<Side, Index>;

  /// The order of the arguments is fixed, so that a pair has one value: a query comes before a
  /// training row, and else the lower row first.
  [[nodiscard]] double distance(Object a, Object b) const {
    if (a == b) return 0;
    if (a.first == b.first ? a.second > b.second : b.first == Side::queries) std::swap(a, b);
    const auto address = [&](Object object) {
      const Data& data = inputs[object.first].data;
      return static_cast<const std::byte*>(data.values) + object.second * data.columns;
    };
    return metric_.function(metric_.context, address(a), address(b));
  }

  Metric metric_;
  Runner& runner_;
};

}  // namespace

MeasurePointer measure_objects(const BySide<Input>& inputs, const Metric& metric, Runner& runner) {
  return std::make_shared<Objects>(inputs, metric, runner);
}

}  // namespace botrys
