// Dynamic time warping, with a pair of series in each lane.
#pragma once

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

/// The lanes of one vector. Several rows of the table are filled in one sweep, so that the chains
/// of dependent cells overlap.
template <bool one_channel, bool banded, bool traced>
class Warper {
 public:
  Warper(const Warping& job, const Alignment* alignment, size_t first_lane)
      : job_(job),
        alignment_(alignment),
        first_lane_(first_lane),
        row_(job.scratch),
        penalties_(row_ + (job.longest + 1 + most_rows - job.lowest) * lanes) {}

  void run(double* out) {
    for (Step j = 0; j <= job_.longest; ++j)
      Doubles(j > 0 ? endless : 0).store_unaligned(row_ + j * lanes);
    const Doubles lows = load(job_.lows + first_lane_);
    const Doubles highs = load(job_.highs + first_lane_);
    for (Step lag = job_.lowest - most_rows; banded && lag < job_.highest + most_rows; ++lag) {
      const Doubles at(static_cast<double>(lag));
      xsimd::select((at >= lows) & (at <= highs), Doubles(0), Doubles(endless))
          .store_unaligned(penalties_ + lag * lanes);
    }
    const auto length = static_cast<Step>(job_.query.length);
    Step i = 0;
    for (; i + most_rows <= length; i += most_rows) fill<most_rows>(i);
    for (; i + 2 <= length; i += 2) fill<2>(i);
    if (i < length) fill<1>(i);
    for (size_t lane = 0; lane < double_lanes; ++lane) {
      out[first_lane_ + lane] = row_[job_.lengths[first_lane_ + lane] * double_lanes + lane];
      if constexpr (traced) walk_back(lane);
    }
  }

 private:
  using Step = std::ptrdiff_t;
  static constexpr Step lanes = double_lanes;
  static constexpr Step most_rows = registers / 4;
  static_assert(most_rows <= warping_rows);

  /// Where row i of the trace would have column 0.
  [[nodiscard]] Step trace_origin(Step i) const {
    const Step first = i + job_.lowest - most_rows + 1;
    return 2 * (i * static_cast<Step>(alignment_->width) - (first > 0 ? first : 0));
  }

  template <size_t height>
  void fill(Step i) {
    const size_t channels = one_channel ? 1 : job_.channels;
    const double* query = job_.query.values + i * channels;
    const double* strip = job_.strip + first_lane_;
    double* row = row_;
    const double* penalties = penalties_;
    const Step begin = i + job_.lowest > 0 ? i + job_.lowest : 0;
    const auto end = static_cast<Step>(lesser(job_.longest, i + height + job_.highest));
    Doubles values[height];
    Doubles lefts[height];
    unsigned char* traces[height] = {};
    unrolled<height>([&](size_t r) {
      values[r] = query[r * channels];
      lefts[r] = endless;
      if constexpr (traced) traces[r] = alignment_->trace + trace_origin(i + r);
    });
    Doubles corner = load(row + begin * lanes);
    for (Step j = begin; j < end; ++j) {
      const double* step = strip + j * channels * strip_rows;
      Doubles costs[height];
      const Doubles first = load(step);
      unrolled<height>([&](size_t r) { costs[r] = (first - values[r]) * (first - values[r]); });
      for (size_t c = 1; c < channels; ++c) {
        unrolled<height>([&](size_t r) {
          const Doubles gap = load(step + c * strip_rows) - query[r * channels + c];
          costs[r] += gap * gap;
        });
      }
      Doubles diagonal = corner;
      Doubles up = corner = load(row + (j + 1) * lanes);
      unrolled<height>([&](size_t r) {
        if constexpr (banded) costs[r] += load(penalties + (j - i - static_cast<Step>(r)) * lanes);
        const Doubles best = xsimd::min(xsimd::min(diagonal, lefts[r]), up);
        if constexpr (traced) {
          traces[r][2 * j] = static_cast<unsigned char>((diagonal == best).mask());
          traces[r][2 * j + 1] = static_cast<unsigned char>((up == best).mask());
        }
        diagonal = lefts[r];
        up = lefts[r] = costs[r] + best;
      });
      up.store_unaligned(row + (j + 1) * lanes);
    }
    Doubles(endless).store_unaligned(row);
  }

  /// Of equal steps, one back in both series comes first, and then one back in the query.
  void walk_back(size_t lane) const {
    int32_t* spans = alignment_->spans + 2 * (first_lane_ + lane) * job_.query.length;
    int32_t j = job_.lengths[first_lane_ + lane] - 1;
    for (auto i = static_cast<Step>(job_.query.length) - 1; i > 0; --i) {
      const unsigned char* trace = alignment_->trace + trace_origin(i);
      const auto bit = [&](int32_t place) { return (trace[place] >> lane) & 1; };
      spans[2 * i + 1] = j;
      while (j > 0 && (bit(2 * j) | bit(2 * j + 1)) == 0) --j;
      spans[2 * i] = j;
      j -= j > 0 ? bit(2 * j) : 0;
    }
    spans[0] = 0;
    spans[1] = j;
  }

  const Warping& job_;
  const Alignment* alignment_;
  size_t first_lane_;
  /// The last row that was filled, after a column that is 0 only above the first.
  double* row_;
  /// By the lane's step less the query's: 0 within the band, and else infinity.
  double* penalties_;
};

template <bool one_channel, bool banded, bool traced>
BOTRYS_KERNEL void warp_as(const Warping& job, const Alignment* alignment, double* out) {
  for (size_t lane = 0; lane < strip_rows; lane += double_lanes)
    Warper<one_channel, banded, traced>(job, alignment, lane).run(out);
}

inline void warp(const Warping& job, const Alignment* alignment, double* out) {
  const size_t variant =
      (job.channels == 1 ? 4 : 0) + (job.banded ? 2 : 0) + (alignment != nullptr ? 1 : 0);
  unrolled<8>([&](auto v) {
    if (v == variant) warp_as<(v & 4) != 0, (v & 2) != 0, (v & 1) != 0>(job, alignment, out);
  });
}

}  // namespace
}  // namespace botrys::simd
