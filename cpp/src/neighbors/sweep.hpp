// Comparing every row with every centre.
#pragma once

#include "distance/screen.hpp"

namespace botrys {

/// Finds the first nearest centre of each row, under any metric.
class CenterSweep {
 public:
  struct Scratch {
    Buffer<double> strips;
    Buffer<Index> doubtful;
    Buffer<Label> labels;
  };

  /// Copies the centres. With a screen, also codes them.
  void load(const Points& centers, const Screen* screen);

  /// `labels` has room for whole strips.
  void assign_packed(const Points& points, const double* strips, size_t count, Label* labels) const;
  /// Decides on the rows' code strips, and exactly where those leave doubt. `labels` has room for
  /// whole code strips.
  void assign_coded(const Points& points, const Range& rows, const Word* codes, Label* labels,
                    Scratch& scratch) const;

 private:
  Buffer<double> strips_;
  Buffer<const double*> queries_;
  Buffer<Word> code_strips_;
  Buffer<Word> codes_;
  Buffer<const Word*> code_queries_;
  /// Each centre's number, or `none` if its code gives no upper bound.
  Buffer<Label> tags_;
  size_t words_ = 0;
  float error_ = 0;
  Word surface_word_ = 0;
};

}  // namespace botrys
