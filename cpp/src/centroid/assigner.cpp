#include "centroid/assigner.hpp"

#include "neighbors/assignment.hpp"
#include "neighbors/centers.hpp"
#include "neighbors/sweep.hpp"

namespace botrys {
namespace {

class DenseAssigner : public Assigner {
 public:
  double visit_distances(const Points& centers, View<Label> labels,
                         const VisitDistances& visit) const override {
    return visit_own_distances(data_.points, centers, labels, runner_, visit);
  }

 protected:
  DenseAssigner(size_t rows, const CodedPoints& data, Runner& runner)
      : Assigner(rows), data_(data), runner_(runner) {}

  const CodedPoints& data_;
  Runner& runner_;
};

/// Compares every row with every centre, on codes.
class SweepingAssigner final : public DenseAssigner {
 public:
  SweepingAssigner(const CodedPoints& data, const Points& centers, Runner& runner)
      : DenseAssigner(
            std::min<size_t>(
                4096, grain_for(centers.size() * (8 + centers.dims()) / 32 + centers.dims(), 64)),
            data, runner),
        screen_(data.screen()),
        labels_(round_up(data.points.size(), code_strip_rows)),
        scratch_(runner) {
    load(centers);
  }

  double move_to(const Points& centers) override {
    const auto* values = static_cast<const double*>(centers.data().values);
    double sum = 0;
    for (size_t i = 0; i < previous_.size(); ++i) sum += square(values[i] - previous_[i]);
    load(centers);
    return sum;
  }

  void assign(const Range& block, bool first_time, Buffer<Move>& moves) override {
    auto& [sweep, fresh, changed] = scratch_[block.worker];
    Label* labels = &labels_[block.begin];
    if (first_time) std::fill_n(labels, round_up(block.size(), code_strip_rows), none);
    sweep_.assign_coded(data_.points, block, data_.strips(block.begin), room(fresh, block_rows),
                        sweep);
    moves.resize(simd::kernels().list_different(labels, fresh.data(), block.size(),
                                                room(changed, block_rows + simd::list_slack)));
    for (size_t i = 0; i < moves.size(); ++i) {
      const Index row = changed[i];
      moves[i] = {static_cast<Index>(block.begin + row), labels[row], fresh[row]};
      labels[row] = fresh[row];
    }
  }

  [[nodiscard]] std::vector<Label> labels() const override {
    std::vector<Label> labels = filled<Label>(data_.points.size());
    runner_.items(labels.size(), [&](size_t row) { labels[row] = labels_[row]; });
    return labels;
  }

 private:
  void load(const Points& centers) {
    const auto* values = static_cast<const double*>(centers.data().values);
    previous_.assign(values, values + centers.size() * centers.dims());
    sweep_.load(centers, &screen_);
  }

  struct Scratch {
    CenterSweep::Scratch sweep;
    Buffer<Label> fresh;
    Buffer<Index> changed;
  };

  Screen screen_;
  CenterSweep sweep_;
  std::vector<double> previous_;
  Buffer<Label> labels_;
  PerWorker<Scratch> scratch_;
};

/// A block's codes stay in the second cache while its groups are tried. Long blocks fill each try.
size_t block_rows_for(size_t n, size_t words) {
  constexpr size_t cache_words = 96 * 1024;
  return round_up(std::min(n, std::clamp<size_t>(std::min(cache_words / words, n / 32), 256, 2048)),
                  16);
}

/// Looks only at the rows, and the groups of centres, that bounds leave open.
class BoundedAssigner final : public DenseAssigner {
 public:
  BoundedAssigner(const CodedPoints& data, const Points& centers, Runner& runner)
      : DenseAssigner(block_rows_for(data.points.size(), data.screen().words()), data, runner),
        search_(data.screen(), centers, runner),
        slots_(round_up(data.points.size(), block_rows)),
        bounds_(slots_.size() * (1 + search_.n_groups())),
        scratch_(runner) {}

  double move_to(const Points& centers) override { return search_.move_to(centers, runner_); }

  void assign(const Range& block, bool first_time, Buffer<Move>& moves) override {
    float* upper = &bounds_[block.begin * (1 + search_.n_groups())];
    Index* slots = &slots_[block.begin];
    const CenterSearch::Batch batch{data_.points,
                                    block.begin,
                                    data_.rows(block.begin),
                                    {slots, upper, upper + block_rows, block_rows, block.size()}};
    CenterSearch::Scratch& scratch = scratch_[block.worker];
    moves.resize(block.size());
    size_t count = 0;
    if (first_time) {
      search_.assign(batch, scratch);
      for (; count < block.size(); ++count) {
        moves[count] = {static_cast<Index>(count), none, slots[count]};
      }
    } else {
      const View<Index> open = search_.reassign(batch, scratch);
      for (size_t i = 0; i < open.size(); ++i) {
        moves[count] = {open[i], scratch.previous[i], slots[open[i]]};
        count += moves[count].from != moves[count].to ? 1 : 0;
      }
    }
    moves.resize(count);
    for (Move& move : moves) {
      move = {static_cast<Index>(block.begin + move.row),
              first_time ? none : search_.center_in(move.from), search_.center_in(move.to)};
    }
  }

  [[nodiscard]] std::vector<Label> labels() const override {
    std::vector<Label> labels = filled<Label>(data_.points.size());
    runner_.items(labels.size(), [&](size_t row) { labels[row] = search_.center_in(slots_[row]); });
    return labels;
  }

 private:
  CenterSearch search_;
  Buffer<Index> slots_;
  /// For each block: its upper bounds, and then its lower bounds for each group.
  Buffer<float> bounds_;
  PerWorker<CenterSearch::Scratch> scratch_;
};

}  // namespace

double Assigner::inertia(const Points& centers, View<Label> labels, Weights weights) const {
  return visit_distances(centers, labels, [&](const Range& rows, const double* distances) {
    double sum = 0;
    for (size_t i = 0; i < rows.size(); ++i)
      sum += weight_of(weights, rows.begin + i) * distances[i];
    return sum;
  });
}

bool Assigner::keeps_bounds(size_t k, size_t dims) { return k * (dims + 10) > 6000; }

std::unique_ptr<Assigner> Assigner::make(const CodedPoints& data, const Points& centers,
                                         Runner& runner) {
  if (keeps_bounds(centers.size(), centers.dims())) {
    return std::make_unique<BoundedAssigner>(data, centers, runner);
  }
  return std::make_unique<SweepingAssigner>(data, centers, runner);
}

}  // namespace botrys
