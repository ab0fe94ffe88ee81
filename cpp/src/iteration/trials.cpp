#include "iteration/trials.hpp"

namespace botrys {

MeasuredTrials::MeasuredTrials(const Distances& distances, Weights weights, bool squares,
                               Runner& runner)
    : distances_(distances),
      weights_(weights),
      squares_(squares),
      runner_(runner),
      costs_(distances.size()),
      lottery_(costs_, weights) {
  distances.load(Rows(Range{0, distances.size()}), all_, runner);
}

void MeasuredTrials::restart(Index seed) {
  runner_.stage("seeding");
  std::ranges::fill(costs_, infinity);
  take_best({&seed, 1});
}

std::vector<Index> MeasuredTrials::greedy_seeds(size_t k, size_t trials, Random& random) {
  const Index first = random.distinct_rows(1, costs_.size(), weights_)[0];
  restart(first);
  return extend_seeds(first, *this, k, trials, costs_.size(), weights_, random, runner_);
}

Index MeasuredTrials::take_best(View<Index> candidates) {
  const size_t n = costs_.size();
  const size_t stride = round_up(n, strip_rows);
  distances_.load(Rows(candidates), candidates_);
  room(tried_, candidates.size() * stride);
  const size_t cost = distances_.cost();
  const auto parts = runner_.map(
      n, grain_for(candidates.size() * (4 + cost), distances_.tile_width(cost < 1000 ? 64 : 32)),
      [&](const Range& rows) {
        distances_.tile(candidates_, candidates_.all(), all_, rows, &tried_[rows.begin], stride);
        std::vector<double> totals;
        for (size_t i = 0; i < candidates.size(); ++i) {
          double* values = &tried_[i * stride];
          distances_.finish(values + rows.begin, rows.size());
          double total = 0;
          for (size_t row = rows.begin; row < rows.end; ++row) {
            values[row] = std::min(costs_[row], squares_ ? square(values[row]) : values[row]);
            total += weight_of(weights_, row) * values[row];
          }
          totals.push_back(total);
        }
        return totals;
      });
  std::vector<double> totals(candidates.size());
  for (const auto& part : parts) std::ranges::transform(totals, part, totals.begin(), std::plus());
  const auto best = static_cast<size_t>(std::ranges::min_element(totals) - totals.begin());
  runner_.ranges(n, 32 * BlockLottery::block_rows, [&](const Range& rows) {
    std::copy_n(&tried_[best * stride + rows.begin], rows.size(), &costs_[rows.begin]);
    for (size_t row = rows.begin; row < rows.end; row += BlockLottery::block_rows)
      lottery_.refresh(row / BlockLottery::block_rows);
  });
  return candidates[best];
}

}  // namespace botrys
