#include "centroid/trials.hpp"

namespace botrys {
namespace {

constexpr size_t block_rows = BlockLottery::block_rows;

}  // namespace

PlainTrials::PlainTrials(const Points& points, Weights weights, Index first_seed, Runner& runner)
    : points_(points),
      runner_(runner),
      weights_(weights.begin(), weights.end()),
      nearest_(round_up(points.size(), strip_rows)),
      newest_seeds_(ceil_div(points.size(), block_rows), none),
      lottery_(View<double>(nearest_).first(points.size()), weights),
      rows_{first_seed},
      scratch_(runner) {
  if (!weights.empty()) weights_.resize(nearest_.size(), 0);
  take_best({});
}

void PlainTrials::try_block(size_t block, size_t n_candidates, size_t worker) {
  const size_t begin = block * block_rows;
  const size_t end = std::min(points_.size(), begin + block_rows);
  if (std::exchange(newest_seeds_[block], rows_[0]) == none) {
    std::fill(&nearest_[begin], nearest_.data() + end, infinity);
    std::fill(nearest_.data() + end, nearest_.data() + round_up(end, strip_rows), 0);
  }
  auto& [strips, sums] = scratch_[worker];
  sums.assign((1 + n_candidates) * strip_rows, 0);
  for (size_t first = begin; first < end; first += points_.batch_rows()) {
    const Rows rows = Rows(Range{first, end}).part(0, points_.batch_rows());
    simd::kernels().try_seeds(
        points_.tile({queries_.data(), 1 + n_candidates}, points_.pack(rows, strips), rows.count),
        &nearest_[first], weights_.empty() ? nullptr : &weights_[first], sums.data());
  }
  for (size_t i = 0; i <= n_candidates; ++i) {
    const double* lanes = &sums[i * strip_rows];
    totals_[block * rows_.size() + i] = std::accumulate(lanes, lanes + strip_rows, 0.0);
  }
}

Index PlainTrials::draw(double fraction) {
  const Index block = lottery_.find_block(fraction);
  if (block == none) return none;
  if (newest_seeds_[block] != rows_[0]) try_block(block, 0, 0);
  return lottery_.draw(fraction);
}

Index PlainTrials::take_best(View<Index> candidates) {
  rows_.resize(1);
  rows_.insert(rows_.end(), candidates.begin(), candidates.end());
  points_.queries(points_.pack(Rows(rows_), strips_), 0, rows_.size(), queries_);
  const size_t n_blocks = newest_seeds_.size();
  room(totals_, n_blocks * rows_.size());
  const size_t row_cycles = (2 + rows_.size()) * (2 + points_.dims()) / 4;
  runner_.ranges(n_blocks, grain_for(block_rows * row_cycles), [&](const Range& blocks) {
    for (size_t block = blocks.begin; block < blocks.end; ++block) {
      try_block(block, candidates.size(), blocks.worker);
    }
  });

  size_t best = 0;
  double least = infinity;
  for (size_t i = 1; i < rows_.size(); ++i) {
    double total = 0;
    for (size_t block = 0; block < n_blocks; ++block) total += totals_[block * rows_.size() + i];
    if (i > 1 && total >= least) continue;
    least = total;
    best = i;
  }
  for (size_t block = 0; block < n_blocks; ++block) {
    lottery_.set_mass(block, totals_[block * rows_.size() + best]);
  }
  queries_[0] = queries_[best];
  return rows_[0] = rows_[best];
}

}  // namespace botrys
