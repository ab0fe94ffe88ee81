// Kernels for the distances between clusters. None fuses a multiply and an add, so a matrix stays
// symmetric and has the same bits under every instruction set.
#pragma once

#include "simd/reductions.hpp"

namespace botrys::simd {
namespace {

inline double greater(double a, double b) { return a > b ? a : b; }
inline Doubles greater(Doubles a, Doubles b) { return xsimd::max(a, b); }

/// Calls use(update), where update(step, to kept, to gone, size) is a third cluster's distance to
/// the merged one (Lance and Williams, 1967).
template <class Use>
void with_update(MergeRule rule, const Use& use) {
  if (rule == MergeRule::farthest) {
    return use([](const MergeStep& /*step*/, auto a, auto b, auto /*n*/) { return greater(a, b); });
  }
  if (rule == MergeRule::linear) {
    return use([](const MergeStep& step, auto a, auto b, auto /*n*/) {
      return step.kept_part * a + step.gone_part * b - step.shift;
    });
  }
  use([](const MergeStep& step, auto a, auto b, auto n) {
    return ((step.kept_part + n) * a + (step.gone_part + n) * b - step.shift * n) /
           (step.kept_part + step.gone_part + n);
  });
}

BOTRYS_KERNEL inline void merge_rows(MergeRule rule, const MergeStep& given, double* kept,
                                     const double* gone, const double* sizes, size_t n) {
  with_update(rule, [=, step = given](const auto& update) {
    for (size_t i = 0; i < n; i += double_lanes) {
      update(step, load(kept + i), load(gone + i), load(sizes + i)).store_unaligned(kept + i);
    }
  });
}

BOTRYS_KERNEL inline void replay(MergeRule rule, const MergeStep* steps, size_t n, double size,
                                 double* row) {
  with_update(rule, [=](const auto& update) {
    constexpr size_t ahead = 24;
    for (size_t i = 0; i < n; ++i) {
      const MergeStep& later = steps[lesser(i + ahead, n - 1)];
      prefetch(address_of(row + later.kept));
      prefetch(address_of(row + later.gone));
      const MergeStep& step = steps[i];
      row[step.kept] = update(step, row[step.kept], row[step.gone], size);
      row[step.gone] = endless;
    }
  });
}

BOTRYS_KERNEL inline void fold_rows(const double* tile, size_t rows, size_t stride, size_t n,
                                    const double* weights, double* into) {
  const auto run = [&](const auto& fold) {
    size_t i = 0;
    for (; i + double_lanes <= n; i += double_lanes) {
      Doubles total = load(into + i);
      for (size_t row = 0; row < rows; ++row)
        total = fold(total, load(tile + row * stride + i), row);
      total.store_unaligned(into + i);
    }
    for (; i < n; ++i) {
      for (size_t row = 0; row < rows; ++row) into[i] = fold(into[i], tile[row * stride + i], row);
    }
  };
  if (weights == nullptr) {
    return run([](auto total, auto value, size_t /*row*/) { return greater(total, value); });
  }
  run([=](auto total, auto value, size_t row) { return total + weights[row] * value; });
}

BOTRYS_KERNEL inline void fold_mirror(MergeRule rule, double* upper, double* lower, size_t stride,
                                      size_t rows, size_t columns) {
  for (size_t i = 0; i < rows; i += double_lanes) {
    for (size_t j = upper == lower ? i : 0; j < columns; j += double_lanes) {
      double* above = upper + i * stride + j;
      double* below = lower + j * stride + i;
      Doubles square[double_lanes];
      unrolled<double_lanes>([&](size_t r) { square[r] = load(below + r * stride); });
      transpose(square);
      unrolled<double_lanes>([&](size_t r) {
        const Doubles own = load(above + r * stride);
        square[r] = rule == MergeRule::farthest ? greater(own, square[r]) : own + square[r];
        square[r].store_unaligned(above + r * stride);
      });
      transpose(square);
      unrolled<double_lanes>([&](size_t r) { square[r].store_unaligned(below + r * stride); });
    }
  }
}

BOTRYS_KERNEL inline uint64_t least_ratio(const double* values, const double* terms, double term,
                                          uint64_t lanes, double* out) {
  constexpr size_t vectors = 64 / double_lanes;
  Doubles least(endless);
  unrolled<vectors>([&](size_t v) {
    const size_t i = v * double_lanes;
    const auto wanted = Doubles::batch_bool_type::from_mask((lanes >> i) % (1U << double_lanes));
    const Doubles ratio =
        xsimd::select(wanted, load(values + i) / (load(terms + i) + term), Doubles(endless));
    ratio.store_unaligned(out + i);
    least = xsimd::min(least, ratio);
  });
  const double lowest = xsimd::reduce_min(least);
  return lanes & joined_masks<64, double_lanes>([&](size_t i) { return load(out + i) == lowest; });
}

BOTRYS_KERNEL inline size_t splinter(const Splinter& given, const double* distances, size_t n,
                                     double* largest) {
  const Splinter step = given;
  Doubles farthest(*largest);
  const auto vector = [&](size_t i) {
    const Doubles distance = load(distances + i);
    farthest = xsimd::max(farthest, distance);
    const Doubles to_group = load(step.to_group + i) + step.weight * distance;
    to_group.store_unaligned(step.to_group + i);
    const Doubles others = xsimd::max(step.rest - load(step.selves + i), Doubles(DBL_MIN));
    const Doubles cost =
        (to_group * others - (load(step.totals + i) - to_group) * step.group) / others;
    cost.store_unaligned(step.costs + i);
    return cost;
  };
  const size_t best = first_least(step.costs, n, vector, [](size_t /*i*/) { return endless; });
  *largest = xsimd::reduce_max(farthest);
  return best;
}

BOTRYS_KERNEL inline void min_plus(const MinPlus& product) {
  constexpr size_t height = 4;
  constexpr size_t width = registers / 8;
  const auto [a, a_stride, b, b_stride, out, out_stride, rows, inner, columns] = product;
  for (size_t left = 0; left < columns; left += width * double_lanes) {
    for (size_t top = 0; top < rows; top += height) {
      Doubles least[height * width];
      const double* factors[height];
      for (Doubles& value : least) value = endless;
      for (size_t r = 0; r < height; ++r) factors[r] = a + lesser(top + r, rows - 1) * a_stride;
      const double* terms = b + left;
      for (size_t k = 0; k < inner; ++k, terms += b_stride) {
        unrolled<height * width>([&](size_t i) {
          least[i] =
              xsimd::min(least[i], load(terms + i % width * double_lanes) + factors[i / width][k]);
        });
      }
      double block[height * width * double_lanes];
      unrolled<height * width>(
          [&](size_t i) { least[i].store_unaligned(block + i * double_lanes); });
      for (size_t r = 0; r < lesser(height, rows - top); ++r) {
        for (size_t j = 0; j < lesser(width * double_lanes, columns - left); ++j) {
          out[(top + r) * out_stride + left + j] = block[r * width * double_lanes + j];
        }
      }
    }
  }
}

inline constexpr MergeKernels merge_kernels{merge_rows,  replay,   fold_rows, fold_mirror,
                                            least_ratio, splinter, min_plus};

}  // namespace
}  // namespace botrys::simd
