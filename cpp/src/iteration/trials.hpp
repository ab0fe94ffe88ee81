// Greedy k-means++ under any distance.
#pragma once

#include "base/random.hpp"
#include "distance/distances.hpp"

namespace botrys {

/// Extends one seed to `k` different rows, each the best of `trials` draws, or with 0 of
/// 2 + floor(ln k). The judge has MeasuredTrials' `draw` and `take_best`.
template <class Judge>
std::vector<Index> extend_seeds(Index first, Judge&& judge, size_t k, size_t trials, size_t n,
                                Weights weights, Random& random, Runner& runner) {
  if (trials == 0) trials = 2 + static_cast<size_t>(std::log(static_cast<double>(k)));
  std::vector<Index> seeds{first};
  for (std::vector<Index> candidates(trials); seeds.size() < k;) {
    runner.advance(static_cast<double>(seeds.size()) / k);
    for (Index& candidate : candidates) candidate = judge.draw(random.uniform());
    if (candidates[0] == none) break;
    seeds.push_back(judge.take_best(candidates));
  }
  fill_with_first_rows(seeds, k, n, weights);
  return seeds;
}

/// Keeps each row's cost: its distance from the nearest seed, or with `squares` the square.
class MeasuredTrials {
 public:
  MeasuredTrials(const Distances& distances, Weights weights, bool squares, Runner& runner);

  /// Forgets all seeds but this one.
  void restart(Index seed);
  /// `k` rows, as extend_seeds gives them, from a first that is drawn by weight.
  std::vector<Index> greedy_seeds(size_t k, size_t trials, Random& random);

  [[nodiscard]] View<double> costs() const { return costs_; }
  /// The row at `fraction` of the total weighted cost, or `none` if that is 0.
  [[nodiscard]] Index draw(double fraction) const { return lottery_.draw(fraction); }
  /// Makes a seed of the first candidate that leaves the least total, and returns it.
  Index take_best(View<Index> candidates);

 private:
  const Distances& distances_;
  Weights weights_;
  bool squares_;
  Runner& runner_;
  Block all_;
  Block candidates_;
  Buffer<double> costs_;
  /// The costs that each candidate would leave.
  Buffer<double> tried_;
  BlockLottery lottery_;
};

}  // namespace botrys
