// Tracking the nearest of some centres as they move.
#pragma once

#include "distance/screen.hpp"

namespace botrys {

/// Euclidean assignment with the group bounds of Ding et al. (2015). Centres are held in slots, and
/// a run of slots is a group. A row's groups are tried on codes, and tried again exactly where the
/// codes leave its nearest centre in doubt.
class CenterSearch {
 public:
  struct Scratch {
    Buffer<Index> open;
    Buffer<Index> previous;
    Buffer<Index> doubtful;
    Buffer<Index> listed;
    Buffer<size_t> starts;
    /// Of each open row's best centre so far: what it is ranked by, and a lower bound.
    Buffer<double> key;
    Buffer<float> floor;
    Buffer<Word> scores;
    Buffer<double> strips;
  };

  /// Rows, their codes row after row, and their bounds, whose `centers` are slots.
  struct Batch {
    const Points& points;
    size_t first;
    const Word* codes;
    simd::Bounds bounds;
  };

  /// Near centres are grouped.
  CenterSearch(const Screen& screen, const Points& centers, Runner& runner);

  [[nodiscard]] size_t n_groups() const { return group_drift_.size(); }
  [[nodiscard]] Label center_in(Index slot) const { return order_[slot]; }

  /// Returns the sum of the centres' squared moves.
  double move_to(const Points& centers, Runner& runner);

  /// Assigns rows that have no bounds yet.
  void assign(const Batch& batch, Scratch& scratch) const;
  /// Assigns rows again after one move. Returns those, numbered within the batch, that may have
  /// changed slot; scratch.previous has their old slots.
  View<Index> reassign(const Batch& batch, Scratch& scratch) const;

 private:
  /// What a group offers a row.
  struct Offer {
    Index slot;
    double key;
    float low;
    float high;
    float second_low;
  };

  void settle(const Batch& batch, View<Index> open, Scratch& scratch) const;
  template <bool exact>
  void try_groups(const Batch& batch, View<Index> open, Scratch& scratch) const;
  template <bool exact, class Take>
  void try_group(const Batch& batch, size_t group, View<Index> rows, Scratch& scratch,
                 const Take& take) const;

  Screen screen_;
  /// A group has 2^shift slots.
  unsigned shift_;
  Buffer<Index> order_;
  Buffer<double> strips_;
  Buffer<const double*> queries_;
  Buffer<Word> codes_;
  /// Infinite for a centre whose code gives no upper bound, and otherwise 0.
  Buffer<float> slack_;
  Buffer<float> drift_;
  std::vector<float> group_drift_;
  std::vector<float> no_drift_;
};

}  // namespace botrys
