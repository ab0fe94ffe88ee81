#include "mixture/statistics.hpp"

namespace botrys {
namespace {

/// Returns whether a mean lies so far from its origin, for its spread, that digits were lost.
bool read_moments(const double* sums, double total_weight, size_t c, Statistics& all) {
  const size_t d = all.d;
  const size_t width = round_up(d, 4);
  const double weight = all.weights[c] = std::max(sums[0], 0x1p-60 * total_weight);
  const double* firsts = sums + 1;
  const double* seconds = firsts + width;
  const std::span covariance = all.covariance(c);
  const double scale = sums[0] > 0 ? 1 / sums[0] : 0;
  bool is_rough = false;
  for (size_t i = 0; i < d; ++i) {
    const double shift = firsts[i] * scale;
    all.means[c * d + i] += shift;
    for (size_t j = 0; all.is_full && j < i; ++j)
      covariance[i * d + j] = covariance[j * d + i] =
          seconds[i * width + j] * scale - shift * (firsts[j] * scale);
    const double variance = seconds[all.is_full ? i * (width + 1) : i] * scale - square(shift);
    covariance[all.diagonal(i)] = std::max(variance, 0.0);
    is_rough |= weight == sums[0] && square(shift) > 1e4 * variance &&
                std::abs(shift) > 0x1p-50 * std::abs(all.means[c * d + i]);
  }
  return is_rough;
}

}  // namespace

void Statistics::regularize(View<double> amounts) {
  for (size_t c = 0; c < k; ++c) {
    for (size_t j = 0; j < d; ++j) covariance(c)[diagonal(j)] += amounts[j];
  }
}

Statistics gather_statistics(Panels& panels, const Range& columns, bool is_full,
                             View<double> origins, size_t cycles_a_row, const Sharer& share) {
  const size_t d = columns.size();
  const size_t k = origins.size() / d;
  Statistics all{k, d, is_full, std::vector<double>(k), {origins.begin(), origins.end()}, {}};
  all.covariances.resize(k * all.matrix_size());
  const simd::Order order = is_full ? simd::Order::full : simd::Order::diagonal;
  const size_t size = moments_size(d, order);
  const auto add_panel = [&](const PanelView& panel, PanelScratch& scratch, double* sums) {
    const simd::Shares shares = share(panel, scratch);
    sums[k * size] += panel.total(shares.scores);
    sums[k * size + 1] += panel.total(scratch.entropies);
    for (size_t c = 0; c < k; ++c) {
      simd::kernels().soft.add_moments(panel.columns(columns), &all.means[c * d],
                                       shares.values + c * shares.stride, panel.weights(), order,
                                       scratch.for_kernels(d), sums + c * size);
    }
  };
  for (int pass = 0; pass < 2; ++pass) {
    const Buffer<double> sums = panels.sum(k * size + 2, cycles_a_row, add_panel);
    all.score = sums[k * size];
    all.entropy = sums[k * size + 1];
    bool is_rough = false;
    for (size_t c = 0; c < k; ++c)
      is_rough |= read_moments(&sums[c * size], panels.weight(), c, all);
    if (!is_rough) break;
  }
  return all;
}

Statistics statistics_of(Panels& panels, const Range& columns, bool is_full, View<Label> labels,
                         size_t k) {
  // Each component's origin is its first row.
  const Points& points = panels.points();
  Buffer<Index> firsts(k, panels.rows()[0]);
  for (size_t i = panels.rows().size(); i-- > 0;)
    firsts[labels[panels.rows()[i]]] = panels.rows()[i];
  Buffer<double> rows;
  points.copy(Rows(firsts), rows);
  std::vector<double> origins;
  for (size_t c = 0; c < k; ++c) {
    const double* row = &rows[c * points.dims()];
    origins.insert(origins.end(), row + columns.begin, row + columns.end);
  }
  const size_t d = columns.size();
  return gather_statistics(panels, columns, is_full, origins, k + d * (is_full ? 1 + d / 16 : 1),
                           [&](const PanelView& panel, PanelScratch& scratch) {
                             const simd::Shares shares = scratch.shares(k, panel);
                             std::fill_n(shares.values, k * shares.stride, 0);
                             std::ranges::fill(scratch.scores, 0);
                             std::ranges::fill(scratch.entropies, 0);
                             for (size_t i = 0; i < panel.rows.count; ++i)
                               shares.values[labels[panel.rows[i]] * shares.stride + i] = 1;
                             return shares;
                           });
}

}  // namespace botrys
