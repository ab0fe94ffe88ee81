#include <utility>

#include "base/labels.hpp"
#include "base/random.hpp"
#include "iteration/loop.hpp"
#include "kernel_kmeans/gram.hpp"

namespace botrys {
namespace {

/// For each row, the first nearest centre and its squared distance, less the row's value with
/// itself. A centre's products with the rows are its sums over its divisor.
void find_nearest(View<double> sums, View<double> divisors, View<double> squared_lengths,
                  std::span<Label> labels, std::span<double> gaps, Runner& runner) {
  const size_t n = labels.size();
  runner.ranges(n, grain_for(2 * divisors.size(), 64), [&](const Range& rows) {
    std::fill_n(&gaps[rows.begin], rows.size(), infinity);
    std::fill_n(&labels[rows.begin], rows.size(), 0);
    for (size_t c = 0; c < divisors.size(); ++c) {
      if (squared_lengths[c] == infinity) continue;
      const double scale = 2 / divisors[c];
      for (size_t row = rows.begin; row < rows.end; ++row) {
        const double gap = squared_lengths[c] - scale * sums[c * n + row];
        labels[row] = gap < gaps[row] ? static_cast<Label>(c) : labels[row];
        gaps[row] = std::min(gap, gaps[row]);
      }
    }
  });
}

void add_by_cluster(const Gram& gram, std::vector<Contribution> contributions, double* sums) {
  std::ranges::stable_sort(contributions, {}, &Contribution::cluster);
  gram.add(contributions, sums);
}

/// A model for the centre loop. It keeps each row's sum of weighted values over each cluster.
class Run {
 public:
  Run(const Gram& gram, Weights weights, size_t k, std::vector<Label> start, Runner& runner)
      : gram_(gram),
        weights_(weights),
        runner_(runner),
        n_(gram.size()),
        labels_(std::move(start)),
        members_(n_, none),
        gaps_(n_, 0),
        sums_(k * n_, 0),
        totals_(k),
        lengths_(k) {
    follow_labels();
  }

  bool assign() {
    find_nearest(sums_, totals_, lengths_, labels_, gaps_, runner_);
    for (size_t row = 0; row < n_; ++row) {
      if (labels_[row] != members_[row] && weight_of(weights_, row) > 0) return true;
    }
    return false;
  }

  [[nodiscard]] bool has_empty_cluster() const { return std::ranges::min(totals_) == 0; }

  /// Returns the number of rows that moved. An empty cluster takes the row farthest from its
  /// centre.
  double update() {
    std::vector<Index> sizes(totals_.size());
    for (size_t row = 0; row < n_; ++row)
      sizes[labels_[row]] += weight_of(weights_, row) > 0 ? 1 : 0;
    for (auto empty = std::ranges::find(sizes, 0); empty != sizes.end();
         empty = std::ranges::find(sizes, 0)) {
      size_t farthest = n_;
      for (size_t row = 0; row < n_; ++row) {
        if (sizes[labels_[row]] < 2 || weight_of(weights_, row) == 0 ||
            cost(row) <= 1e-12 * std::abs(gram_.own(row)))
          continue;
        if (farthest == n_ || cost(row) > cost(farthest)) farthest = row;
      }
      if (farthest == n_) break;
      --sizes[std::exchange(labels_[farthest], static_cast<Label>(empty - sizes.begin()))];
      ++*empty;
    }
    return static_cast<double>(follow_labels());
  }

  KernelKMeansResult result(int n_iter) && {
    KernelKMeansResult result{{},
                              0,
                              n_iter,
                              count_clusters(labels_, weights_, totals_.size()),
                              gram_.gamma(),
                              {},
                              std::vector<double>(n_),
                              lengths_};
    for (size_t row = 0; row < n_; ++row) {
      result.inertia += weight_of(weights_, row) * cost(row);
      if (members_[row] != none)
        result.parts[row] = weight_of(weights_, row) / totals_[members_[row]];
    }
    result.labels = std::move(labels_);
    result.members = std::move(members_);
    return result;
  }

 private:
  [[nodiscard]] double cost(size_t row) const { return std::max(gram_.own(row) + gaps_[row], 0.0); }

  /// Makes the centres those of the labels, and returns the number of rows that moved.
  size_t follow_labels() {
    std::vector<Contribution> changes;
    std::vector<Contribution> all;
    size_t moved = 0;
    for (Index row = 0; std::cmp_less(row, n_); ++row) {
      const double weight = weight_of(weights_, row);
      if (weight == 0) continue;
      all.push_back({labels_[row], row, weight});
      const Label from = std::exchange(members_[row], labels_[row]);
      if (from == labels_[row]) continue;
      ++moved;
      changes.push_back(all.back());
      if (from != none) changes.push_back({from, row, -weight});
    }
    if (changes.size() > all.size()) std::ranges::fill(sums_, 0);
    add_by_cluster(gram_, changes.size() > all.size() ? all : changes, sums_.data());
    std::ranges::fill(totals_, 0);
    std::ranges::fill(lengths_, 0);
    for (const auto [cluster, row, weight] : all) {
      totals_[cluster] += weight;
      lengths_[cluster] += weight * sums_[cluster * n_ + row];
    }
    for (size_t c = 0; c < totals_.size(); ++c)
      lengths_[c] = totals_[c] > 0 ? lengths_[c] / totals_[c] / totals_[c] : infinity;
    return moved;
  }

  const Gram& gram_;
  Weights weights_;
  Runner& runner_;
  size_t n_;
  /// Each row's nearest centre, and the one that it is part of.
  std::vector<Label> labels_;
  std::vector<Label> members_;
  Buffer<double> gaps_;
  Buffer<double> sums_;
  std::vector<double> totals_;
  std::vector<double> lengths_;
};

/// The nearest of seeds that are drawn as by k-means++.
std::vector<Label> seeded_labels(const Gram& gram, Weights weights, size_t k, Random& random) {
  const size_t n = gram.size();
  std::vector<Label> labels(n);
  Buffer<double> costs(n, infinity);
  BlockLottery lottery(costs, weights);
  Index seed = random.distinct_rows(1, n, weights)[0];
  for (Label c = 0; std::cmp_less(c, k) && seed != none;
       ++c, seed = lottery.draw(random.uniform())) {
    std::vector<double> values(n);
    gram.add(std::vector<Contribution>{{0, seed, 1}}, values.data());
    for (size_t row = 0; row < n; ++row) {
      const double cost = std::max(gram.own(row) + gram.own(seed) - 2 * values[row], 0.0);
      if (cost < costs[row]) labels[row] = c;
      costs[row] = std::min(costs[row], cost);
    }
    lottery.refresh_all();
  }
  return labels;
}

void check_labels(const char* name, View<Label> labels, size_t n, Label lowest, size_t k) {
  require(labels.size() == n, name, " has ", labels.size(), " labels for ", n, " rows");
  for (const Label label : labels)
    require(label >= lowest && std::cmp_less(label, k), name, " has the label ", label,
            ", and n_clusters=", k, " takes 0 to ", k - 1);
}

void require_room(size_t n, size_t k) {
  require_memory(static_cast<double>(n * k) * sizeof(double),
                 message("kernel k-means of ", n, " rows in ", k, " clusters"), "Take fewer rows");
}

}  // namespace

KernelKMeansResult kernel_kmeans(Data points, const KernelKMeansOptions& options,
                                 const Context& context) {
  check_cluster_count(options.n_clusters, points.rows, options.weights);
  require_at_least("n_init", options.n_init, 1);
  require_at_least("max_iter", options.max_iter, 1);
  const auto k = static_cast<size_t>(options.n_clusters);
  const View<Label> given = options.initial_labels;
  if (!given.empty()) check_labels("init", given, points.rows, 0, k);
  require_room(points.rows, k);
  Runner runner(context);
  Gram gram(points, nullptr, options.kernel, options.weights, runner);
  const int runs = given.empty() ? options.n_init : 1;
  if (runs > 1) gram.tabulate();
  Random random(options.seed);
  bool is_seeded = false;
  return best_of(runs, k, [&] {
    std::vector<Label> start(given.begin(), given.end());
    is_seeded = !is_seeded;
    if (given.empty() && is_seeded) start = seeded_labels(gram, options.weights, k, random);
    while (start.size() < points.rows)
      start.push_back(static_cast<Label>(random.uniform() * static_cast<double>(k)));
    runner.stage("kernel k-means");
    Run run(gram, options.weights, k, std::move(start), runner);
    const int n_iter = iterate(run, {options.max_iter, 0}, runner);
    return std::move(run).result(n_iter);
  });
}

std::vector<Label> kernel_kmeans_predict(Data queries, const KernelPredictOptions& options,
                                         const Context& context) {
  const size_t n =
      options.kernel.kind == Kernel::Kind::precomputed ? queries.columns : options.training.rows;
  const size_t k = options.squared_lengths.size();
  check_labels("the fit", options.members, n, none, k);
  require(options.parts.size() == n, "the parts are not those of the fit");
  require_room(queries.rows, k);
  Runner runner(context);
  const Gram gram(options.training, &queries, options.kernel, {}, runner);
  std::vector<Contribution> contributions;
  for (Index row = 0; std::cmp_less(row, n); ++row) {
    if (options.members[row] != none)
      contributions.push_back({options.members[row], row, options.parts[row]});
  }
  Buffer<double> sums(k * queries.rows, 0);
  add_by_cluster(gram, std::move(contributions), sums.data());
  std::vector<Label> labels(queries.rows);
  Buffer<double> gaps(queries.rows);
  find_nearest(sums, std::vector<double>(k, 1), options.squared_lengths, labels, gaps, runner);
  return labels;
}

}  // namespace botrys
