#include "centroid/seeding.hpp"

#include <array>

namespace botrys {
namespace {

constexpr size_t block_rows = BlockLottery::block_rows;
/// Candidates are screened together, one to a lane.
constexpr size_t lanes = code_strip_rows;

/// The rows that a candidate would take, and their distances from it. A block's lie at its start.
struct Takings {
  Index candidate = none;
  double gain = -1;
  Buffer<Index> rows;
  Buffer<double> distances;
  std::vector<size_t> counts;

  explicit Takings(size_t n)
      : rows(n + 1), distances(round_up(n, strip_rows)), counts(ceil_div(n, block_rows)) {}
};

/// Codes bound what each candidate could gain, so that seldom more than one is measured exactly.
/// Rows too near their seed for any candidate to be nearer are not even screened.
class Seeder {
 public:
  Seeder(const CodedPoints& data, Runner& runner)
      : data_(data),
        runner_(runner),
        n_(data.points.size()),
        heaviest_(data.weights.empty() ? 1 : std::ranges::max(data.weights)),
        nearest_(n_),
        limits_(round_up(n_, lanes)),
        owners_(n_),
        suspects_(n_),
        suspect_lanes_(n_),
        suspect_counts_(ceil_div(n_, block_rows)),
        lottery_(nearest_, data.weights),
        best_(n_),
        trial_(n_),
        scratch_(runner) {}

  std::vector<Index> run(size_t k, size_t trials, Random& random) {
    begin_with(random.distinct_rows(1, n_, data_.weights)[0]);
    std::vector<Index> candidates(trials);
    while (seeds_.size() < k) {
      runner_.advance(static_cast<double>(seeds_.size()) / k);
      for (Index& candidate : candidates) candidate = lottery_.draw(random.uniform());
      if (candidates[0] == none) break;
      best_.gain = -1;
      for (size_t first = 0; first < trials; first += lanes) {
        compare(Rows(candidates).part(first, lanes));
      }
      take(best_);
    }
    fill_with_first_rows(seeds_, k, n_, data_.weights);
    return std::move(seeds_);
  }

 private:
  using Gains = std::array<double, lanes>;

  /// Calls work(block, rows, worker) for each block.
  template <class Work>
  void for_each_block(size_t row_cycles, const Work& work) {
    runner_.ranges(n_, grain_for(row_cycles, block_rows), [&](const Range& range) {
      for (size_t first = range.begin; first < range.end; first += block_rows) {
        work(first / block_rows, Range{first, std::min(n_, first + block_rows)}, range.worker);
      }
    });
  }

  void begin_with(Index seed) {
    for_each_block(4, [&](size_t block, const Range& rows, size_t /*worker*/) {
      size_t end = rows.begin;
      for (size_t row = rows.begin; row < rows.end; ++row) {
        const bool present = weight_of(data_.weights, row) > 0;
        nearest_[row] = present ? infinity : 0;
        limits_[row] = -1;
        owners_[row] = 0;
        suspects_[end] = static_cast<Index>(row);
        suspect_lanes_[end] = 1;
        end += present ? 1 : 0;
      }
      suspect_counts_[block] = end - rows.begin;
    });
    std::fill(limits_.data() + n_, limits_.data() + limits_.size(), -1);
    measure(seed, 0, best_);
    take(best_);
  }

  /// Leaves in best_ the first candidate of greatest gain, unless an earlier one there is as good.
  void compare(Rows candidates) {
    const Gains bounds = screen(candidates);
    std::vector<size_t> order(candidates.count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t lane) { return bounds[lane]; });
    size_t best_lane = 0;
    for (const size_t lane : order) {
      if (bounds[lane] < best_.gain) break;
      measure(candidates[lane], lane, trial_);
      if (trial_.gain > best_.gain || (trial_.gain == best_.gain && lane < best_lane)) {
        std::swap(trial_, best_);
        best_lane = lane;
      }
    }
  }

  /// For each seed: no candidate is nearer than it is to a row whose limit is below this.
  void fence_seeds(size_t n_candidates) {
    const Screen& screen = data_.screen();
    Word* scores = room(seed_scores_, round_up(seeds_.size(), 256) * lanes);
    simd::kernels().screen.scores(
        {seed_codes_.data(), seeds_.size(), 1, codes_.data(), 1, screen.words()}, scores);
    fences_.resize(seeds_.size());
    for (size_t seed = 0; seed < seeds_.size(); ++seed, scores += lanes) {
      const double half_square =
          -1.0 - *seed_codes_[seed] - *std::max_element(scores, scores + n_candidates);
      const double gap = std::max(std::sqrt(2 * std::max(half_square, 0.0)) - screen.error(), 0.0);
      fences_[seed] = static_cast<float>(square(gap / 2) / 2);
    }
  }

  /// Lists the rows that each candidate might take, and returns upper bounds on their gains.
  Gains screen(Rows candidates) {
    const Screen& screen = data_.screen();
    const auto& kernels = simd::kernels();
    screen.encode_strips(data_.points, candidates, room(codes_, screen.size_of(lanes)), strips_);
    fence_seeds(candidates.count);
    block_gains_.resize(suspect_counts_.size());
    for_each_block(4 + screen.words() / 4, [&](size_t block, const Range& rows, size_t /*worker*/) {
      float fences[block_rows];
      Index list[block_rows + simd::list_slack];
      for (size_t i = 0; i < rows.size(); ++i) fences[i] = fences_[owners_[rows.begin + i]];
      std::fill(fences + rows.size(), fences + round_up(rows.size(), lanes), 0);
      const size_t listed = kernels.list_at_most(fences, &limits_[rows.begin], rows.size(), list);
      block_gains_[block] = {};
      size_t end = rows.begin;
      constexpr size_t run = 128;
      for (size_t start = 0; start < listed; start += run) {
        const size_t count = std::min(run, listed - start);
        const Word* codes[run];
        Word first_words[run];
        float limits[run];
        float weights[run];
        for (size_t i = 0; i < count; ++i) {
          const size_t row = rows.begin + list[start + i];
          codes[i] = data_.code(row);
          first_words[i] = *codes[i];
          limits[i] = limits_[row];
          weights[i] = data_.weights.empty()
                           ? 1
                           : static_cast<float>(data_.weights[row] / heaviest_ + 1e-30);
        }
        alignas(64) Word scores[run * lanes];
        std::uint16_t gainers[run];
        kernels.screen.scores({codes, count, 1, codes_.data(), 1, screen.words()}, scores);
        kernels.screen.gains(scores, first_words, limits, weights, count,
                             block_gains_[block].data(), gainers);
        for (size_t i = 0; i < count; ++i) {
          suspects_[end] = static_cast<Index>(rows.begin + list[start + i]);
          suspect_lanes_[end] = gainers[i];
          end += gainers[i] != 0 ? 1 : 0;
        }
      }
      suspect_counts_[block] = end - rows.begin;
    });
    // The margin covers a block's sum in float32.
    const double unit = 2 * heaviest_ / screen.scale() / screen.scale() * (1 + 2e-4);
    Gains bounds{};
    for (const auto& gains : block_gains_) {
      for (size_t lane = 0; lane < lanes; ++lane) bounds[lane] += unit * gains[lane];
    }
    return bounds;
  }

  void measure(Index candidate, size_t lane, Takings& takings) {
    const Points& points = data_.points;
    const double* query = points.pack({&candidate, 1}, strips_);
    std::vector<double> gains(suspect_counts_.size());
    for_each_block(2 + points.dims() / (1 + seeds_.size()), [&](size_t block, const Range& range,
                                                                size_t worker) {
      Index* rows = &takings.rows[range.begin];
      double* distances = &takings.distances[range.begin];
      size_t count = 0;
      for (size_t i = range.begin; i < range.begin + suspect_counts_[block]; ++i) {
        rows[count] = suspects_[i];
        count += (suspect_lanes_[i] >> lane) & 1U;
      }
      for (size_t first = 0; first < count; first += points.batch_rows()) {
        const Rows some = Rows(rows, count).part(first, points.batch_rows());
        points.geometry().kernels().tile(
            points.tile({&query, 1}, points.pack(some, scratch_[worker]), some.count),
            distances + first, 0);
      }
      double gain = 0;
      size_t kept = 0;
      for (size_t i = 0; i < count; ++i) {
        const double saving = std::max(nearest_[rows[i]] - distances[i], 0.0);
        gain += saving * weight_of(data_.weights, rows[i]);
        rows[kept] = rows[i];
        distances[kept] = distances[i];
        kept += saving > 0 ? 1 : 0;
      }
      takings.counts[block] = kept;
      gains[block] = gain;
    });
    takings.candidate = candidate;
    takings.gain = std::accumulate(gains.begin(), gains.end(), 0.0);
  }

  void take(const Takings& takings) {
    const Screen& screen = data_.screen();
    const auto seed = static_cast<Index>(seeds_.size());
    for_each_block(2 + 16 / (1 + seeds_.size()),
                   [&](size_t block, const Range& range, size_t /*worker*/) {
                     for (size_t i = range.begin; i < range.begin + takings.counts[block]; ++i) {
                       const Index row = takings.rows[i];
                       const float reach = screen.above(takings.distances[i]) + screen.error();
                       nearest_[row] = takings.distances[i];
                       limits_[row] = takings.distances[i] > 0 ? reach * reach / 2 + 2 : -1;
                       owners_[row] = seed;
                     }
                     if (takings.counts[block] > 0) lottery_.refresh(block);
                   });
    seeds_.push_back(takings.candidate);
    seed_codes_.push_back(data_.code(takings.candidate));
  }

  const CodedPoints& data_;
  Runner& runner_;
  size_t n_;
  double heaviest_;
  std::vector<Index> seeds_;
  std::vector<const Word*> seed_codes_;

  // For each row: its squared distance from its seed; half the squared distance between codes
  // within which a candidate may be nearer, negative if none can be; and its seed.
  Buffer<double> nearest_;
  Buffer<float> limits_;
  Buffer<Index> owners_;

  // What `screen` leaves for `measure`, laid out as in Takings.
  Buffer<Index> suspects_;
  Buffer<std::uint16_t> suspect_lanes_;
  std::vector<size_t> suspect_counts_;

  BlockLottery lottery_;
  Takings best_;
  Takings trial_;
  Buffer<double> strips_;
  Buffer<Word> codes_;
  Buffer<Word> seed_scores_;
  std::vector<float> fences_;
  Buffer<std::array<float, lanes>> block_gains_;
  PerWorker<Buffer<double>> scratch_;
};

}  // namespace

std::vector<Index> greedy_seeds(const CodedPoints& data, size_t k, size_t trials, Random& random,
                                Runner& runner) {
  runner.stage("seeding");
  if (trials == 0) trials = 2 + static_cast<size_t>(std::log(static_cast<double>(k)));
  return Seeder(data, runner).run(k, trials, random);
}

}  // namespace botrys
