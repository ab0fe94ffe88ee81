// Levenshtein's distance, with a pair of strings in each lane.
#pragma once

#include "simd/lanes.hpp"

namespace botrys::simd {
namespace {

using Bits = xsimd::batch<std::uint32_t, Arch>;

inline Bits load_bits(const int32_t* from) {
  return xsimd::bitwise_cast<std::uint32_t>(load(from));
}

inline Ints bit_counts(Bits words) {
  Bits counts =
      xsimd::bitwise_cast<std::uint32_t>(byte_counts(xsimd::bitwise_cast<uint64_t>(words)));
  counts += counts >> 16;
  return xsimd::bitwise_cast<int32_t>((counts + (counts >> 8)) & 255);
}

/// A column of the table is held as the places where it rises by 1 and those where it falls.
template <size_t width, bool carried>
void edit_lanes_from(const EditPass& pass, size_t first, int32_t* scores) {
  Bits rises[width];
  Bits falls[width];
  unrolled<width>([&](size_t v) {
    rises[v] = ~Bits(0);
    falls[v] = 0;
  });
  for (size_t i = 0; i < pass.length; ++i) {
    const int32_t* places = pass.places + pass.text[i] * edit_lanes + first;
    unrolled<width>([&](size_t v) {
      const size_t at = i * edit_lanes + first + v * word_lanes;
      const Bits carry = carried ? load_bits(pass.carries + at) : Bits(1);
      const Bits equal = load_bits(places + v * word_lanes);
      const Bits start = carried ? equal | (carry >> 1) : equal;
      const Bits level = (((start & rises[v]) + rises[v]) ^ rises[v]) | start;
      Bits gains = falls[v] | ~(level | rises[v]);
      Bits losses = rises[v] & level;
      if constexpr (carried) {
        xsimd::bitwise_cast<int32_t>((gains >> 31) | (losses >> 31 << 1))
            .store_unaligned(pass.carries + at);
      }
      gains = (gains + gains) | (carry & 1);
      losses = carried ? (losses + losses) | (carry >> 1) : losses + losses;
      const Bits lower = equal | falls[v];
      rises[v] = losses | ~(lower | gains);
      falls[v] = gains & lower;
    });
  }
  unrolled<width>([&](size_t v) {
    const size_t lane = first + v * word_lanes;
    const Bits mask = load_bits(pass.masks + lane);
    (load(scores + lane) + bit_counts(rises[v] & mask) - bit_counts(falls[v] & mask))
        .store_unaligned(scores + lane);
  });
}

BOTRYS_KERNEL inline void edit(const EditPass& given, int32_t* scores) {
  const EditPass pass = given;
  size_t first = 0;
  const auto run = [&](auto width) {
    for (; first + (width - 1) * word_lanes < pass.lanes; first += width * word_lanes) {
      pass.carries != nullptr ? edit_lanes_from<width, true>(pass, first, scores)
                              : edit_lanes_from<width, false>(pass, first, scores);
    }
  };
  run(Constant<4>{});
  run(Constant<2>{});
  run(Constant<1>{});
}

}  // namespace
}  // namespace botrys::simd
