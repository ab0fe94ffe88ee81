// The norms, and the kernels that each of them has.
#pragma once

#include "simd/power.hpp"
#include "simd/tiles.hpp"

namespace botrys::simd {
namespace {

// A norm folds gap(coordinate, i) over the coordinates into totals[i].

/// A norm made of a term for each gap and a way to add a gap to a total.
template <class Terms>
struct Plain {  // NOLINT(bugprone-crtp-constructor-accessibility): never constructed
  /// How far rounding can take a box's distance above that of a point in it.
  static constexpr double box_slack = 1;
  static constexpr size_t queries = registers / 8;

  template <size_t n, class Gap>
  static void fold(size_t dims, double /*p*/, const Gap& gap, Doubles (&totals)[n]) {
    unrolled<n>([&](size_t i) { totals[i] = Terms::term(gap(0, i)); });
    for (size_t j = 1; j < dims; ++j) {
      unrolled<n>([&](size_t i) { totals[i] = Terms::add(totals[i], gap(j, i)); });
    }
  }
};

struct Euclidean : Plain<Euclidean> {
  static Doubles term(Doubles gap) { return gap * gap; }
  static Doubles add(Doubles total, Doubles gap) { return total + term(gap); }
};

struct FusedEuclidean : Plain<FusedEuclidean> {
  static Doubles term(Doubles gap) { return gap * gap; }
  static Doubles add(Doubles total, Doubles gap) { return xsimd::fma(gap, gap, total); }
};

struct Manhattan : Plain<Manhattan> {
  static Doubles term(Doubles gap) { return xsimd::abs(gap); }
  static Doubles add(Doubles total, Doubles gap) { return total + term(gap); }
};

struct Chebyshev : Plain<Chebyshev> {
  static Doubles term(Doubles gap) { return xsimd::abs(gap); }
  static Doubles add(Doubles total, Doubles gap) { return xsimd::max(total, term(gap)); }
};

/// Gaps are taken relative to the largest, so that no power overflows or vanishes.
struct Minkowski {
  static constexpr double box_slack = 1 + 1e-11;
  static constexpr size_t queries = 1;

  template <size_t n, class Gap>
  static void fold(size_t dims, double p, const Gap& gap, Doubles (&totals)[n]) {
    Doubles largest[n];
    Doubles scale[n];
    Chebyshev::fold(dims, p, gap, largest);
    unrolled<n>([&](size_t i) {
      scale[i] = 1 / xsimd::max(largest[i], Doubles(DBL_MIN));
      totals[i] = 0;
    });
    for (size_t j = 0; j < dims; ++j) {
      Doubles terms[n];
      unrolled<n>([&](size_t i) {
        const Doubles size = xsimd::abs(gap(j, i));
        terms[i] = xsimd::select(size == largest[i], Doubles(1), size * scale[i]);
      });
      power(terms, p);
      unrolled<n>([&](size_t i) { totals[i] += terms[i]; });
    }
    power(totals, 1 / p);
    unrolled<n>([&](size_t i) {
      totals[i] = xsimd::select(largest[i] > 0, totals[i] * largest[i], Doubles(0));
    });
  }
};

/// sweep_tile under a norm.
template <class Norm, bool split = false, class Sink, class Begin = Nothing, class End = Nothing>
void for_each_block(const Tile& tile, const Sink& sink, size_t offset = 0, const Begin& begin = {},
                    const End& end = {}) {
  const auto fold = [&, dims = tile.dims](const auto& row, const auto& query, auto& totals) {
    const auto gap = [&](size_t j, size_t i) {
      const Doubles whole = row(j, i) - query(j, i)[0];
      return split ? whole - query(j, i)[offset] : whole;
    };
    Norm::fold(dims, tile.p, gap, totals);
  };
  sweep_tile<Norm::queries>(tile, fold, sink, begin, end);
}

template <class Norm>
BOTRYS_KERNEL void tile(const Tile& tile, double* out, size_t stride) {
  for_each_block<Norm>(tile, storing(out, stride));
}

template <class Norm>
BOTRYS_KERNEL void split_tile(const Tile& tile, size_t offset, double* out, size_t stride) {
  for_each_block<Norm, true>(tile, storing(out, stride), offset);
}

template <class Norm>
BOTRYS_KERNEL void within(const Tile& tile, const double* radii, double* out, uint64_t* masks) {
  for_each_block<Norm>(tile, [=](size_t query, size_t row, const Doubles* values, auto width) {
    const Doubles radius(radii[query]);
    storing(out, 64)(query, row, values, width);
    const uint64_t mask = joined_masks<width * double_lanes, double_lanes>(
        [&](size_t lane) { return values[lane / double_lanes] <= radius; });
    masks[query] = row == 0 ? mask : masks[query] | (mask << row);
  });
}

template <class Norm, bool with_distances>
void find_nearest(const Tile& tile, int32_t* which, double* least, double* second) {
  Doubles numbers[4];
  Doubles leasts[4];
  Doubles seconds[4];
  const auto begin = [&](size_t /*row*/, auto width) {
    unrolled<width>([&](size_t v) {
      numbers[v] = 0;
      leasts[v] = seconds[v] = endless;
    });
  };
  const auto meet = [&](size_t query, size_t /*row*/, const Doubles* values, auto width) {
    const Doubles number(static_cast<int32_t>(query));
    unrolled<width>([&](size_t v) {
      numbers[v] = xsimd::select(values[v] < leasts[v], number, numbers[v]);
      if (with_distances) seconds[v] = xsimd::min(seconds[v], xsimd::max(leasts[v], values[v]));
      leasts[v] = xsimd::min(leasts[v], values[v]);
    });
  };
  const auto end = [&](size_t first, auto width) {
    unrolled<width>([&](size_t v) {
      const size_t row = first + v * double_lanes;
      double lanes[double_lanes];
      numbers[v].store_unaligned(lanes);
      for (size_t i = 0; i < double_lanes; ++i) which[row + i] = static_cast<int32_t>(lanes[i]);
      if constexpr (with_distances) {
        leasts[v].store_unaligned(least + row);
        seconds[v].store_unaligned(second + row);
      }
    });
  };
  for_each_block<Norm>(tile, meet, 0, begin, end);
}

template <class Norm>
BOTRYS_KERNEL void nearest(const Tile& tile, int32_t* which) {
  find_nearest<Norm, false>(tile, which, nullptr, nullptr);
}

template <class Norm>
BOTRYS_KERNEL void nearest_two(const Tile& tile, int32_t* which, double* least, double* second) {
  find_nearest<Norm, true>(tile, which, least, second);
}

BOTRYS_KERNEL inline void try_seeds(const Tile& tile, double* nearest, const double* weights,
                                    double* sums) {
  for_each_block<Euclidean>(tile, [=](size_t query, size_t first, const Doubles* values,
                                      auto width) {
    double* lanes = sums + query * strip_rows;
    Doubles totals[strip_vectors];
    unrolled<strip_vectors>([&](size_t v) { totals[v] = load(lanes + v * double_lanes); });
    unrolled<width>([&](size_t v) {
      const size_t row = first + v * double_lanes;
      const Doubles left = xsimd::min(load(nearest + row), values[v]);
      if (query == 0) left.store_unaligned(nearest + row);
      totals[v % strip_vectors] += weights != nullptr ? left * load(weights + row) : left;
    });
    unrolled<strip_vectors>([&](size_t v) { totals[v].store_unaligned(lanes + v * double_lanes); });
  });
}

template <class Norm>
BOTRYS_KERNEL void paired(const double* a, const double* b, size_t n_strips, size_t dims, double p,
                          double* out) {
  for (size_t strip = 0; strip < n_strips; ++strip) {
    const auto gap = [&](size_t j, size_t v) {
      const size_t at = (strip * dims + j) * strip_rows + v * double_lanes;
      return load(a + at) - load(b + at);
    };
    Doubles totals[strip_vectors];
    Norm::fold(dims, p, gap, totals);
    storing(out, strip_rows)(strip, 0, totals, Constant<strip_vectors>{});
  }
}

/// Rounding is monotonic, so the distance to the box's nearest point bounds those to all others.
template <class Norm>
BOTRYS_KERNEL uint64_t near_box(const double* strips, size_t dims, double p, const double* box,
                                const double* radii, uint64_t lanes) {
  const auto test = [&](auto width, size_t first) {
    const double* start = strips + vector_offset(first / double_lanes, dims);
    const auto gap = [&](size_t j, size_t v) {
      const Doubles x = load(start + vector_offset(v, dims) + j * strip_rows);
      return x - xsimd::min(xsimd::max(x, Doubles(box[j])), Doubles(box[dims + j]));
    };
    Doubles totals[width];
    Norm::fold(dims, p, gap, totals);
    const uint64_t mask = joined_masks<width * double_lanes, double_lanes>([&](size_t lane) {
      const Doubles radius = load(radii + first + lane);
      return totals[lane / double_lanes] <=
             (Norm::box_slack > 1 ? radius * Norm::box_slack : radius);
    });
    return mask << first;
  };
  constexpr size_t rows = 4 * double_lanes;
  uint64_t near = 0;
  for (size_t first = 0; first < 64; first += rows) {
    const uint64_t some = (lanes >> first) % (uint64_t{1} << rows);
    if (some == 0) continue;
    // A lone query is common enough to have a short way.
    if ((some & (some - 1)) == 0) {
      size_t lane = 0;
      unrolled<3>(
          [&](size_t v) { lane += some >> ((v + 1) * double_lanes) != 0 ? double_lanes : 0; });
      near |= test(Constant<1>{}, first + lane);
    } else {
      near |= test(Constant<4>{}, first);
    }
  }
  return near & lanes;
}

template <class Norm, class Fast = Norm>
constexpr NormKernels norm_kernels{tile<Norm>,   tile<Fast>,    split_tile<Fast>,
                                   within<Norm>, nearest<Norm>, nearest_two<Norm>,
                                   paired<Norm>, near_box<Norm>};

}  // namespace
}  // namespace botrys::simd
