// Time series, and warping one against a few others.
#pragma once

#include "distance/input.hpp"
#include "distance/points.hpp"

namespace botrys {

/// Borrows series, or dense rows as series of one channel.
class SeriesSet {
 public:
  static SeriesSet checked(const Data& data, const char* name, Runner& runner);

  [[nodiscard]] size_t size() const { return data_.rows; }
  [[nodiscard]] size_t channels() const { return is_dense() ? 1 : data_.columns; }
  [[nodiscard]] size_t length(size_t row) const { return start(row + 1) - start(row); }
  [[nodiscard]] size_t mean_length() const { return start(size()) / std::max<size_t>(size(), 1); }
  /// A series as doubles, in place if it is held so.
  simd::Series read(size_t row, Buffer<double>& scratch) const;

 private:
  explicit SeriesSet(const Data& data) : data_(data) {}

  [[nodiscard]] bool is_dense() const { return data_.layout == Data::Layout::dense; }
  [[nodiscard]] size_t start(size_t row) const {
    return is_dense() ? row * data_.columns : static_cast<size_t>(data_.row_starts[row]);
  }

  Data data_;
};

/// One thread's strip of series.
class Warper {
 public:
  /// The window is Metric's.
  explicit Warper(int window) : window_(window) {}

  /// From 1 to strip_rows of them.
  void load(const SeriesSet& series, Rows rows);
  /// A lane's first value. The others follow strip_rows apart.
  [[nodiscard]] const double* values(size_t lane) const { return &strip_[lane]; }

  /// Each lane's squared distance from the query, valid until the next call.
  const double* measure(const simd::Series& query);
  /// The same, and the best paths.
  const double* align(const simd::Series& query);
  /// For each step of that query, the first and the last of a lane's steps on its path.
  [[nodiscard]] const Index* spans(size_t lane) const {
    return &spans_[2 * lane * job_.query.length];
  }

 private:
  void begin(const simd::Series& query);

  int window_;
  simd::Warping job_{};
  double squares_[strip_rows] = {};
  Buffer<double> strip_;
  Buffer<double> scratch_;
  Buffer<unsigned char> trace_;
  Buffer<Index> spans_;
};

}  // namespace botrys
