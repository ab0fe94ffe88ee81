#include "hierarchy/matrix.hpp"

#include <utility>

#include "base/check.hpp"
#include "base/sort.hpp"

namespace botrys {

/// Measures each pair of points once, from the one that comes first among the columns, and folds it
/// into that point's cluster's row. Given distances are read in the order in which they are stored.
/// Points go cluster by cluster, which leaves all below the diagonal 0.
class ClusterMatrix::Filler {
 public:
  Filler(ClusterMatrix& matrix, const Members& members)
      : matrix_(matrix),
        members_(members),
        given_(members.distances.matrix()),
        are_single_(matrix.size() == members.size()) {
    Runner& runner = matrix.runner_;
    const size_t n = members.size();
    Buffer<Index> numbers(n);
    for (size_t i = 0; i < matrix.size(); ++i) numbers[matrix.names_[i]] = static_cast<Index>(i);
    clusters_.resize(n);
    for (size_t point = 0; point < n; ++point)
      clusters_[point] = numbers[members.cluster_of[point]];
    groups_ = Groups(clusters_, matrix.size(), runner);
    Buffer<Index> rows = members.rows;
    shares_ = members.shares;
    for (size_t column = 0; given_ == nullptr && column < n; ++column) {
      const Index point = std::exchange(groups_.items[column], static_cast<Index>(column));
      rows[column] = members.rows[point];
      shares_[column] = members.shares[point];
      clusters_[column] = numbers[members.cluster_of[point]];
    }
    members.distances.load(Rows(rows), columns_, runner);
  }

  void run() {
    std::vector<size_t> starts{0};
    for (size_t cluster = 1; cluster <= matrix_.size(); ++cluster) {
      if (cluster == matrix_.size() ||
          groups_.starts[cluster] >= groups_.starts[starts.back()] + band)
        starts.push_back(cluster);
    }
    PerWorker<Scratch> scratch(matrix_.runner_);
    const size_t grain =
        matrix_.grain_within(band * columns_.size() * members_.distances.cost() / 2);
    matrix_.runner_.ranges(starts.size() - 1, grain, [&](const Range& tasks) {
      for (size_t task = tasks.begin; task < tasks.end; ++task) {
        const Range clusters{starts[task], starts[task + 1]};
        std::fill_n(matrix_.row(clusters.begin), clusters.size() * matrix_.stride_, 0);
        given_ != nullptr ? read(clusters, scratch[tasks.worker])
                          : measure(clusters, scratch[tasks.worker]);
      }
    });
  }

 private:
  static constexpr size_t band = 32;
  static constexpr size_t width = 256;
  struct Scratch {
    alignas(64) double tile[band * width];
    Buffer<double> folded;
  };

  void read(const Range& clusters, Scratch& scratch) {
    const size_t n = columns_.size();
    scratch.folded.resize(n, 0);
    for (size_t cluster = clusters.begin; cluster < clusters.end; ++cluster) {
      for (const Index point : groups_[cluster]) {
        for (size_t left = point + 1; left < n; left += band * width / 4) {
          const Rows part = columns_.part({left, std::min(n, left + band * width / 4)});
          given_->gather(columns_.rows[point], part, scratch.tile);
          if (has_centers(members_.method)) {
            for (size_t i = 0; i < part.count; ++i) scratch.tile[i] *= scratch.tile[i];
          }
          fold(scratch.tile, {static_cast<size_t>(point), point + size_t{1}}, part.count,
               (are_single_ ? matrix_.row(cluster) : scratch.folded.data()) + left);
        }
      }
      const size_t first = groups_[cluster].front();
      if (!are_single_) scatter(cluster, {first, n}, &scratch.folded[first]);
    }
  }

  void measure(const Range& clusters, Scratch& scratch) {
    const Distances& distances = members_.distances;
    const std::vector<size_t>& starts = groups_.starts;
    const size_t end = starts[clusters.end];
    scratch.folded.resize(width, 0);
    for (size_t left = starts[clusters.begin + 1] / strip_rows * strip_rows; left < columns_.size();
         left += width) {
      const Range part{left, std::min(columns_.size(), left + width)};
      for (size_t top = starts[clusters.begin]; top < end; top += band) {
        const Range some{top, std::min(end, top + band)};
        distances.tile(columns_, some, columns_, part, scratch.tile, width);
        for (size_t first = top; first < some.end;) {
          const auto cluster = static_cast<size_t>(clusters_[first]);
          const Range own{first, std::min(some.end, starts[cluster + 1])};
          const Range later{std::clamp(starts[cluster + 1], part.begin, part.end), part.end};
          double* tile = scratch.tile + (first - top) * width + (later.begin - left);
          if (!members_.is_farthest() && !has_centers(members_.method)) {
            for (size_t i = 0; i < own.size(); ++i)
              distances.finish(tile + i * width, later.size());
          }
          fold(tile, own, later.size(),
               are_single_ ? matrix_.row(cluster) + later.begin : scratch.folded.data());
          if (!are_single_ && own.end == starts[cluster + 1])
            scatter(cluster, later, scratch.folded.data());
          first = own.end;
        }
      }
    }
  }

  void fold(const double* tile, const Range& points, size_t count, double* into) const {
    simd::kernels().merges.fold_rows(tile, points.size(), width, count,
                                     members_.is_farthest() ? nullptr : &shares_[points.begin],
                                     into);
  }

  /// Moves a cluster's distances to some columns into its row, and leaves zeros.
  void scatter(size_t cluster, const Range& columns, double* folded) {
    double* row = matrix_.row(cluster);
    const Index* clusters = clusters_.data() + columns.begin;
    const double* shares = shares_.data() + columns.begin;
    const size_t count = columns.size();
    if (members_.is_farthest()) {
      for (size_t i = 0; i < count; ++i) row[clusters[i]] = std::max(row[clusters[i]], folded[i]);
    } else {
      for (size_t i = 0; i < count; ++i) row[clusters[i]] += shares[i] * folded[i];
    }
    std::fill_n(folded, count, 0);
  }

  ClusterMatrix& matrix_;
  const Members& members_;
  const Matrix* given_;
  bool are_single_;
  /// The columns of each cluster.
  Groups groups_;
  // For each column: its row, cluster and share.
  Block columns_;
  Buffer<Index> clusters_;
  Buffer<double> shares_;
};

void ClusterMatrix::require_room(size_t clusters, size_t rows, Linkage method) {
  require_memory(
      square(static_cast<double>(clusters)) * sizeof(double),
      message("this linkage of ", rows, " rows"),
      message("Single linkage, Ward's on points",
              method == Linkage::complete ? ", the approximation algorithm=\"clink\"" : "",
              " and any with a connectivity graph take linear memory"));
}

ClusterMatrix::ClusterMatrix(const Members& members, Runner& runner)
    : runner_(runner),
      method_(members.method),
      rule_(method_ == Linkage::complete ? simd::MergeRule::farthest
            : method_ == Linkage::ward   ? simd::MergeRule::ward
                                         : simd::MergeRule::linear),
      names_(indices_where(
          members.size(), runner,
          [&](size_t point) { return std::cmp_equal(members.cluster_of[point], point); })),
      stride_(round_up(size(), 16) + strip_rows),
      sizes_(stride_, 1),
      steps_seen_(size()) {
  require_room(size(), members.distances.size(), method_);
  for (size_t i = 0; i < size(); ++i) sizes_[i] = members.sizes[names_[i]];
  values_.resize(round_up(size(), strip_rows) * stride_);
  constexpr size_t most_eager_rows = 1200;
  eager_.resize(size() <= most_eager_rows ? size() : 0);
  std::iota(eager_.begin(), eager_.end(), 0);
  runner.stage("distances");
  Filler(*this, members).run();
  mirror();
}

void ClusterMatrix::mirror() {
  constexpr size_t side = 64;
  const size_t n = round_up(size(), strip_rows);
  std::fill(values_.data() + size() * stride_, values_.data() + values_.size(), 0);
  const size_t across = ceil_div(n, side);
  runner_.ranges(across * across, grain_within(side * side), [&](const Range& tasks) {
    for (size_t task = tasks.begin; task < tasks.end; ++task) {
      const size_t top = task / across * side;
      const size_t left = task % across * side;
      if (left < top) continue;
      simd::kernels().merges.fold_mirror(rule_, row(top) + left, row(left) + top, stride_,
                                         std::min(side, n - top), std::min(side, n - left));
    }
  });
  const bool is_weighted =
      rule_ == simd::MergeRule::ward && std::ranges::count(sizes_, 1.0) < std::ssize(sizes_);
  runner_.ranges(size(), grain_within(is_weighted ? 2 * size() : 16), [&](const Range& rows) {
    for (size_t i = rows.begin; i < rows.end; ++i) {
      for (size_t j = 0; is_weighted && j < size(); ++j)
        row(i)[j] /= 0.5 / sizes_[i] + 0.5 / sizes_[j];
      row(i)[i] = infinity;
    }
  });
}

double* ClusterMatrix::row_at(Index cluster, size_t time) {
  const size_t seen = std::exchange(steps_seen_[cluster], time);
  if (seen == time) return row(cluster);
  simd::kernels().merges.replay(rule_, steps_.data() + seen, time - seen, sizes_[cluster],
                                row(cluster));
  return row(cluster);
}

void ClusterMatrix::find_nearest(View<Index> clusters, Neighbor* nearest) {
  runner_.ranges(clusters.size(), grain_within(eager_.empty() ? 2 * size() : size() / 4),
                 [&](const Range& range) {
                   for (const Index cluster : clusters.subspan(range.begin, range.size())) {
                     const double* distances = row_at(cluster, steps_.size());
                     const size_t other = simd::kernels().argmin(distances, size()) % size();
                     nearest[cluster] = {distances[other], distances[other] < infinity
                                                               ? static_cast<Index>(other)
                                                               : none};
                   }
                 });
}

simd::MergeStep ClusterMatrix::step_of(const Edge& pair) const {
  const auto [kept, gone, height] = pair;
  if (rule_ == simd::MergeRule::ward) return {kept, gone, sizes_[kept], sizes_[gone], height};
  const double kept_share = share_of(method_, sizes_[kept], sizes_[gone]);
  const double gone_share = share_of(method_, sizes_[gone], sizes_[kept]);
  return {kept, gone, kept_share, gone_share,
          has_centers(method_) ? kept_share * gone_share * height : 0};
}

void ClusterMatrix::merge_eagerly(const Edge& pair) {
  double* merged = row(pair.a);
  simd::kernels().merges.merge_rows(rule_, step_of(pair), merged, row(pair.b), sizes_.data(),
                                    size());
  sizes_[pair.a] += sizes_[pair.b];
  eager_.erase(std::ranges::lower_bound(eager_, pair.b));
  for (const Index other : eager_) {
    row(other)[pair.a] = merged[other];
    row(other)[pair.b] = infinity;
  }
}

// Merges commute but for rounding, so the pairs' rows are all joined first, and then catch up with
// each other's merges as any row does.
void ClusterMatrix::merge(View<Edge> pairs) {
  if (!eager_.empty()) {
    for (const Edge& pair : pairs) merge_eagerly(pair);
    return;
  }
  const size_t time = steps_.size();
  for (const Edge& pair : pairs) steps_.push_back(step_of(pair));
  runner_.ranges(pairs.size(), grain_for(2 * size()), [&](const Range& range) {
    for (const simd::MergeStep& step :
         std::span(steps_).subspan(time + range.begin, range.size())) {
      simd::kernels().merges.merge_rows(rule_, step, row_at(step.kept, time),
                                        row_at(step.gone, time), sizes_.data(), size());
    }
  });
  for (const Edge& pair : pairs) sizes_[pair.a] += sizes_[pair.b];
}

}  // namespace botrys
