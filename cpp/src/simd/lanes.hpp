// The vector types of the instruction set being compiled, and what xsimd lacks.
//
// The kernel headers are parts of kernels.cpp. All in them has internal linkage and no standard
// function template is called, so the linker cannot share code between instruction sets.
#pragma once

#include <cfloat>
#include <cmath>
#include <utility>
#include <xsimd/xsimd.hpp>

#include "simd/kernels.hpp"

#ifdef _MSC_VER
#define BOTRYS_KERNEL [[msvc::flatten]]
#else
#define BOTRYS_KERNEL [[gnu::flatten]]
#endif

namespace botrys::simd {
namespace {

#ifdef __AVX512F__
using Arch = xsimd::avx512bw;
#elif defined(__AVX2__)
using Arch = xsimd::fma3<xsimd::avx2>;
#elif XSIMD_WITH_SSE2
using Arch = xsimd::sse2;
#else
using Arch = xsimd::default_arch;
#endif

using Doubles = xsimd::batch<double, Arch>;
using Floats = xsimd::batch<float, Arch>;
using Ints = xsimd::batch<int32_t, Arch>;
using Longs = xsimd::batch<uint64_t, Arch>;

inline constexpr size_t double_lanes = Doubles::size;
inline constexpr size_t word_lanes = Ints::size;
inline constexpr size_t strip_vectors = strip_rows / double_lanes;
inline constexpr size_t code_strip_vectors = code_strip_rows / word_lanes;
inline constexpr size_t registers = XSIMD_WITH_AVX512F || XSIMD_WITH_NEON64 ? 32 : 16;

inline constexpr double endless = HUGE_VAL;

template <size_t value>
struct Constant {
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr operator size_t() const { return value; }
};

/// Calls step(0) to step(count - 1) with constants, so that arrays of vectors stay in registers.
template <size_t count, class Step>
void unrolled(const Step& step) {
  [&]<size_t... i>(std::index_sequence<i...>) {
    (step(Constant<i>{}), ...);
  }(std::make_index_sequence<count>{});
}

struct Nothing {
  void operator()(size_t /*first*/, size_t /*count*/) const {}
};

inline constexpr size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

/// Where vector `v` of a run of strips has its first coordinate.
inline size_t vector_offset(size_t v, size_t dims) {
  return v / strip_vectors * strip_rows * dims + v % strip_vectors * double_lanes;
}

/// The address need not be valid.
inline void prefetch([[maybe_unused]] uintptr_t address) {
#ifdef __GNUC__
  __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
#endif
}

inline uintptr_t address_of(const void* value) { return reinterpret_cast<uintptr_t>(value); }

inline Doubles load(const double* from) { return Doubles::load_unaligned(from); }
inline Ints load(const int32_t* from) { return Ints::load_unaligned(from); }

inline Doubles load(const float* from) {
#ifdef __AVX512F__
  return _mm512_maskz_cvtps_pd(0xFF, _mm256_loadu_ps(from));
#elif defined(__AVX2__)
  return _mm256_cvtps_pd(_mm_loadu_ps(from));
#else
  return Doubles::load_unaligned(from);
#endif
}

/// The first `count` values, fewer than a vector, and then zeros. Nothing beyond them is read.
template <class T>
Doubles load_first(const T* from, size_t count) {
#ifdef __AVX512F__
  const auto lanes = static_cast<__mmask8>((1U << count) - 1);
  if constexpr (sizeof(T) == sizeof(double)) {
    return _mm512_maskz_loadu_pd(lanes, from);
  } else {
    return _mm512_maskz_cvtps_pd(0xFF, _mm256_maskz_loadu_ps(lanes, from));
  }
#elif defined(__AVX2__)
  const __m128i lanes =
      _mm_cmpgt_epi32(_mm_set1_epi32(static_cast<int>(count)), _mm_setr_epi32(0, 1, 2, 3));
  if constexpr (sizeof(T) == sizeof(double)) {
    return _mm256_maskload_pd(from, _mm256_cvtepi32_epi64(lanes));
  } else {
    return _mm256_cvtps_pd(_mm_maskload_ps(from, lanes));
  }
#else
  return {count > 0 ? static_cast<double>(from[0]) : 0.0, 0.0};
#endif
}

/// The low 32 bits of each lane of `a`, and then of `b`.
inline Ints low_halves(Longs a, Longs b) {
#ifdef __AVX512F__
  return _mm512_permutex2var_epi32(
      a, _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30), b);
#elif defined(__AVX2__)
  const __m256 mixed = _mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0x88);
  return _mm256_permute4x64_epi64(_mm256_castps_si256(mixed), 0xD8);
#else
  const Ints x = xsimd::bitwise_cast<int32_t>(a);
  const Ints y = xsimd::bitwise_cast<int32_t>(b);
  return xsimd::zip_lo(xsimd::zip_lo(x, y), xsimd::zip_hi(x, y));
#endif
}

template <class Batch>
Batch lane_numbers() {
  typename Batch::value_type numbers[Batch::size];
  for (size_t i = 0; i < Batch::size; ++i) numbers[i] = static_cast<typename Batch::value_type>(i);
  return Batch::load_unaligned(numbers);
}

/// Lanes of `a` and `b` in turn: from their first halves, or with `half` = 1 their second.
template <size_t half, class Batch>
Batch interleave(Batch a, Batch b) {
#ifdef __AVX512F__
  typename xsimd::as_integer_t<typename Batch::value_type> order[Batch::size];
  for (size_t i = 0; i < Batch::size; ++i) order[i] = (half + i % 2 * 2) * Batch::size / 2 + i / 2;
  if constexpr (Batch::size == double_lanes) {
    return _mm512_permutex2var_pd(a, _mm512_loadu_si512(order), b);
  } else {
    return _mm512_permutex2var_epi32(a, _mm512_loadu_si512(order), b);
  }
#else
  return half == 0 ? xsimd::zip_lo(a, b) : xsimd::zip_hi(a, b);
#endif
}

inline void transpose(Doubles (&rows)[double_lanes]) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  xsimd::transpose(rows, rows + double_lanes);
#else
  constexpr size_t half = double_lanes / 2;
  unrolled<double_lanes == 8 ? 3 : half>([&](size_t /*round*/) {
    Doubles next[double_lanes];
    unrolled<half>([&](size_t i) {
      next[2 * i] = interleave<0>(rows[i], rows[i + half]);
      next[2 * i + 1] = interleave<1>(rows[i], rows[i + half]);
    });
    unrolled<double_lanes>([&](size_t i) { rows[i] = next[i]; });
  });
#endif
}

// GCC copies an accumulator twice in every step unless its type has 32-bit lanes, as x86's has not.
#if defined(__GNUC__) && XSIMD_WITH_SSE2
using Sums [[gnu::vector_size(sizeof(Ints))]] = int32_t;
#else
using Sums = Ints::register_type;
#endif

// NOLINTBEGIN(modernize-avoid-c-style-cast): the one cast that every compiler takes here
inline Sums as_sums(Ints values) { return (Sums)values.data; }
inline Ints as_ints(Sums sums) { return (Ints::register_type)sums; }
// NOLINTEND(modernize-avoid-c-style-cast)

/// Adds to each lane the dot product of the two 16-bit halves of that lane in `a` and in `b`.
inline Sums add_products(Sums sums, Ints a, Ints b) {
#ifdef __AVX512F__
  return as_sums(_mm512_dpwssd_epi32(as_ints(sums), a, b));
#elif defined(__AVX2__)
  return as_sums(as_ints(sums) + Ints(_mm256_madd_epi16(a, b)));
#elif XSIMD_WITH_SSE2
  return as_sums(as_ints(sums) + Ints(_mm_madd_epi16(a, b)));
#elif XSIMD_WITH_NEON64
  const int16x8_t x = vreinterpretq_s16_s32(a);
  const int16x8_t y = vreinterpretq_s16_s32(b);
  return vaddq_s32(sums,
                   vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
#else
  return as_sums(as_ints(sums) + (a >> 16) * (b >> 16) + ((a << 16) >> 16) * ((b << 16) >> 16));
#endif
}

/// The number of set bits in each byte.
inline Longs byte_counts(Longs words) {
  constexpr uint64_t nibbles = 0x0F0F'0F0F'0F0F'0F0F;
#ifdef __AVX2__
  const __m128i counts = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
  const auto look_up = [&](Longs low) -> Longs {
#ifdef __AVX512F__
    return _mm512_shuffle_epi8(_mm512_broadcast_i32x4(counts), low);
#else
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(counts), low);
#endif
  };
  return look_up(words & nibbles) + look_up((words >> 4) & nibbles);
#else
  constexpr uint64_t pairs = 0x3333'3333'3333'3333;
  words -= (words >> 1) & 0x5555'5555'5555'5555;
  words = (words & pairs) + ((words >> 2) & pairs);
  return (words + (words >> 4)) & nibbles;
#endif
}

/// The set bits of every byte.
struct ByteLists {
  alignas(32) int32_t bits[256][8] = {};
  unsigned char counts[256] = {};

  constexpr ByteLists() {
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (unsigned i = 0; i < 8; ++i) {
        if (((byte >> i) & 1U) != 0) bits[byte][counts[byte]++] = static_cast<int32_t>(i);
      }
    }
  }
};
inline constexpr ByteLists byte_lists;

/// Appends first + i for each set bit i of 16, and returns the new end.
inline int32_t* append_lanes(int32_t* list, size_t first, uint64_t lanes) {
  const uint64_t bytes[2] = {lanes & 255U, lanes >> 8U};
  if constexpr (word_lanes == 16) {
    const Ints all = lane_numbers<Ints>() + static_cast<int32_t>(first);
    xsimd::compress(all, Ints::batch_bool_type::from_mask(lanes)).store_unaligned(list);
    return list + byte_lists.counts[bytes[0]] + byte_lists.counts[bytes[1]];
  } else {
    unrolled<2>([&](size_t half) {
      for (size_t i = 0; i < 8; i += word_lanes) {
        const Ints bits = load(byte_lists.bits[bytes[half]] + i);
        (bits + static_cast<int32_t>(first + 8 * half)).store_unaligned(list + i);
      }
      list += byte_lists.counts[bytes[half]];
    });
    return list;
  }
}

/// The masks of test(0), test(lanes), ... joined to cover `count` items.
template <size_t count, size_t lanes, class Test>
uint64_t joined_masks(const Test& test) {
  uint64_t mask = 0;
  unrolled<count / lanes>([&](size_t v) { mask |= test(v * lanes).mask() << (v * lanes); });
  return mask;
}

}  // namespace
}  // namespace botrys::simd
