#include "hierarchy/contraction.hpp"

#include <utility>

#include "hierarchy/agglomeration.hpp"

namespace botrys {
namespace {

/// A pair that a point does not list is beyond that point's reach. So the distance to another
/// cluster is known if all their pairs are listed, and otherwise has a lower bound.
class ListedClusters : public Agglomeration {
 public:
  ListedClusters(const NeighborLists& lists, Members& members, Runner& runner)
      : lists_(lists), members_(members), runner_(runner), reach_(lists.reach), scratch_(runner) {
    if (!members.is_farthest()) members.distances.finish(reach_.data(), reach_.size());
  }

  [[nodiscard]] size_t size() const override { return members_.size(); }

  void find_nearest(View<Index> clusters, Neighbor* nearest) override {
    runner_.ranges(clusters.size(), grain_for(512), [&](const Range& range) {
      Scratch& scratch = scratch_[range.worker];
      scratch.tallies.resize(size());
      for (const Index cluster : clusters.subspan(range.begin, range.size())) {
        nearest[cluster] =
            members_.is_farthest() ? by_farthest(cluster, scratch) : by_mean(cluster, scratch);
      }
    });
  }

  void merge(View<Edge> pairs) override {
    runner_.ranges(pairs.size(), grain_for(64), [&](const Range& range) {
      for (const Edge& pair : pairs.subspan(range.begin, range.size()))
        members_.merge(pair.a, pair.b);
    });
  }

 private:
  /// Of the listed pairs with another cluster: their number, their part of the linkage, and the
  /// part of the mean reach that is theirs.
  struct Tally {
    size_t count = 0;
    double value = 0;
    double reach = 0;
  };
  struct Scratch {
    /// All zero between searches.
    std::vector<Tally> tallies;
    Buffer<Index> met;
    Buffer<double> finished;
  };

  /// Calls add(tally, place in the list) for a point's list, and returns the new end of `met`.
  template <class Add>
  Index* tally(Index point, Index* met, Scratch& scratch, const Add& add) const {
    const View<Neighbor> list = lists_[point];
    for (size_t i = 0; i < list.size(); ++i) {
      *met = members_.cluster_of[list[i].point];
      Tally& tally = scratch.tallies[*met];
      met += tally.count++ == 0 ? 1 : 0;
      add(tally, i);
    }
    return met;
  }

  /// No cluster that was not met is nearer than `floor`.
  template <class Bound>
  Neighbor choose(Index cluster, const Index* end, double floor, Scratch& scratch,
                  const Bound& bound) const {
    Neighbor best{infinity, none};
    const auto own = static_cast<size_t>(members_.counts[cluster]);
    for (const Index other : View<Index>(scratch.met.data(), end)) {
      const Tally tally = std::exchange(scratch.tallies[other], {});
      if (other == cluster) continue;
      if (tally.count < own * members_.counts[other]) {
        floor = std::min(floor, bound(tally));
      } else if (tally.value < best.distance) {
        best = {tally.value, other};
      }
    }
    return best.distance <= floor ? best : Neighbor{floor, none};
  }

  Neighbor by_farthest(Index cluster, Scratch& scratch) const {
    Index* met = room(scratch.met, size() + 1);
    double reach = infinity;
    members_.for_each(cluster, [&](Index point) {
      reach = std::min(reach, reach_[point]);
      met = tally(point, met, scratch, [list = lists_[point]](Tally& tally, size_t i) {
        tally.value = std::max(tally.value, list[i].distance);
      });
    });
    return choose(cluster, met, reach, scratch, [&](const Tally& /*tally*/) { return reach; });
  }

  Neighbor by_mean(Index cluster, Scratch& scratch) const {
    Index* met = room(scratch.met, size() + 1);
    double reach = 0;
    members_.for_each(cluster, [&](Index point) {
      const View<Neighbor> list = lists_[point];
      double* finished = room(scratch.finished, list.size());
      std::ranges::transform(list, finished, &Neighbor::distance);
      members_.distances.finish(finished, list.size());
      const double share = members_.shares[point];
      const double own_reach = std::max(reach_[point], 0.0);
      reach += share * own_reach;
      met = tally(point, met, scratch, [&](Tally& tally, size_t i) {
        const double weight = share * members_.shares[list[i].point];
        tally.value += weight * finished[i];
        tally.reach += weight * own_reach;
      });
    });
    return choose(cluster, met, reach, scratch, [&](const Tally& tally) {
      return tally.value + std::max(reach * (1 - 1e-13) - tally.reach, 0.0);
    });
  }

  const NeighborLists& lists_;
  Members& members_;
  Runner& runner_;
  /// In the linkage's own values.
  Buffer<double> reach_;
  PerWorker<Scratch> scratch_;
};

}  // namespace

void contract(const NeighborLists& lists, Members& members, Buffer<Edge>& merges, Runner& runner) {
  ListedClusters clusters(lists, members, runner);
  merge_reciprocal_pairs(clusters, 1, merges, runner);
}

}  // namespace botrys
