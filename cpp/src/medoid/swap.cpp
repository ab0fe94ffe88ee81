#include "medoid/steps.hpp"

namespace botrys {
namespace {

struct Swap {
  /// Of the cost; negative if the swap helps.
  double change;
  Index row;
  Index slot;
};

/// Prices the swaps of a candidate with all medoids at once (Schubert and Rousseeuw, 2021). Only
/// the rows to which it is nearer than their second medoid take part.
class Pricer {
 public:
  Pricer(Medoids& medoids, Runner& runner)
      : medoids_(medoids),
        runner_(runner),
        k_(medoids.rows.size()),
        terms_(medoids.size()),
        tallies_(runner) {
    survey();
  }

  /// A change must be below this to count.
  [[nodiscard]] double threshold() const { return -cost_rounding * cost_; }

  /// The candidates' swaps that may help, most promising first. No true change is less.
  std::vector<Swap> promising(Rows rows) {
    Buffer<Index> candidates;
    for (size_t i = 0; i < rows.count; ++i) {
      if (medoids_.is_candidate(rows[i])) candidates.push_back(rows[i]);
    }
    std::vector<Swap> swaps(candidates.size());
    medoids_.scan.for_each_batch(candidates, runner_, [&](View<Index> batch, const Range& range) {
      Tally* tallies = cleared_tallies(range.worker, batch.size());
      double gains[RowScan::most_sources] = {};
      medoids_.scan.estimate(
          batch, medoids_.second.data(), range.worker,
          [&](size_t source, size_t first, View<Index> list, const auto* bounds) {
            double gain = gains[source];
            for (const Index i : list)
              gain += tally(terms_[first + i], bounds[i], tallies + source * k_);
            gains[source] = gain;
          });
      for (size_t i = 0; i < batch.size(); ++i)
        swaps[range.begin + i] = best_swap(batch[i], gains[i], tallies + i * k_);
    });
    std::erase_if(swaps, [&](const Swap& swap) { return swap.change >= threshold(); });
    std::ranges::stable_sort(swaps, {}, &Swap::change);
    return swaps;
  }

  /// The candidate's best swap, exactly.
  Swap price(Index row) {
    hits_ = medoids_.scan.closer(row, medoids_.second.data(), runner_);
    Tally* tallies = cleared_tallies(0, 1);
    double gain = 0;
    for (const auto& hit : hits_) gain += tally(terms_[hit.row], hit.distance, tallies);
    return best_swap(row, gain, tallies);
  }

  /// Makes the swap that was last priced.
  void make(const Swap& swap) {
    medoids_.replace(swap.slot, swap.row, hits_);
    survey();
  }

 private:
  /// What pricing reads of a row.
  struct Terms {
    double near;
    double weight;
    /// What the row pays if its medoid goes and it falls back on its second.
    double loss;
    Index slot;
  };
  /// Over a medoid's rows that the candidate would take if it went: what they would pay, and the
  /// loss that they are spared.
  struct Tally {
    double paid;
    double spared;
  };

  void survey() {
    losses_.assign(k_, 0);
    double cost = 0;
    for (size_t row = 0; row < terms_.size(); ++row) {
      const double weight = weight_of(medoids_.weights, row);
      if (weight == 0) continue;
      // With one medoid, every candidate takes every row.
      const double near = medoids_.near[row];
      terms_[row] = {near, weight, k_ > 1 ? weight * (medoids_.second[row] - near) : 0,
                     medoids_.nearest[row]};
      losses_[terms_[row].slot] += terms_[row].loss;
      cost += weight * near;
    }
    cost_ = cost;
  }

  Tally* cleared_tallies(size_t worker, size_t candidates) {
    Tally* tallies = room(tallies_[worker], candidates * k_);
    std::fill_n(tallies, candidates * k_, Tally{0, 0});
    return tallies;
  }

  /// Returns what the row gains whichever medoid goes.
  static double tally(const Terms& row, double distance, Tally* tallies) {
    const double change = row.weight * (distance - row.near);
    const double paid = (change + std::abs(change)) / 2;
    tallies[row.slot] = {tallies[row.slot].paid + paid, tallies[row.slot].spared + row.loss};
    return paid - change;
  }

  [[nodiscard]] Swap best_swap(Index row, double gain, const Tally* tallies) const {
    Swap best{infinity, row, none};
    for (size_t slot = 0; slot < k_; ++slot) {
      // Both sums run in row order, so where all is spared nothing is left, however large the loss.
      const double change = (losses_[slot] - tallies[slot].spared) + tallies[slot].paid - gain;
      if (change < best.change ||
          (change == best.change && medoids_.rows[slot] < medoids_.rows[best.slot])) {
        best = {change, row, static_cast<Index>(slot)};
      }
    }
    return best;
  }

  Medoids& medoids_;
  Runner& runner_;
  size_t k_;
  double cost_ = 0;
  Buffer<Terms> terms_;
  std::vector<double> losses_;
  PerWorker<Buffer<Tally>> tallies_;
  View<RowScan::Hit> hits_;
};

}  // namespace

int swap_best(Medoids& medoids, int max_iter, Runner& runner) {
  Pricer pricer(medoids, runner);
  int passes = 0;
  while (passes != max_iter) {
    ++passes;
    runner.stage("swapping");
    const double rounding = -pricer.threshold();
    std::vector<Swap> priced;
    double least = pricer.threshold();
    for (const Swap& hope : pricer.promising(Rows(Range{0, medoids.size()}))) {
      if (hope.change > least + rounding) break;
      priced.push_back(pricer.price(hope.row));
      least = std::min(least, priced.back().change);
    }
    std::erase_if(priced, [&](const Swap& swap) {
      return swap.change >= -rounding || swap.change > least + rounding;
    });
    if (priced.empty()) break;
    pricer.make(pricer.price(std::ranges::min(priced, {}, &Swap::row).row));
  }
  return passes;
}

int swap_eagerly(Medoids& medoids, int max_iter, Runner& runner) {
  return swap_in_order(medoids, Rows(Range{0, medoids.size()}), medoids.size(), max_iter, runner);
}

int swap_in_order(Medoids& medoids, Rows order, size_t patience, int max_iter, Runner& runner) {
  // Candidates are priced in parallel against the same medoids, and the promising ones then in
  // turn.
  const size_t batch_rows = std::min<size_t>(256, patience);
  const size_t batches = ceil_div(order.count, batch_rows);
  patience = std::min(patience, order.count);
  Pricer pricer(medoids, runner);
  runner.stage("swapping");
  int passes = 0;
  for (size_t batch = 0, quiet = 0; quiet < patience; batch = (batch + 1) % batches) {
    if (batch == 0 && passes == max_iter) break;
    if (batch == 0) ++passes;
    runner.advance(static_cast<double>(quiet) / patience);
    const Rows candidates = order.part(batch * batch_rows, batch_rows);
    size_t made = 0;
    size_t failed = 0;
    for (const Swap& hope : pricer.promising(candidates)) {
      // Swaps spoil the promise of others, and a batch that had one will be priced again anyway.
      if (made > 0 && failed > 2 * made) break;
      if (!medoids.is_candidate(hope.row)) continue;
      const Swap swap = pricer.price(hope.row);
      if (swap.change < pricer.threshold()) {
        pricer.make(swap);
        ++made;
      } else {
        ++failed;
      }
    }
    quiet = made > 0 ? 0 : quiet + candidates.count;
  }
  return passes;
}

}  // namespace botrys
