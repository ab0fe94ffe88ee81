// Rows as panels, and weighted moments over them: the passes of the soft methods.
#pragma once

#include "distance/points.hpp"

namespace botrys {

/// Up to `most_rows` rows, coordinate after coordinate, with their weights. Spare rows weigh 0.
class PanelView {
 public:
  static constexpr size_t most_rows = simd::most_panel_rows;
  /// How far apart a row's values are, in a panel and in whatever is computed for it. The excess
  /// keeps them from sharing cache sets.
  static constexpr size_t stride = most_rows + strip_rows;

  static size_t size_for(size_t dims) { return (dims + 1) * stride; }
  /// Fills `storage`, which has room for size_for(dims).
  static PanelView pack(const Points& points, Rows rows, Weights weights, double* storage,
                        Buffer<double>& scratch);
  PanelView(const double* storage, Rows held) : rows(held), storage_(storage) {}

  /// The rows with the spare ones.
  [[nodiscard]] size_t lanes() const { return round_up(rows.count, simd::panel_step); }
  [[nodiscard]] const double* weights() const { return storage_; }
  [[nodiscard]] simd::Panel columns(const Range& range) const {
    return {storage_ + (1 + range.begin) * stride, stride, lanes(), range.size()};
  }
  /// The weighted sum of a value for each row.
  [[nodiscard]] double total(const double* values) const;

  Rows rows;

 private:
  const double* storage_;
};

/// One thread's space for a panel's shares in `k` clusters.
struct PanelScratch {
  /// Room for add_moments and whitened_squares.
  double* for_kernels(size_t dims) {
    return room(kernels, (round_up(dims, 4) + 1) * PanelView::stride);
  }
  simd::Shares shares(size_t k, const PanelView& panel) {
    return {
        room(values, k * PanelView::stride), PanelView::stride, k, panel.lanes(), labels, scores};
  }

  Buffer<double> kernels;
  Buffer<double> values;
  Buffer<double> more_values;
  Buffer<double> whitened;
  Buffer<double> storage;
  Buffer<double> strips;
  alignas(64) double labels[PanelView::most_rows];
  alignas(64) double scores[PanelView::most_rows];
  alignas(64) double entropies[PanelView::most_rows];
};

/// Calls visit(panel, scratch) for all the points, which it packs as it goes.
template <class Visit>
void for_each_panel(const Points& points, size_t cycles_a_row, Runner& runner, const Visit& visit) {
  PerWorker<PanelScratch> scratches(runner);
  runner.ranges(
      points.size(), grain_for(cycles_a_row, PanelView::most_rows), [&](const Range& range) {
        PanelScratch& scratch = scratches[range.worker];
        for (size_t first = range.begin; first < range.end; first += PanelView::most_rows) {
          visit(PanelView::pack(points, points.all().part(first, PanelView::most_rows), {},
                                room(scratch.storage, PanelView::size_for(points.dims())),
                                scratch.strips),
                scratch);
        }
      });
}

/// The rows that have weight, packed once for many passes. Borrows its arguments.
class Panels {
 public:
  Panels(const Points& points, Weights weights, Runner& runner);

  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] View<Index> rows() const { return rows_; }
  [[nodiscard]] double weight() const { return weight_; }

  /// Puts the rows of each label together, so that a cluster's share of most vectors is 0.
  void sort_by(View<Label> labels, size_t k);

  /// Calls visit(panel, scratch, sums) for all panels, and returns the `n_sums` totals, which are
  /// added in a fixed order.
  template <class Visit>
  Buffer<double> sum(size_t n_sums, size_t cycles_a_row, const Visit& visit) {
    constexpr size_t most_sums = size_t{1} << 24U;
    constexpr size_t height = PanelView::most_rows;
    if (storage_.empty()) pack();
    const size_t most_parts = std::clamp<size_t>(most_sums / n_sums, 2, 64);
    const size_t grain = std::max(grain_for(cycles_a_row, height),
                                  round_up(ceil_div(rows_.size(), most_parts), height));
    const size_t parts = ceil_div(rows_.size(), grain);
    const size_t width = round_up(n_sums, strip_rows);
    double* sums = room(parts_, parts * width);
    runner_.ranges(rows_.size(), grain, [&](const Range& range) {
      double* own = std::fill_n(sums + range.task * width, n_sums, 0) - n_sums;
      for (size_t first = range.begin; first < range.end; first += height) {
        if (cycles_a_row > 1000) runner_.checkpoint();
        visit(PanelView(storage_at(first), Rows(rows_).part(first, height)), scratch_[range.worker],
              own);
      }
    });
    return added(parts, width, n_sums);
  }

 private:
  double* storage_at(size_t place) {
    return &storage_[place / PanelView::most_rows * PanelView::size_for(points_.dims())];
  }
  void pack();
  Buffer<double> added(size_t parts, size_t width, size_t n_sums);

  const Points& points_;
  Weights weights_;
  Runner& runner_;
  Buffer<Index> rows_;
  double weight_;
  Buffer<double> storage_;
  Buffer<double> parts_;
  PerWorker<PanelScratch> scratch_;
};

/// The doubles that add_moments adds to.
constexpr size_t moments_size(size_t dims, simd::Order order) {
  const size_t width = round_up(dims, 4);
  return 1 + width +
         (order == simd::Order::first      ? 0
          : order == simd::Order::diagonal ? width
                                           : width * width);
}

}  // namespace botrys
