#include "distance/warping.hpp"

#include <utility>

namespace botrys {

SeriesSet SeriesSet::checked(const Data& data, const char* name, Runner& runner) {
  const SeriesSet series(data);
  require((series.is_dense() || data.layout == Data::Layout::series) && data.columns > 0, name,
          " must be series with at least 1 channel");
  if (series.is_dense()) {
    Points::checked(data, {}, runner, name);
    return series;
  }
  check_row_count(data);
  check_starts(data, name);
  const size_t channels = data.columns;
  with_values(data, [&](const auto* values) {
    for (size_t row = 0; row < data.rows; ++row) {
      const size_t length = series.length(row);
      require(length > 0 && std::in_range<Index>(4 * length), "series ", row, " of ", name, " has ",
              length, " steps");
      const auto* own = values + series.start(row) * channels;
      Extent extent;
      extent.add(own, length * channels);
      for (size_t i = 0; !extent.usable() && i < length * channels; ++i) {
        if (std::abs(static_cast<double>(own[i])) <= largest_value) continue;
        refuse(name, " contains ", fault_of(own[i]), " in series ", row, ", at step ",
               i / channels);
      }
    }
  });
  return series;
}

simd::Series SeriesSet::read(size_t row, Buffer<double>& scratch) const {
  const size_t first = start(row) * channels();
  if (!data_.is_float32) return {static_cast<const double*>(data_.values) + first, length(row)};
  const size_t count = length(row) * channels();
  std::copy_n(static_cast<const float*>(data_.values) + first, count, room(scratch, count));
  return {scratch.data(), length(row)};
}

void Warper::load(const SeriesSet& series, Rows rows) {
  job_.channels = series.channels();
  for (size_t lane = 0; lane < strip_rows; ++lane)
    job_.lengths[lane] = static_cast<Index>(series.length(rows[std::min(lane, rows.count - 1)]));
  job_.longest = std::ranges::max(job_.lengths);
  strip_.assign(job_.longest * job_.channels * strip_rows, 0);
  job_.strip = strip_.data();
  for (size_t lane = 0; lane < rows.count; ++lane) {
    const auto [values, length] = series.read(rows[lane], scratch_);
    for (size_t i = 0; i < length * job_.channels; ++i) strip_[i * strip_rows + lane] = values[i];
  }
}

void Warper::begin(const simd::Series& query) {
  job_.query = query;
  const auto length = static_cast<std::ptrdiff_t>(query.length);
  const std::ptrdiff_t reach = window_ < 0 ? length + job_.longest : window_;
  job_.lowest = job_.highest = 0;
  job_.banded = false;
  for (size_t lane = 0; lane < strip_rows; ++lane) {
    const std::ptrdiff_t last = job_.lengths[lane] - 1;
    const std::ptrdiff_t surplus = job_.lengths[lane] - length;
    const std::ptrdiff_t low = std::max(std::min<std::ptrdiff_t>(surplus, 0) - reach, 1 - length);
    const std::ptrdiff_t high = std::min(std::max<std::ptrdiff_t>(surplus, 0) + reach, last);
    job_.banded |= low > 1 - length || high < last;
    job_.lows[lane] = static_cast<double>(low);
    job_.highs[lane] = static_cast<double>(high);
    job_.lowest = std::min(job_.lowest, low);
    job_.highest = std::max(job_.highest, high);
  }
  job_.scratch = room(scratch_, strip_rows * (2 * job_.longest + length + 2 * simd::warping_rows));
}

const double* Warper::measure(const simd::Series& query) {
  begin(query);
  simd::kernels().measures.warp(job_, nullptr, squares_);
  return squares_;
}

const double* Warper::align(const simd::Series& query) {
  begin(query);
  const size_t width =
      std::min<size_t>(job_.longest, job_.highest - job_.lowest + 2 * simd::warping_rows);
  const size_t bytes = 2 * width * query.length;
  if (bytes > trace_.size()) {
    require_memory(static_cast<double>(bytes),
                   message("aligning series of ", query.length, " steps"), "A window needs less");
  }
  const simd::Alignment alignment{room(trace_, bytes), width,
                                  room(spans_, 2 * strip_rows * query.length)};
  simd::kernels().measures.warp(job_, &alignment, squares_);
  return squares_;
}

}  // namespace botrys
