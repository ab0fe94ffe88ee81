#include <queue>

#include "medoid/steps.hpp"

namespace botrys {
namespace {

/// What a row would gain as the next medoid can only fall as medoids are added, so an old gain,
/// like one from codes, is an upper bound, and only the rows with the highest bounds are looked at
/// again.
class Builder {
 public:
  Builder(Medoids& medoids, Runner& runner) : medoids_(medoids), runner_(runner) {}

  /// Returns `none` if there is no candidate.
  Index choose() {
    const size_t round = medoids_.rows.size();
    // The first medoid's gain is minus its cost, which bounds nothing later.
    if (round < 2) reset();
    double cost = 0;
    for (size_t row = 0; round > 0 && row < medoids_.size(); ++row)
      cost += weight_of(medoids_.weights, row) * medoids_.near[row];

    std::vector<Entry> measured;
    double best = -infinity;
    const auto contends = [&](double gain) {
      return gain >= best - cost_rounding * (round > 0 ? cost : -best);
    };
    for (size_t batch = RowScan::most_sources; !heap_.empty() && contends(heap_.top().gain);
         batch *= 2) {
      Buffer<Index> stale;
      while (!heap_.empty() && contends(heap_.top().gain) && stale.size() < batch) {
        Entry entry = heap_.top();
        if (entry.round == round && !stale.empty()) break;
        heap_.pop();
        if (!medoids_.is_candidate(entry.row)) continue;
        if (entry.round != round) {
          stale.push_back(entry.row);
          continue;
        }
        if (!medoids_.scan.is_exact()) entry.gain = exact_gain(entry.row);
        best = std::max(best, entry.gain);
        measured.push_back(entry);
      }
      refresh(stale, round);
      batch = std::min(batch, medoids_.size());
    }
    Index chosen = none;
    for (const Entry& entry : measured) {
      if (contends(entry.gain)) chosen = std::max(chosen, entry.row);
      heap_.push(entry);
    }
    return chosen;
  }

 private:
  struct Entry {
    double gain;
    Index row;
    size_t round;
    bool operator<(const Entry& other) const { return gain < other.gain; }
  };

  void reset() {
    heap_ = {};
    Buffer<Index> all;
    for (size_t row = 0; row < medoids_.size(); ++row) {
      if (medoids_.is_candidate(row)) all.push_back(static_cast<Index>(row));
    }
    refresh(all, medoids_.rows.size());
  }

  [[nodiscard]] double saving(size_t row, double distance) const {
    return weight_of(medoids_.weights, row) *
           ((medoids_.rows.empty() ? 0 : medoids_.near[row]) - distance);
  }

  double exact_gain(Index candidate) {
    double gain = 0;
    for (const auto& hit : medoids_.scan.closer(candidate, medoids_.near.data(), runner_))
      gain += saving(hit.row, hit.distance);
    return gain;
  }

  void refresh(View<Index> candidates, size_t round) {
    std::vector<double> gains(candidates.size());
    medoids_.scan.for_each_batch(candidates, runner_, [&](View<Index> batch, const Range& range) {
      medoids_.scan.estimate(
          batch, medoids_.near.data(), range.worker,
          [&](size_t source, size_t first, View<Index> list, const auto* bounds) {
            double gain = 0;
            for (const Index i : list) gain += saving(first + i, bounds[i]);
            gains[range.begin + source] += gain;
          });
    });
    for (size_t i = 0; i < candidates.size(); ++i) heap_.push({gains[i], candidates[i], round});
  }

  Medoids& medoids_;
  Runner& runner_;
  std::priority_queue<Entry> heap_;
};

}  // namespace

void build(Medoids& medoids, size_t k, Runner& runner) {
  runner.stage("building");
  Builder builder(medoids, runner);
  while (medoids.rows.size() < k) {
    runner.advance(static_cast<double>(medoids.rows.size()) / k);
    const Index row = builder.choose();
    if (row == none) return;
    medoids.add(row);
  }
}

void draw_distant(Medoids& medoids, size_t k, Random& random, Runner& runner) {
  runner.stage("seeding");
  BlockLottery lottery(medoids.near, medoids.weights);
  Index row = random.distinct_rows(1, medoids.size(), medoids.weights)[0];
  for (; row != none && medoids.rows.size() < k; row = lottery.draw(random.uniform())) {
    runner.advance(static_cast<double>(medoids.rows.size()) / k);
    size_t next_block = 0;
    for (const auto& hit : medoids.add(row)) {
      const size_t block = hit.row / BlockLottery::block_rows;
      if (block < next_block) continue;
      lottery.refresh(block);
      next_block = block + 1;
    }
  }
}

}  // namespace botrys
