// Points with their codes, which seeding and Lloyd's algorithm share.
#pragma once

#include "distance/screen.hpp"

namespace botrys {

/// Borrows the points and weights.
class CodedPoints {
 public:
  /// What to work out, in one pass over the points.
  struct Wanted {
    bool strips = false;
    bool rows = false;
    bool variance = false;
  };

  CodedPoints(const Points& source, Weights row_weights, Wanted wanted, Runner& runner);

  /// Only if something was wanted.
  [[nodiscard]] Screen screen() const { return Screen(frame_); }
  /// The codes from a row on: as strips, of which it must begin one, or row after row.
  [[nodiscard]] const Word* strips(size_t row) const { return &strips_[row * words_]; }
  [[nodiscard]] const Word* rows(size_t row) const { return &rows_[row * words_]; }
  /// The mean of the columns' weighted variances.
  [[nodiscard]] double variance() const { return variance_; }

  const Points& points;
  const Weights weights;

 private:
  Buffer<double> frame_;
  size_t words_ = 0;
  Buffer<Word> strips_;
  Buffer<Word> rows_;
  double variance_ = 0;
};

}  // namespace botrys
