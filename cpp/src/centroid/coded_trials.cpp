#include "centroid/trials.hpp"

namespace botrys {
namespace {

constexpr size_t block_rows = BlockLottery::block_rows;
constexpr size_t block_strips = block_rows / code_strip_rows;
/// Candidates are screened this many at a time.
constexpr size_t most_candidates = 16;
/// The limit of a row that no candidate can take.
constexpr float unbeatable = -2;

/// Calls work(block, rows) for each block of `n` rows.
template <class Work>
void for_each_block(size_t n, size_t row_cycles, Runner& runner, const Work& work) {
  runner.ranges(n, grain_for(row_cycles, block_rows), [&](const Range& range) {
    for (size_t first = range.begin; first < range.end; first += block_rows) {
      work(first / block_rows, Range{first, std::min(n, first + block_rows)});
    }
  });
}

}  // namespace

CodedTrials::Takings::Takings(size_t n)
    : rows(n), distances(round_up(n, strip_rows)), counts(ceil_div(n, block_rows)) {}

CodedTrials::CodedTrials(const CodedPoints& data, Index first_seed, Runner& runner)
    : data_(data),
      screen_(data.screen()),
      runner_(runner),
      n_(data.points.size()),
      nearest_(round_up(n_, strip_rows)),
      limits_(round_up(n_, code_strip_rows)),
      lottery_(View<double>(nearest_).first(n_), data.weights),
      best_(n_),
      trial_(n_) {
  const Weights weights = data.weights;
  if (!weights.empty()) {
    heaviest_ = std::ranges::max(weights);
    shares_.assign(limits_.size(), 0);
  }
  const double* seed = data.points.copy({&first_seed, 1}, query_);
  for_each_block(n_, 8 + data.points.dims() / 2, runner, [&](size_t block, const Range& rows) {
    data.points.squares(Rows(rows), seed, nullptr, &nearest_[rows.begin]);
    for (size_t row = rows.begin; row < rows.end; ++row) {
      set_nearest(row, weight_of(weights, row) > 0 ? nearest_[row] : 0);
      if (!weights.empty()) shares_[row] = static_cast<float>(weights[row] / heaviest_ + 1e-30);
    }
    lottery_.refresh(block);
  });
  std::fill(limits_.data() + n_, limits_.data() + limits_.size(), unbeatable);
}

void CodedTrials::set_nearest(size_t row, double distance) {
  const float reach = screen_.above(distance) + screen_.error();
  nearest_[row] = distance;
  limits_[row] = distance > 0 ? reach * reach / 2 + 2 : unbeatable;
}

Index CodedTrials::take_best(View<Index> candidates) {
  size_t best = candidates.size();
  best_.gain = -1;
  for (size_t first = 0; first < candidates.size(); first += most_candidates) {
    std::vector<double> bounds = screen(Rows(candidates).part(first, most_candidates));
    while (true) {
      const auto place = static_cast<size_t>(std::ranges::max_element(bounds) - bounds.begin());
      if (std::exchange(bounds[place], -infinity) < best_.gain) break;
      measure(candidates[first + place], place, trial_);
      if (trial_.gain > best_.gain || (trial_.gain == best_.gain && first + place < best)) {
        std::swap(trial_, best_);
        best = first + place;
      }
    }
  }
  take(best_);
  return candidates[best];
}

std::vector<double> CodedTrials::screen(Rows candidates) {
  const size_t words = screen_.words();
  const size_t count = candidates.count;
  screen_.copy_rows(data_.strips(0), candidates, room(codes_, count * words));
  const Word* queries[most_candidates];
  for (size_t i = 0; i < count; ++i) queries[i] = &codes_[i * words];
  const size_t n_blocks = ceil_div(n_, block_rows);
  room(suspects_, n_blocks * most_candidates * block_strips);
  room(bounds_, n_blocks * count);
  for_each_block(n_, 2 + count * words / 8, runner_, [&](size_t block, const Range& rows) {
    simd::kernels().screen.gains(
        {queries, count, 1, data_.strips(rows.begin), ceil_div(rows.size(), code_strip_rows),
         words},
        &limits_[rows.begin], shares_.empty() ? nullptr : &shares_[rows.begin],
        &bounds_[block * count], &suspects_[block * most_candidates * block_strips]);
  });
  // The margin covers a block's sum in float32.
  const double unit = 2 * heaviest_ / screen_.scale() / screen_.scale() * (1 + 5e-5);
  std::vector<double> bounds(count);
  for (size_t block = 0; block < n_blocks; ++block) {
    for (size_t i = 0; i < count; ++i) bounds[i] += unit * bounds_[block * count + i];
  }
  return bounds;
}

void CodedTrials::measure(Index candidate, size_t place, Takings& takings) {
  const Points& points = data_.points;
  const double* query = points.copy({&candidate, 1}, query_);
  std::vector<double> gains(takings.counts.size());
  const size_t row_cycles = 1 + (40 + 2 * points.dims()) / n_seeds_;
  for_each_block(n_, row_cycles, runner_, [&](size_t block, const Range& range) {
    const size_t n_strips = ceil_div(range.size(), code_strip_rows);
    Index listed[block_rows + simd::list_slack];
    const size_t count = simd::kernels().list_marked(
        &suspects_[block * most_candidates * block_strips + place * n_strips], n_strips,
        range.begin, listed);
    Index* rows = &takings.rows[range.begin];
    double* distances = &takings.distances[range.begin];
    points.squares({listed, count}, query, nullptr, distances);
    double gain = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; ++i) {
      const double saving = std::max(nearest_[listed[i]] - distances[i], 0.0);
      gain += saving * weight_of(data_.weights, listed[i]);
      rows[kept] = listed[i];
      distances[kept] = distances[i];
      kept += saving > 0 ? 1 : 0;
    }
    takings.counts[block] = kept;
    gains[block] = gain;
  });
  takings.gain = std::accumulate(gains.begin(), gains.end(), 0.0);
}

void CodedTrials::take(const Takings& takings) {
  for_each_block(n_, 2 + 16 / ++n_seeds_, runner_, [&](size_t block, const Range& range) {
    for (size_t i = range.begin; i < range.begin + takings.counts[block]; ++i) {
      set_nearest(takings.rows[i], takings.distances[i]);
    }
    if (takings.counts[block] > 0) lottery_.refresh(block);
  });
}

}  // namespace botrys
