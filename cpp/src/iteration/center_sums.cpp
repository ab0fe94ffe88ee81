#include "iteration/center_sums.hpp"

#include "distance/sparse_rows.hpp"

namespace botrys {
namespace {

/// Parts let threads add at once, but each must be merged in every iteration.
size_t parts_for(size_t n, size_t k, size_t n_lists) {
  constexpr size_t rows_per_sum = 256;
  constexpr size_t most_parts = 32;
  return std::clamp<size_t>(n / (rows_per_sum * k), 1, std::min(most_parts, n_lists));
}

}  // namespace

CenterSums::CenterSums(const Data& points, Weights weights, size_t k, size_t n_lists)
    : points_(points),
      weights_(weights),
      k_(k),
      dims_(points.columns),
      width_(round_up(dims_ + 1, strip_rows)),
      n_parts_(points.layout == Data::Layout::sparse ? 1 : parts_for(points.rows, k, n_lists)),
      sums_(offset(n_parts_, 0), 0),
      counts_(n_parts_ * k) {}

void CenterSums::add_row(size_t row, size_t later, double weight, double* sums) const {
  if (points_.layout == Data::Layout::sparse) {
    const auto [columns, values, size] = SparseRows::row_of(points_, row);
    for (size_t i = 0; i < size; ++i)
      add_exactly(weight * values[i], sums[columns[i]], sums[width_ + columns[i]]);
    return add_exactly(weight, sums[dims_], sums[width_ + dims_]);
  }
  with_values(points_, [&](const auto* values) {
    kernels_for(values).add_row(values + row * dims_, values + later * dims_, dims_, 1, weight,
                                sums, sums + width_);
  });
}

void CenterSums::apply(View<Buffer<Move>> lists, Runner& runner) {
  size_t n_moves = 0;
  for (const auto& list : lists) n_moves += list.size();
  // Threads also share a part by cluster, which leaves the order of each sum as it is.
  const bool few = n_moves < grain_for(30 + 2 * dims_);
  const size_t shares = few ? 1 : std::min(k_, ceil_div(runner.workers(), n_parts_));
  const size_t tasks = n_parts_ * shares;
  const size_t lead = 1 + 1024 / (32 + dims_);
  runner.ranges(tasks, few ? tasks : 1, [&](const Range& range) {
    for (size_t task = range.begin; task < range.end; ++task) {
      const size_t part = task / shares;
      const size_t first = task % shares * k_ / shares;
      std::vector<std::int64_t> gained((task % shares + 1) * k_ / shares - first);
      const auto add = [&](Label cluster, size_t row, size_t later, int sign) {
        if (static_cast<size_t>(cluster) - first >= gained.size()) return;
        add_row(row, later, sign * weight_of(weights_, row), &sums_[offset(part, cluster)]);
        gained[cluster - first] += sign;
      };
      for (size_t list = part * lists.size() / n_parts_;
           list < (part + 1) * lists.size() / n_parts_; ++list) {
        const View<Move> moves = lists[list];
        for (size_t i = 0; i < moves.size(); ++i) {
          const Index later = moves[std::min(i + lead, moves.size() - 1)].row;
          add(moves[i].from, moves[i].row, later, -1);
          add(moves[i].to, moves[i].row, later, 1);
        }
      }
      for (size_t i = 0; i < gained.size(); ++i) {
        const size_t cluster = first + i;
        counts_[part * k_ + cluster] += gained[i];
        // An emptied sum is exactly zero, whatever its errors' own rounding left.
        if (counts_[part * k_ + cluster] == 0 && gained[i] != 0) {
          std::fill(&sums_[offset(part, cluster)], sums_.data() + offset(part, cluster + 1), 0);
        }
      }
    }
  });
}

void CenterSums::adjust(Label cluster, Index row, double weight) {
  add_row(row, row, weight, &sums_[offset(0, cluster)]);
}

std::int64_t CenterSums::rows_in(size_t cluster) const {
  std::int64_t rows = 0;
  for (size_t part = 0; part < n_parts_; ++part) rows += counts_[part * k_ + cluster];
  return rows;
}

double CenterSums::weight_in(size_t cluster) const {
  double weight = 0;
  for (size_t part = 0; part < n_parts_; ++part) {
    weight += sums_[offset(part, cluster) + dims_] + sums_[offset(part, cluster) + width_ + dims_];
  }
  return weight;
}

void CenterSums::means(const std::vector<bool>& wanted, double* centers, Runner& runner) const {
  const size_t width = width_;
  runner.ranges(k_, grain_for((n_parts_ + 1) * (width + 20)), [&](const Range& clusters) {
    Buffer<double> total(n_parts_ > 1 ? 2 * width : 0);
    for (size_t cluster = clusters.begin; cluster < clusters.end; ++cluster) {
      if (!wanted[cluster]) continue;
      const double* first = &sums_[offset(0, cluster)];
      std::copy_n(first, total.size(), total.data());
      for (size_t part = 1; part < n_parts_; ++part) {
        double* errors = &total[width];
        const double* sums = &sums_[offset(part, cluster)];
        kernels_for(sums).add_row(sums, sums, dims_, sums[dims_], 1, total.data(), errors);
        for (size_t j = 0; j < width; ++j) errors[j] += sums[width + j];
      }
      const double* all = total.empty() ? first : total.data();
      simd::kernels().quotients(all, all + width, dims_, all[dims_] + all[width + dims_],
                                centers + cluster * dims_);
    }
  });
}

}  // namespace botrys
