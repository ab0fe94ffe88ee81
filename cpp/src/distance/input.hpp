// Reading a Data view.
#pragma once

#include <botrys/distance.hpp>

#include "base/check.hpp"
#include "simd/kernels.hpp"

namespace botrys {

/// Whether the data is distances.
inline bool is_given(const Data& data) { return data.layout >= Data::Layout::matrix; }

/// Whether the data can be Points under the metric.
inline bool has_coordinates(const Data& data, const Metric& metric) {
  return data.layout == Data::Layout::dense && metric.kind <= Metric::Kind::mahalanobis;
}

/// Returns visit(values), with the values as floats or as doubles.
template <class Visit>
decltype(auto) with_values(const Data& data, const Visit& visit) {
  return data.is_float32 ? visit(static_cast<const float*>(data.values))
                         : visit(static_cast<const double*>(data.values));
}

inline const auto& kernels_for(const float* /*values*/) { return simd::kernels().floats; }
inline const auto& kernels_for(const double* /*values*/) { return simd::kernels().doubles; }

/// The least and greatest of some values.
struct Extent {
  double limits[2] = {infinity, -infinity};
  bool finite = true;

  template <class T>
  void add(const T* values, size_t n) {
    finite &= kernels_for(values).extend_range(values, n, limits);
  }
  [[nodiscard]] double low() const { return limits[0]; }
  [[nodiscard]] double high() const { return limits[1]; }
  [[nodiscard]] double magnitude() const { return std::max(-low(), high()); }
  [[nodiscard]] bool usable() const { return finite && magnitude() <= largest_value; }
};

inline void check_row_count(const Data& data) {
  require(data.rows <= std::numeric_limits<Index>::max() - 128U, "there are ", data.rows,
          " rows, and the limit is about 2^31");
}

/// Checks the starts of rows of varying length, and returns where the last one ends.
inline size_t check_starts(const Data& data, const char* name) {
  const std::int64_t* starts = data.row_starts;
  require(starts != nullptr && starts[0] == 0 && std::is_sorted(starts, starts + data.rows + 1),
          "the row starts of ", name, " must ascend from 0");
  return static_cast<size_t>(starts[data.rows]);
}

inline void require_learned(const Metric& metric, bool fits) {
  require(!metric.learned.empty(), "this metric needs `learned`, which learn_metric gives");
  require(fits, "the metric was learned from data with other columns");
}

inline void require_rows(const Data& data) {
  require(data.rows > 0, "X has 0 rows (n_samples=0), and at least 1 is needed");
}

}  // namespace botrys
