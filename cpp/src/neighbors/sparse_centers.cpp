#include "neighbors/sparse_centers.hpp"

namespace botrys {

double SparseCenters::load(const Points& centers, bool unit_length) {
  const size_t dims = rows_.dims();
  const bool is_first = k_ == 0;
  k_ = centers.size();
  const size_t lanes = round_up(k_, strip_rows);
  strips_.resize(lanes * dims);
  leading_.resize(lanes);
  errors_.resize(lanes);
  const double moves = runner_.sum(k_, grain_for(4 * dims, strip_rows), [&](const Range& range) {
    // Columns go a run at a time, so that the old values are compared while the new are in cache.
    constexpr size_t run = 256;
    alignas(64) double fresh[run * strip_rows];
    const auto* values = static_cast<const double*>(centers.data().values);
    double sum = 0;
    for (size_t first = range.begin; first < range.end; first += strip_rows) {
      const size_t count = std::min(strip_rows, k_ - first);
      double* strip = &strips_[first * dims];
      for (size_t left = 0; left < dims; left += run) {
        const size_t width = std::min(run, dims - left);
        for (size_t lane = 0; lane < strip_rows; ++lane) {
          const double* center = values + (first + std::min(lane, count - 1)) * dims + left;
          for (size_t j = 0; j < width; ++j) fresh[j * strip_rows + lane] = center[j];
        }
        double squares[strip_rows] = {};
        if (!is_first)
          centers.geometry().kernels().paired(fresh, strip + left * strip_rows, 1, width, 2,
                                              squares);
        sum = std::accumulate(squares, squares + count, sum);
        std::copy_n(fresh, width * strip_rows, strip + left * strip_rows);
      }
      simd::kernels().measures.strip_squares(strip, dims, &leading_[first], &errors_[first]);
    }
    return sum;
  });
  sizes_.resize(lanes);
  for (size_t i = 0; i < lanes; ++i) sizes_[i] = unit_length ? 1 : leading_[i] + errors_[i];
  return moves;
}

std::span<double> SparseCenters::distances(size_t row, Buffer<double>& scratch) const {
  const auto& kernels = simd::kernels().measures;
  const SparseRow own = rows_[row];
  const size_t lanes = sizes_.size();
  double* out = room(scratch, lanes);
  kernels.sparse_products(own.values, own.columns, own.size, strips_.data(), lanes / strip_rows,
                          rows_.dims(), out);
  if (kernels.unshared(out, sizes_.data(), row_sizes_[row], lanes, cancelling_share)) {
    for (size_t center = 0; center < k_; ++center) {
      if (out[center] < (sizes_[center] + row_sizes_[row]) * cancelling_share)
        out[center] = careful_distance(own, center);
    }
  }
  return {out, k_};
}

double SparseCenters::careful_distance(const SparseRow& row, size_t center) const {
  const double* values = strip_row(strips_.data(), center, rows_.dims());
  double gaps = 0;
  double leading = 0;
  double errors = 0;
  for (size_t i = 0; i < row.size; ++i) {
    const double value = values[row.columns[i] * strip_rows];
    gaps += square(row.values[i] - value);
    add_exactly(value * value, leading, errors);
  }
  return gaps + std::max((leading_[center] - leading) + (errors_[center] - errors), 0.0);
}

}  // namespace botrys
