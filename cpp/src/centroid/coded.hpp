// Points with their codes, which seeding and Lloyd's algorithm share.
#pragma once

#include "distance/screen.hpp"

namespace botrys {

/// Borrows the points and weights.
class CodedPoints {
 public:
  CodedPoints(const Points& source, Weights row_weights, bool with_variance, Runner& runner);
  CodedPoints(const CodedPoints&) = delete;
  CodedPoints& operator=(const CodedPoints&) = delete;
  ~CodedPoints() = default;

  [[nodiscard]] const Screen& screen() const { return screen_; }
  [[nodiscard]] const Word* code(size_t row) const { return &codes_[row * screen_.words()]; }
  /// The mean of the columns' weighted variances, if it was asked for.
  [[nodiscard]] double variance() const { return variance_; }

  const Points& points;
  const Weights weights;

 private:
  Buffer<double> frame_;
  Screen screen_;
  Buffer<Word> codes_;
  double variance_ = 0;
};

}  // namespace botrys
