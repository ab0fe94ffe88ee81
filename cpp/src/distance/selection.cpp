#include "distance/selection.hpp"

#include <utility>

#include "simd/kernels.hpp"

namespace botrys {

// A sample brackets the rank, which leaves few values to look at again (Floyd and Rivest, 1975).
std::pair<double, double> select_run(double* values, size_t n, size_t rank, size_t last_rank,
                                     Buffer<Index>& scratch) {
  const size_t more = last_rank - rank;
  constexpr size_t largest_sample = 256;
  while (n > 128) {
    const size_t count = std::min(largest_sample, n / 8);
    double sample[largest_sample];
    for (size_t i = 0; i < count; ++i) sample[i] = values[i * (n / count)];
    const size_t middle = rank * count / n;
    const auto margin = static_cast<size_t>(1.2 * std::sqrt(static_cast<double>(count)));
    const auto ranked = [&](size_t place) {
      std::nth_element(sample, sample + place, sample + count);
      return sample[place];
    };
    const double low = middle >= margin ? ranked(middle - margin) : -infinity;
    const double high = middle + margin < count ? ranked(middle + margin) : infinity;
    std::fill_n(values + n, selection_slack, std::numeric_limits<double>::quiet_NaN());
    Index* list = room(scratch, n + 2 * simd::list_slack);
    size_t below = 0;
    const size_t between = simd::kernels().list_between(values, n, low, high, list, &below);
    if (rank < below || rank + more >= below + between) break;
    if (low == high) return {low, low};
    for (size_t i = 0; i < between; ++i) values[i] = values[list[i]];
    rank -= below;
    if (2 * between > std::exchange(n, between)) break;
  }
  std::nth_element(values, values + rank, values + n);
  return {values[rank], more > 0 ? *std::min_element(values + rank + 1, values + n) : values[rank]};
}

}  // namespace botrys
