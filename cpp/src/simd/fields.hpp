// Distances between rows of numbers, categories or bits that are not norms.
#pragma once

#include "simd/tiles.hpp"

namespace botrys::simd {
namespace {

/// Two sums for each vector of pairs in a block of a tile.
template <size_t n, class Row, class Query>
struct Pairs {
  const Row& row;
  const Query& query;
  Doubles firsts[n] = {};
  Doubles seconds[n] = {};

  /// Calls step(the rows' coordinate j, the query's, first sum, second sum) for each vector.
  template <class Step>
  void add(size_t j, const Step& step) {
    unrolled<n>([&](size_t i) { step(row(j, i), Doubles(*query(j, i)), firsts[i], seconds[i]); });
  }
};

/// Stores finish(first sum, second sum) after sum(Pairs).
template <class Sum, class Finish>
void store_pairs(const Tile& tile, double* out, size_t stride, const Sum& sum,
                 const Finish& finish) {
  const auto fold = [&]<class Row, class Query, size_t n>(const Row& row, const Query& query,
                                                          Doubles(&totals)[n]) {
    Pairs<n, Row, Query> pairs{row, query};
    sum(pairs);
    unrolled<n>([&](size_t i) { totals[i] = finish(pairs.firsts[i], pairs.seconds[i]); });
  };
  sweep_tile<registers / 16>(tile, fold, storing(out, stride));
}

/// A sum that takes one step for each coordinate.
template <class Step>
auto over_coordinates(size_t dims, const Step& step) {
  return [=](auto& pairs) {
    for (size_t j = 0; j < dims; ++j) pairs.add(j, step);
  };
}

/// 0 for 0 / 0.
inline Doubles ratio(Doubles top, Doubles bottom) {
  return top / xsimd::select(top == 0, Doubles(1), bottom);
}

BOTRYS_KERNEL inline void canberra(const Tile& tile, double* out, size_t stride) {
  const auto step = [](Doubles a, Doubles b, Doubles& sum, Doubles& /*unused*/) {
    sum += ratio(xsimd::abs(a - b), xsimd::abs(a) + xsimd::abs(b));
  };
  store_pairs(tile, out, stride, over_coordinates(tile.dims, step),
              [](Doubles sum, Doubles /*unused*/) { return sum; });
}

BOTRYS_KERNEL inline void bray_curtis(const Tile& tile, double* out, size_t stride) {
  const auto step = [](Doubles a, Doubles b, Doubles& gaps, Doubles& sums) {
    gaps += xsimd::abs(a - b);
    sums += xsimd::abs(a + b);
  };
  store_pairs(tile, out, stride, over_coordinates(tile.dims, step), ratio);
}

BOTRYS_KERNEL inline void hamming(const Tile& tile, double* out, size_t stride) {
  const auto step = [](Doubles a, Doubles b, Doubles& count, Doubles& /*unused*/) {
    count = xsimd::select(a != b, count + 1, count);
  };
  store_pairs(tile, out, stride, over_coordinates(tile.dims, step),
              [columns = static_cast<double>(tile.dims)](Doubles count, Doubles /*unused*/) {
                return count / columns;
              });
}

/// With totals A and B, the statistic is the sum of (a B - b A)^2 / (a + b), over A B. The products
/// make it exactly 0 for proportional counts.
BOTRYS_KERNEL inline void chi_square(const Tile& tile, bool phi, double* out, size_t stride) {
  const auto fold = [&, dims = tile.dims]<size_t n>(const auto& row, const auto& query,
                                                    Doubles(&totals)[n]) {
    for (size_t i = 0; i < n; ++i) {
      Doubles a_total(0);
      Doubles b_total(0);
      for (size_t j = 0; j < dims; ++j) {
        a_total += row(j, i);
        b_total += *query(j, i);
      }
      const Doubles total = a_total + b_total;
      const Doubles scale = 1 / xsimd::max(total, Doubles(DBL_MIN));
      Doubles sum(0);
      for (size_t j = 0; j < dims; ++j) {
        const Doubles a = row(j, i);
        const Doubles b(*query(j, i));
        const Doubles gap = (a * b_total - b * a_total) * scale;
        sum += gap * ratio(gap, a + b);
      }
      const Doubles phi2 = xsimd::select(xsimd::min(a_total, b_total) > 0,
                                         sum / a_total + sum / b_total, ratio(total, total));
      totals[i] = xsimd::sqrt(phi ? phi2 : phi2 * total);
    }
  };
  sweep_tile<1>(tile, fold, storing(out, stride));
}

BOTRYS_KERNEL inline void fields(const Tile& tile, const Field* fields, bool averaged, double* out,
                                 size_t stride) {
  const auto sum = [fields, dims = tile.dims](auto& pairs) {
    for (size_t j = 0; j < dims; ++j) {
      const Doubles weight(fields[j].weight);
      const Doubles scale(fields[j].scale);
      const auto add = [&](const auto& term_of, const auto& weight_of) {
        pairs.add(j, [&](Doubles a, Doubles b, Doubles& terms, Doubles& weights) {
          const Doubles gap = a - b;
          const auto known = gap == gap;  // NOLINT(misc-redundant-expression): not NaN
          terms = xsimd::select(known, terms + term_of(gap), terms);
          weights = xsimd::select(known, weights + weight_of(a, b), weights);
        });
      };
      const auto whole = [&](Doubles /*a*/, Doubles /*b*/) { return weight; };
      const auto scaled = [&](Doubles gap) { return xsimd::abs(gap) * scale; };
      const auto mismatch = [&](Doubles gap) {
        return xsimd::select(gap == 0, Doubles(0), weight);
      };
      switch (fields[j].term) {
        case Field::Term::gap:
          add(scaled, whole);
          break;
        case Field::Term::level_gap:
          add(
              [&](Doubles gap) {
                return xsimd::select(xsimd::abs(gap) == endless, weight, scaled(gap));
              },
              whole);
          break;
        case Field::Term::square:
          add([&](Doubles gap) { return gap * gap * weight; }, whole);
          break;
        case Field::Term::mismatch:
          add(mismatch, whole);
          break;
        case Field::Term::presence:
          // A trace of weight, which any other swallows, puts rows that share only zeros at 0.
          add(mismatch, [&](Doubles a, Doubles b) {
            return xsimd::select(a + b > 0, weight, xsimd::min(weight, Doubles(DBL_MIN)));
          });
          break;
      }
    }
  };
  store_pairs(tile, out, stride, sum,
              [=](Doubles terms, Doubles weights) { return averaged ? terms / weights : terms; });
}

/// The sum of each lane's bytes.
inline Doubles add_bytes(Longs counts) {
  constexpr uint64_t even_bytes = 0x00FF'00FF'00FF'00FF;
  counts = (counts & even_bytes) + ((counts >> 8) & even_bytes);
  counts += counts >> 32;
  counts = (counts + (counts >> 16)) & 0xFFFF;
  return xsimd::bitwise_cast<double>(counts | 0x4330'0000'0000'0000) - 0x1p52;
}

BOTRYS_KERNEL inline void bits(const Tile& tile, const BitRatio& given, double* out,
                               size_t stride) {
  const BitRatio rule = given;
  const auto sum = [words = tile.dims - 1](auto& pairs) {
    // So many words' counts fit in a byte.
    constexpr size_t run = 31;
    for (size_t first = 0; first < words; first += run) {
      for (size_t j = first; j < lesser(words, first + run); ++j) {
        pairs.add(j, [](Doubles a, Doubles b, Doubles& /*both*/, Doubles& counts) {
          counts = xsimd::bitwise_cast<double>(xsimd::bitwise_cast<uint64_t>(counts) +
                                               byte_counts(xsimd::bitwise_cast<uint64_t>(a & b)));
        });
      }
      pairs.add(0, [](Doubles /*a*/, Doubles /*b*/, Doubles& both, Doubles& counts) {
        both += add_bytes(xsimd::bitwise_cast<uint64_t>(counts));
        counts = 0;
      });
    }
    pairs.add(words, [](Doubles a, Doubles b, Doubles& /*both*/, Doubles& each) { each = a + b; });
  };
  store_pairs(tile, out, stride, sum, [=](Doubles both, Doubles each) {
    return ratio(each - 2 * both, rule.columns + rule.each * each + rule.both * both);
  });
}

}  // namespace
}  // namespace botrys::simd
