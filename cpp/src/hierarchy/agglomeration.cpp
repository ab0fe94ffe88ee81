#include "hierarchy/agglomeration.hpp"

#include <queue>
#include <utility>

#include "base/check.hpp"
#include "base/sort.hpp"

namespace botrys {
namespace {

Buffer<Index> remaining(size_t n, View<Edge> merges, Runner& runner) {
  std::vector<bool> gone(n);
  for (const Edge& merge : merges) gone[merge.b] = true;
  return indices_where(n, runner, [&](size_t cluster) { return !gone[cluster]; });
}

Edge pair_of(Index cluster, const Neighbor& nearest) {
  return {std::min(cluster, nearest.point), std::max(cluster, nearest.point), nearest.distance};
}

/// Many nearest-neighbour chains at once. A cluster whose nearest has merged is stale: its old
/// distance is still a lower bound. It is searched for again when a chain leads to it, and
/// otherwise only as merges pay for it, since one hub can be the nearest of all, merge after merge.
class Chains {
 public:
  Chains(Agglomeration& clusters, Buffer<Index> present)
      : clusters_(clusters),
        asked_(std::move(present)),
        nearest_(clusters.size()),
        states_(clusters.size(), State::gone),
        last_links_(clusters.size(), no_link) {
    links_.reserve(4 * asked_.size());
  }

  [[nodiscard]] bool is_stuck() const { return asked_.empty(); }

  View<Edge> round(size_t most) {
    clusters_.find_nearest(asked_, nearest_.data());
    for (const Index cluster : asked_) {
      states_[cluster] = State::known;
      if (const Index other = nearest_[cluster].point; other != none) {
        links_.push_back(
            {cluster, std::exchange(last_links_[other], static_cast<Link>(links_.size()))});
      }
    }
    choose_pairs(most);
    if (!pairs_.empty()) clusters_.merge(pairs_);
    choose_queries();
    return pairs_;
  }

 private:
  enum class State : std::uint8_t { known, stale, asked, gone };
  /// The clusters that have found one cluster nearest form a list.
  using Link = std::size_t;
  static constexpr Link no_link = ~Link{0};
  struct Admirer {
    Index cluster;
    Link earlier;
  };
  static constexpr size_t searches_per_merge = 4;

  void choose_pairs(size_t most) {
    pairs_.clear();
    for (const Index cluster : asked_) {
      const auto [distance, other] = nearest_[cluster];
      if (other == none || states_[cluster] > State::stale || states_[other] > State::stale)
        continue;
      if ((nearest_[other].distance < distance && nearest_[other].point != cluster) ||
          pairs_.size() == most)
        continue;
      const Edge& pair = pairs_.emplace_back(pair_of(cluster, nearest_[cluster]));
      states_[pair.a] = State::asked;
      states_[pair.b] = State::gone;
    }
  }

  void choose_queries() {
    next_.clear();
    const auto ask = [&](Index cluster) {
      if (cluster == none || states_[cluster] != State::stale) return;
      states_[cluster] = State::asked;
      next_.push_back(cluster);
    };
    for (const Edge& pair : pairs_) {
      next_.push_back(pair.a);
      disappoint_admirers(pair.a);
      disappoint_admirers(pair.b);
    }
    for (const Index cluster : asked_) {
      if (states_[cluster] == State::known) ask(nearest_[cluster].point);
    }
    const size_t most = std::max<size_t>(next_.size() + searches_per_merge * pairs_.size(), 1);
    for (; next_.size() < most && !backlog_.empty(); backlog_.pop_back()) ask(backlog_.back());
    asked_.swap(next_);
  }

  void disappoint_admirers(Index merged) {
    for (Link link = std::exchange(last_links_[merged], no_link); link != no_link;
         link = links_[link].earlier) {
      const Index admirer = links_[link].cluster;
      if (states_[admirer] != State::known || nearest_[admirer].point != merged) continue;
      states_[admirer] = State::stale;
      nearest_[admirer].point = none;
      backlog_.push_back(admirer);
    }
  }

  Agglomeration& clusters_;
  Buffer<Index> asked_;
  Buffer<Index> next_;
  Buffer<Index> backlog_;
  Buffer<Edge> pairs_;
  Buffer<Neighbor> nearest_;
  Buffer<State> states_;
  Buffer<Link> last_links_;
  Buffer<Admirer> links_;
};

}  // namespace

void merge_reciprocal_pairs(Agglomeration& clusters, size_t leave, Buffer<Edge>& merges,
                            Runner& runner) {
  const size_t n = clusters.size();
  merges.reserve(n);
  if (merges.size() + leave >= n) return;
  Chains chains(clusters, remaining(n, merges, runner));
  runner.stage("merging clusters");
  while (merges.size() + leave < n && !chains.is_stuck()) {
    runner.advance(static_cast<double>(merges.size()) / n);
    const View<Edge> pairs = chains.round(n - leave - merges.size());
    merges.insert(merges.end(), pairs.begin(), pairs.end());
  }
}

// Each cluster has one entry in a heap, which is no more than its distance to any cluster that was
// there when it searched. So of every pair, the one that searched later bounds their distance.
void merge_closest_pairs(Agglomeration& clusters, size_t leave, Buffer<Edge>& merges,
                         Runner& runner) {
  constexpr size_t most_searches = 64;
  constexpr Index never = std::numeric_limits<Index>::max();
  struct Entry {
    double distance;
    Index cluster;
    /// The number of merges before its search, and before it was made.
    Index time;
    Index birth;
    /// Of equals the oldest is first, so that tied clusters grow evenly.
    bool operator<(const Entry& other) const {
      if (distance != other.distance) return distance > other.distance;
      return std::pair(birth, cluster) > std::pair(other.birth, other.cluster);
    }
  };
  const size_t n = clusters.size();
  merges.reserve(n);
  Buffer<Index> asked = remaining(n, merges, runner);
  Buffer<Neighbor> nearest(n);
  Buffer<Index> changed(n, 0);
  std::priority_queue<Entry, Buffer<Entry>> heap;
  runner.stage("merging clusters");
  while (merges.size() + leave < n) {
    const auto now = static_cast<Index>(merges.size());
    if (now % 16 == 0) runner.advance(static_cast<double>(now) / n);
    clusters.find_nearest(asked, nearest.data());
    for (const Index cluster : asked) {
      if (nearest[cluster].point != none)
        heap.push({nearest[cluster].distance, cluster, now, changed[cluster]});
    }
    asked.clear();
    for (; !heap.empty() && asked.size() < most_searches; heap.pop()) {
      const Entry& top = heap.top();
      if (changed[top.cluster] > top.time) continue;
      if (changed[nearest[top.cluster].point] <= top.time) break;
      asked.push_back(top.cluster);
    }
    if (!asked.empty()) continue;
    if (heap.empty()) return;
    const Edge& pair =
        merges.emplace_back(pair_of(heap.top().cluster, nearest[heap.top().cluster]));
    heap.pop();
    clusters.merge({&pair, 1});
    changed[pair.a] = now + 1;
    changed[pair.b] = never;
    asked.push_back(pair.a);
  }
}

void require_one_cluster(const Buffer<Edge>& merges, size_t n) {
  require(merges.size() + 1 == n,
          "the distances between clusters overflow. Rescale the data or the weights");
}

}  // namespace botrys
