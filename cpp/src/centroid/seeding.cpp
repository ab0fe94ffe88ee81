#include "centroid/seeding.hpp"

#include "centroid/trials.hpp"
#include "iteration/trials.hpp"

namespace botrys {

// Coding the rows, and handing each to its new seed, cost as much as a few plain passes.
bool seeding_needs_codes(size_t k, size_t dims) { return k > 3 && (k - 3) * (dims - 1) > 64; }

std::vector<Index> greedy_seeds(const CodedPoints& data, size_t k, size_t trials, Random& random,
                                Runner& runner) {
  runner.stage("seeding");
  const size_t n = data.points.size();
  const Index first = random.distinct_rows(1, n, data.weights)[0];
  const auto extend = [&](auto&& judge) {
    return extend_seeds(first, judge, k, trials, n, data.weights, random, runner);
  };
  if (seeding_needs_codes(k, data.points.dims())) return extend(CodedTrials(data, first, runner));
  return extend(PlainTrials(data.points, data.weights, first, runner));
}

std::vector<Index> greedy_seeds(const Data& points, Weights weights, size_t k, size_t trials,
                                Random& random, Runner& runner) {
  const Distances distances(points, {.kind = Metric::Kind::sqeuclidean}, runner);
  require(distances.matrix() == nullptr, "X must be points, not distances");
  if (distances.points() == nullptr)
    return MeasuredTrials(distances, weights, false, runner).greedy_seeds(k, trials, random);
  return greedy_seeds(CodedPoints(*distances.points(), weights,
                                  {.strips = seeding_needs_codes(k, points.columns)}, runner),
                      k, trials, random, runner);
}

}  // namespace botrys
