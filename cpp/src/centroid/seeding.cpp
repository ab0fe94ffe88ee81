#include "centroid/seeding.hpp"

#include "centroid/trials.hpp"

namespace botrys {

// Coding the rows, and handing each to its new seed, cost as much as a few plain passes.
bool seeding_needs_codes(size_t k, size_t dims) { return k > 3 && (k - 3) * (dims - 1) > 64; }

std::vector<Index> greedy_seeds(const CodedPoints& data, size_t k, size_t trials, Random& random,
                                Runner& runner) {
  runner.stage("seeding");
  if (trials == 0) trials = 2 + static_cast<size_t>(std::log(static_cast<double>(k)));
  const size_t n = data.points.size();
  std::vector<Index> seeds = random.distinct_rows(1, n, data.weights);
  const auto extend = [&](auto&& judge) {
    for (std::vector<Index> candidates(trials); seeds.size() < k;) {
      runner.advance(static_cast<double>(seeds.size()) / k);
      for (Index& candidate : candidates) candidate = judge.draw(random.uniform());
      if (candidates[0] == none) return;
      seeds.push_back(judge.take_best(candidates));
    }
  };
  if (seeding_needs_codes(k, data.points.dims())) {
    extend(CodedTrials(data, seeds[0], runner));
  } else {
    extend(PlainTrials(data.points, data.weights, seeds[0], runner));
  }
  fill_with_first_rows(seeds, k, n, data.weights);
  return seeds;
}

}  // namespace botrys
