#include "iteration/panels.hpp"

#include "base/weights.hpp"

namespace botrys {

PanelView PanelView::pack(const Points& points, Rows rows, Weights weights, double* storage,
                          Buffer<double>& scratch) {
  const PanelView panel(storage, rows);
  const size_t dims = points.dims();
  for (size_t i = 0; i < panel.lanes(); ++i)
    storage[i] = i < rows.count ? weight_of(weights, rows[i]) : 0;
  for (size_t first = 0; first < panel.lanes(); first += simd::panel_step) {
    const Rows some = rows.part(first, simd::panel_step);
    const double* strips = points.pack(some, scratch);
    for (size_t i = 0; i < simd::panel_step; i += strip_rows) {
      const double* strip = strips + (i < some.count ? i * dims : 0);
      for (size_t j = 0; j < dims; ++j)
        std::copy_n(strip + j * strip_rows, strip_rows, storage + (1 + j) * stride + first + i);
    }
  }
  return panel;
}

double PanelView::total(const double* values) const {
  double sum = 0;
  simd::kernels().tile_sums(values, 1, lanes() / strip_rows, nullptr, weights(), &sum, nullptr);
  return sum;
}

Panels::Panels(const Points& points, Weights weights, Runner& runner)
    : points_(points),
      weights_(weights),
      runner_(runner),
      rows_(present_rows(points.size(), weights, runner)),
      weight_(weights.empty() ? static_cast<double>(points.size())
                              : std::accumulate(weights.begin(), weights.end(), 0.0)),
      scratch_(runner) {}

void Panels::sort_by(View<Label> labels, size_t k) {
  Buffer<Index> sorted(rows_.size());
  place_by_key(
      rows_.size(), k, runner_, [&](size_t i) { return labels[rows_[i]]; },
      [&](size_t i, size_t place) { sorted[place] = rows_[i]; });
  rows_ = std::move(sorted);
  pack();
}

void Panels::pack() {
  constexpr size_t height = PanelView::most_rows;
  storage_.resize(ceil_div(rows_.size(), height) * PanelView::size_for(points_.dims()));
  runner_.ranges(rows_.size(), grain_for(4 + points_.dims(), height), [&](const Range& range) {
    for (size_t first = range.begin; first < range.end; first += height)
      PanelView::pack(points_, Rows(rows_).part(first, height), weights_, storage_at(first),
                      scratch_[range.worker].strips);
  });
}

Buffer<double> Panels::added(size_t parts, size_t width, size_t n_sums) {
  Buffer<double> totals(n_sums, 0);
  const std::vector<double> ones(parts, 1);
  runner_.ranges(n_sums, grain_for(parts / 2, strip_rows), [&](const Range& range) {
    simd::kernels().merges.fold_rows(&parts_[range.begin], parts, width, range.size(), ones.data(),
                                     &totals[range.begin]);
  });
  return totals;
}

}  // namespace botrys
