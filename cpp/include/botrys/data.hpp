// Non-owning views of the input. The library never writes through them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace botrys {

/// A row number. Inputs have fewer than 2^31 rows.
using Index = std::int32_t;

/// A cluster number, from 0, or `noise`.
using Label = std::int32_t;
inline constexpr Label noise = -1;

/// One non-negative weight a row, or empty for all ones. 2 is the row twice; 0 is the row absent.
using Weights = std::span<const double>;

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

/// Rows of some kind, or the distances between them. Make one with the functions below.
struct Data {
  enum class Layout : std::uint8_t {
    dense,
    flags,
    sparse,
    series,
    strings,
    objects,
    matrix,
    condensed,
    sparse_matrix,
  };

  Layout layout = Layout::dense;
  bool is_float32 = false;
  const void* values = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  const std::int64_t* row_starts = nullptr;
  const Index* column_indices = nullptr;

  bool operator==(const Data&) const = default;
};

/// `n` points of `d` coordinates, row after row.
template <Real T>
Data dense(const T* values, std::size_t n, std::size_t d) {
  return {Data::Layout::dense, std::same_as<T, float>, values, n, d};
}

/// `n` rows of `d` booleans, for the Hamming, Jaccard, Dice and Bray-Curtis metrics.
inline Data flags(const bool* values, std::size_t n, std::size_t d) {
  return {Data::Layout::flags, false, values, n, d};
}

/// `n` points of `d` coordinates in compressed sparse rows, whose columns ascend.
template <Real T>
Data sparse(const T* values, const Index* column_indices, const std::int64_t* row_starts,
            std::size_t n, std::size_t d) {
  return {Data::Layout::sparse, std::same_as<T, float>, values, n, d, row_starts, column_indices};
}

/// `n` time series, for dtw. Series i has the steps from starts[i] to starts[i + 1], and a step is
/// `channels` values. Dense rows do too, as series of one channel.
template <Real T>
Data series(const T* values, const std::int64_t* starts, std::size_t n, std::size_t channels = 1) {
  return {Data::Layout::series, std::same_as<T, float>, values, n, channels, starts};
}

/// `n` strings, for levenshtein. String i runs from starts[i] to starts[i + 1].
inline Data strings(const char32_t* characters, const std::int64_t* starts, std::size_t n) {
  return {Data::Layout::strings, false, characters, n, 1, starts};
}

/// `n` objects of any type, for a custom_metric of that type.
template <class T>
Data objects(const T* values, std::size_t n) {
  return {Data::Layout::objects, false, static_cast<const void*>(values), n, sizeof(T)};
}

/// Distances from `n` new rows to `m` training rows, for prediction.
template <Real T>
Data distance_matrix(const T* values, std::size_t n, std::size_t m) {
  return {Data::Layout::matrix, std::same_as<T, float>, values, n, m};
}

/// A symmetric n x n matrix of distances with a zero diagonal. Options' metrics are then unused.
template <Real T>
Data distance_matrix(const T* values, std::size_t n) {
  return distance_matrix(values, n, n);
}

/// The n (n - 1) / 2 distances above the diagonal, row after row.
template <Real T>
Data condensed(const T* values, std::size_t n) {
  return {Data::Layout::condensed, std::same_as<T, float>, values, n, n};
}

/// An n x m matrix of distances in compressed sparse rows, for the density methods. An absent pair
/// is infinitely far. In training data a pair stored in one direction counts in both.
template <Real T>
Data sparse_distances(const T* values, const Index* column_indices, const std::int64_t* row_starts,
                      std::size_t n, std::size_t m) {
  Data data = sparse(values, column_indices, row_starts, n, m);
  data.layout = Data::Layout::sparse_matrix;
  return data;
}

}  // namespace botrys
