#include "centroid/lloyd.hpp"

#include "iteration/center_sums.hpp"
#include "neighbors/assignment.hpp"
#include "neighbors/centers.hpp"

namespace botrys {
namespace {

/// A block's codes stay in the second cache while its groups are tried. Long blocks fill each try.
size_t block_rows_for(size_t n, size_t words) {
  constexpr size_t cache_words = 96 * 1024;
  return round_up(std::min(n, std::clamp<size_t>(std::min(cache_words / words, n / 32), 256, 2048)),
                  16);
}

class Lloyd {
 public:
  Lloyd(const CodedPoints& data, bool weights_are_copies, std::vector<double> centers,
        Runner& runner)
      : data_(data),
        weights_are_copies_(weights_are_copies),
        runner_(runner),
        n_(data.points.size()),
        k_(centers.size() / data.points.dims()),
        block_(block_rows_for(n_, data.screen().words())),
        values_(std::move(centers)),
        centers_(dense(values_.data(), k_, data.points.dims()), squared_euclidean, runner),
        search_(data.screen(), centers_, true, runner),
        slots_(round_up(n_, block_)),
        bounds_(slots_.size() * (1 + search_.n_groups())),
        moves_(ceil_div(n_, block_)),
        sums_(data.points.data(), data.weights, k_, moves_.size()),
        scratch_(runner) {}

  bool assign() {
    runner_.ranges(n_, block_, [&](const Range& rows) { assign_block(rows); });
    assigned_ = true;
    sums_.apply(moves_, runner_);
    return std::ranges::any_of(moves_, [](const auto& moves) { return !moves.empty(); });
  }

  [[nodiscard]] bool has_empty_cluster() const { return clusters_found() < k_; }

  /// Returns the sum of the centres' squared moves.
  double update() {
    std::vector<bool> has_rows(k_);
    for (size_t cluster = 0; cluster < k_; ++cluster)
      has_rows[cluster] = sums_.rows_in(cluster) > 0;
    const std::vector<Move> loans = lend_farthest_rows(has_rows);
    sums_.means(has_rows, values_.data(), runner_);
    for (const Move& loan : loans) lend(loan, -1);
    return search_.move_to(centers_, runner_);
  }

  KMeansResult result(int n_iter) && {
    KMeansResult result{.centers = {}, .labels = labels(), .n_iter = n_iter};
    result.inertia = total_distance(data_.points, centers_, result.labels, data_.weights, runner_);
    result.n_clusters_found = static_cast<int>(clusters_found());
    result.centers = std::move(values_);
    return result;
  }

 private:
  void assign_block(const Range& rows) {
    float* upper = &bounds_[rows.begin * (1 + search_.n_groups())];
    Index* slots = &slots_[rows.begin];
    const CenterSearch::Batch batch{data_.points,
                                    rows.begin,
                                    data_.code(rows.begin),
                                    {slots, upper, upper + block_, block_, rows.size()}};
    CenterSearch::Scratch& scratch = scratch_[rows.worker];
    Buffer<Move>& moves = moves_[rows.task];
    moves.resize(rows.size());
    size_t count = 0;
    if (assigned_) {
      const View<Index> open = search_.reassign(batch, scratch);
      for (size_t i = 0; i < open.size(); ++i) {
        moves[count] = {open[i], scratch.previous[i], slots[open[i]]};
        count += moves[count].from != moves[count].to ? 1 : 0;
      }
    } else {
      search_.assign(batch, scratch);
      for (; count < rows.size(); ++count)
        moves[count] = {static_cast<Index>(count), none, slots[count]};
    }
    moves.resize(count);
    for (Move& move : moves) {
      move = {static_cast<Index>(rows.begin + move.row),
              assigned_ ? search_.center_in(move.from) : none, search_.center_in(move.to)};
    }
    if (!data_.weights.empty()) {
      std::erase_if(moves, [&](const Move& move) { return data_.weights[move.row] == 0; });
    }
  }

  [[nodiscard]] size_t clusters_found() const {
    size_t found = 0;
    for (size_t cluster = 0; cluster < k_; ++cluster) found += sums_.rows_in(cluster) > 0 ? 1 : 0;
    return found;
  }

  std::vector<Label> labels() {
    std::vector<Label> labels = filled<Label>(n_);
    runner_.items(n_, [&](size_t row) { labels[row] = search_.center_in(slots_[row]); });
    return labels;
  }

  [[nodiscard]] double portion(Index row) const {
    return weights_are_copies_ ? 1 : weight_of(data_.weights, row);
  }

  void lend(const Move& loan, double sign) {
    sums_.adjust(loan.from, loan.row, -sign * portion(loan.row));
    sums_.adjust(loan.to, loan.row, sign * portion(loan.row));
  }

  /// For one update, counts the rows farthest from their centres in the empty clusters instead.
  std::vector<Move> lend_farthest_rows(std::vector<bool>& has_rows) {
    std::vector<Label> empty;
    for (size_t cluster = k_; cluster-- > 0;) {
      if (!has_rows[cluster]) empty.push_back(static_cast<Label>(cluster));
    }
    if (empty.empty()) return {};

    const std::vector<Label> own = labels();
    Buffer<double> distances(n_);
    visit_own_distances(data_.points, centers_, own, runner_,
                        [&](const Range& rows, const double* values) {
                          std::copy_n(values, rows.size(), &distances[rows.begin]);
                          return 0.0;
                        });
    // A weighted mean of equal rows can miss them by a few roundings.
    const size_t dims = centers_.dims();
    std::vector<double> noise(k_);
    for (size_t i = 0; i < values_.size(); ++i) noise[i / dims] += square(0x1p-51 * values_[i]);
    std::vector<Index> far;
    for (size_t row = 0; row < n_; ++row) {
      if (distances[row] > noise[own[row]] && weight_of(data_.weights, row) > 0) {
        far.push_back(static_cast<Index>(row));
      }
    }
    // Each cluster keeps a row, so up to k of the farthest may be passed over.
    const auto last =
        far.begin() + static_cast<std::ptrdiff_t>(std::min(far.size(), empty.size() + k_));
    std::ranges::partial_sort(far, last, {},
                              [&](Index row) { return std::pair(-distances[row], row); });

    std::vector<Move> loans;
    for (const Index row : std::span(far.begin(), last)) {
      for (size_t lent = 0; lent * portion(row) < weight_of(data_.weights, row) && !empty.empty();
           ++lent) {
        if (portion(row) >= sums_.weight_in(own[row]) * (1 - 1e-9)) break;
        lend(loans.emplace_back(Move{row, own[row], empty.back()}), 1);
        has_rows[empty.back()] = true;
        empty.pop_back();
      }
    }
    return loans;
  }

  const CodedPoints& data_;
  bool weights_are_copies_;
  Runner& runner_;
  size_t n_;
  size_t k_;
  size_t block_;
  std::vector<double> values_;
  Points centers_;
  CenterSearch search_;
  bool assigned_ = false;
  Buffer<Index> slots_;
  /// For each block: its upper bounds, and then its lower bounds for each group.
  Buffer<float> bounds_;
  std::vector<Buffer<Move>> moves_;
  CenterSums sums_;
  PerWorker<CenterSearch::Scratch> scratch_;
};

}  // namespace

KMeansResult lloyd(const CodedPoints& data, bool weights_are_copies, std::vector<double> centers,
                   const Stopping& stopping, Runner& runner) {
  runner.stage("k-means");
  Lloyd run(data, weights_are_copies, std::move(centers), runner);
  const int n_iter = iterate(run, stopping, runner);
  return std::move(run).result(n_iter);
}

}  // namespace botrys
