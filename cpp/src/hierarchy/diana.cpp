// Divisive analysis (Macnaughton-Smith et al., 1964; Kaufman and Rousseeuw, 1990).
#include "distance/sums.hpp"
#include "hierarchy/methods.hpp"

namespace botrys {
namespace {

/// A cluster is a range of the members, within which their rows ascend.
class Divider {
 public:
  Divider(const Distances& distances, const Leaves& leaves, Runner& runner)
      : distances_(distances), runner_(runner), members_(leaves.size()) {
    distances.load(leaves.rows, block_, runner);
    const Buffer<double> totals = distance_sums(distances, block_, block_, leaves.weights, runner);
    for (size_t i = 0; i < members_.size(); ++i) {
      members_[i] = {leaves.rows[i], weight_of(leaves.weights, i), totals[i], totals[i]};
    }
  }

  [[nodiscard]] Index row(size_t place) const { return members_[place].row; }

  /// Puts the splinter group first. Returns its size, and its greatest distance to any member.
  std::pair<size_t, double> split(const Range& cluster) {
    const std::span members(&members_[cluster.begin], cluster.size());
    load(members);
    double rest = 0;
    for (const Member& member : members) rest += member.weight;
    double group = 0;
    double farthest = 0;
    size_t count = 0;
    auto next = static_cast<size_t>(std::ranges::max_element(members, {}, &Member::total) -
                                    members.begin());
    do {
      totals_[next] = moved;
      rest -= members[next].weight;
      group += members[next].weight;
      next = move(next, members[next].weight, rest, group, farthest);
    } while (++count + 1 < members.size() && costs_[next] < 0);

    spare_.clear();
    size_t kept = 0;
    for (size_t i = 0; i < members.size(); ++i) {
      Member member = members[i];
      if (std::isnan(totals_[i])) {
        member.total = member.measured = to_group_[i];
        members[kept++] = member;
      } else {
        member.total -= to_group_[i];
        spare_.push_back(member);
      }
    }
    std::ranges::copy(spare_, &members[count]);
    return {count, farthest};
  }

 private:
  struct Member {
    Index row;
    double weight;
    /// The weighted sum of its distances to its cluster, and what that was before any subtraction.
    double total;
    double measured;
  };
  static constexpr double moved = std::numeric_limits<double>::quiet_NaN();

  void load(std::span<Member> members) {
    // A total that has fallen below this share has lost too many digits.
    constexpr double least_share = 1e-3;
    rows_.resize(members.size());
    std::ranges::transform(members, rows_.begin(), &Member::row);
    distances_.load(Rows(rows_), block_, runner_);
    const auto is_worn = [](const Member& member) {
      return member.total < least_share * member.measured;
    };
    rows_.clear();
    for (const Member& member : members) {
      if (is_worn(member)) rows_.push_back(member.row);
    }
    if (!rows_.empty()) {
      distances_.load(Rows(rows_), worn_, runner_);
      totals_.resize(members.size());
      std::ranges::transform(members, totals_.begin(), &Member::weight);
      const Buffer<double> fresh = distance_sums(distances_, worn_, block_, totals_, runner_);
      const double* total = fresh.data();
      for (Member& member : members) {
        if (is_worn(member)) member.total = member.measured = *total++;
      }
    }
    const size_t lanes = round_up(members.size(), strip_rows);
    totals_.assign(lanes, moved);
    std::ranges::transform(members, totals_.begin(), &Member::total);
    selves_.assign(lanes, 0);
    std::ranges::transform(members, selves_.begin(),
                           [](const Member& member) { return std::min(member.weight, 1.0); });
    to_group_.assign(lanes, 0);
    room(costs_, lanes);
  }

  /// Returns the member that would follow most eagerly.
  size_t move(size_t mover, double weight, double rest, double group, double& farthest) {
    constexpr size_t run = 1024;
    const size_t n = block_.size();
    const size_t grain = grain_for(8 * distances_.cost(), 64);
    const auto better = [&](size_t held, size_t found) {
      return found < n && (held == n || costs_[found] < costs_[held]) ? found : held;
    };
    parts_.assign(ceil_div(n, grain), {n, 0});
    runner_.ranges(n, grain, [&](const Range& range) {
      auto [best, largest] = parts_[range.task];
      for (size_t first = range.begin; first < range.end; first += run) {
        const Range some{first, std::min(range.end, first + run)};
        const size_t lanes = round_up(some.size(), strip_rows);
        alignas(64) double values[run];
        distances_.tile(block_, {mover, mover + 1}, block_, some, values, 0);
        distances_.finish(values, lanes);
        const size_t found =
            simd::kernels().merges.splinter({&totals_[first], &selves_[first], &to_group_[first],
                                             &costs_[first], weight, rest, group},
                                            values, lanes, &largest);
        if (found < lanes) best = better(best, first + found);
      }
      parts_[range.task] = {best, largest};
    });
    size_t best = n;
    for (const auto& [found, largest] : parts_) {
      best = better(best, found);
      farthest = std::max(farthest, largest);
    }
    return best < n ? best : mover;
  }

  const Distances& distances_;
  Runner& runner_;
  Buffer<Member> members_;

  // The cluster being split.
  Block block_;
  Block worn_;
  Buffer<Index> rows_;
  Buffer<double> totals_;
  Buffer<double> selves_;
  Buffer<double> to_group_;
  Buffer<double> costs_;
  Buffer<Member> spare_;
  std::vector<std::pair<size_t, double>> parts_;
};

}  // namespace

Buffer<Edge> divide(const Distances& distances, const Leaves& leaves, Runner& runner) {
  runner.stage("distances");
  Divider divider(distances, leaves, runner);
  runner.stage("splitting");
  Buffer<Edge> splits;
  std::vector<Index> parents;
  double settled = 0;
  for (std::vector<std::pair<Range, Index>> waiting{{{0, leaves.size()}, none}};
       !waiting.empty();) {
    const auto [cluster, parent] = waiting.back();
    waiting.pop_back();
    if (cluster.size() < 2) continue;
    const auto [count, farthest] = divider.split(cluster);
    const size_t middle = cluster.begin + count;
    const auto own = static_cast<Index>(splits.size());
    splits.push_back({divider.row(cluster.begin), divider.row(middle), farthest});
    parents.push_back(parent);
    waiting.insert(waiting.end(), {{{cluster.begin, middle}, own}, {{middle, cluster.end}, own}});
    settled += static_cast<double>(count * (cluster.size() - count));
    if (cluster.size() > 64)
      runner.advance(2 * settled / square(static_cast<double>(leaves.size())));
  }
  // A cluster's farthest pair has a row in the splinter group, or else lies in the rest.
  for (size_t i = splits.size(); i-- > 1;)
    splits[parents[i]].weight = std::max(splits[parents[i]].weight, splits[i].weight);
  std::ranges::reverse(splits);
  sort_edges(splits, runner);
  return splits;
}

}  // namespace botrys
