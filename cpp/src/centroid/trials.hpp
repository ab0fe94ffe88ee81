// Two ways to try the candidates of k-means++. Both keep each row's squared distance from its seed.
#pragma once

#include "base/random.hpp"
#include "centroid/coded.hpp"

namespace botrys {

/// Measures every row against every candidate, in one pass over the points for each seed.
class PlainTrials {
 public:
  PlainTrials(const Points& points, Weights weights, Index first_seed, Runner& runner);

  /// The row at `fraction` of the total weighted squared distance, or `none` if that is 0.
  Index draw(double fraction);
  /// Makes a seed of the first candidate that leaves the least total, and returns it.
  Index take_best(View<Index> candidates);

 private:
  /// Brings the block up to date with the newest seed, and tries the first `n_candidates`.
  void try_block(size_t block, size_t n_candidates, size_t worker);

  const Points& points_;
  Runner& runner_;
  Buffer<double> weights_;
  /// A block learns of a seed in the next pass, or when a draw falls in it.
  Buffer<double> nearest_;
  std::vector<Index> newest_seeds_;
  BlockLottery lottery_;

  /// The newest seed and then the candidates.
  std::vector<Index> rows_;
  Buffer<double> strips_;
  Buffer<const double*> queries_;
  /// For each block, the total that each of those would leave.
  Buffer<double> totals_;
  struct Scratch {
    Buffer<double> strips;
    Buffer<double> sums;
  };
  PerWorker<Scratch> scratch_;
};

/// Codes bound what each candidate could gain, so that seldom more than one is measured exactly,
/// and only against the rows that it might take.
class CodedTrials {
 public:
  /// Needs the codes as strips.
  CodedTrials(const CodedPoints& data, Index first_seed, Runner& runner);

  [[nodiscard]] Index draw(double fraction) const { return lottery_.draw(fraction); }
  Index take_best(View<Index> candidates);

 private:
  /// The rows that a candidate would take, and their distances from it. A block's lie at its start.
  struct Takings {
    double gain = 0;
    Buffer<Index> rows;
    Buffer<double> distances;
    std::vector<size_t> counts;

    explicit Takings(size_t n);
  };

  /// Marks the rows that each candidate might take, and returns upper bounds on their gains.
  std::vector<double> screen(Rows candidates);
  void measure(Index candidate, size_t place, Takings& takings);
  void take(const Takings& takings);
  void set_nearest(size_t row, double distance);

  const CodedPoints& data_;
  Screen screen_;
  Runner& runner_;
  size_t n_;
  size_t n_seeds_ = 1;
  /// Weights are screened as shares of this.
  double heaviest_ = 1;
  Buffer<float> shares_;
  Buffer<double> nearest_;
  /// Half the squared distance between codes within which a candidate may be nearer to the row.
  Buffer<float> limits_;
  BlockLottery lottery_;

  /// For each block and then each candidate: the suspects of each strip, and the bound.
  Buffer<std::uint16_t> suspects_;
  Buffer<double> bounds_;
  Takings best_;
  Takings trial_;
  Buffer<Word> codes_;
  Buffer<double> query_;
};

}  // namespace botrys
