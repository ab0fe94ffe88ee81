#include "hierarchy/contraction.hpp"

#include "hierarchy/chain.hpp"

namespace botrys {
namespace {

/// A cluster lists the points that all its members list, each at its greatest distance. Another
/// cluster is either wholly listed, and its distance known, or further than the least of the
/// members' reaches.
class ListedClusters {
 public:
  ListedClusters(const NeighborLists& lists, size_t width, Runner& runner)
      : cluster_of(lists.size()),
        width_(width),
        lists_(lists.size() * width),
        clusters_(lists.size()),
        next_member_(lists.size()),
        tallies_(lists.size()) {
    runner.items(lists.size(), [&](size_t point) {
      std::ranges::copy(lists[point], &lists_[point * width]);
      clusters_[point] = {lists.reach[point], static_cast<Index>(lists[point].size()), 1};
      cluster_of[point] = next_member_[point] = static_cast<Index>(point);
      tallies_[point] = {0, 0};
    });
  }

  Neighbor nearest(Index cluster) {
    Neighbor best{infinity, none};
    for (const auto [distance, point] : list(cluster)) {
      const Index other = cluster_of[point];
      Tally& tally = tallies_[other];
      tally = {std::max(tally.distance, distance), tally.count + 1};
      if (tally.count == clusters_[other].size && tally.distance < best.distance)
        best = {tally.distance, other};
    }
    for (const Neighbor& listed : list(cluster)) tallies_[cluster_of[listed.point]] = {0, 0};
    return best.distance <= clusters_[cluster].reach ? best : Neighbor{infinity, none};
  }

  void merge(Index kept, Index gone) {
    for (const auto [distance, point] : list(gone)) tallies_[point] = {distance, 1};
    const std::span<Neighbor> shared = list(kept);
    Index count = 0;
    for (const auto [distance, point] : shared) {
      shared[count] = {std::max(distance, tallies_[point].distance), point};
      count += tallies_[point].count;
    }
    for (const Neighbor& listed : list(gone)) tallies_[listed.point] = {0, 0};
    clusters_[kept] = {std::min(clusters_[kept].reach, clusters_[gone].reach), count,
                       clusters_[kept].size + clusters_[gone].size};
    for (Index member = gone; cluster_of[member] == gone; member = next_member_[member])
      cluster_of[member] = kept;
    std::swap(next_member_[kept], next_member_[gone]);
  }

  Buffer<Index> cluster_of;

 private:
  struct Cluster {
    double reach;
    Index listed;
    Index size;
  };
  struct Tally {
    double distance;
    Index count;
  };

  std::span<Neighbor> list(Index cluster) {
    return {&lists_[cluster * width_], static_cast<size_t>(clusters_[cluster].listed)};
  }

  size_t width_;
  Buffer<Neighbor> lists_;
  Buffer<Cluster> clusters_;
  /// Each cluster's members form a ring.
  Buffer<Index> next_member_;
  /// All zero between calls.
  Buffer<Tally> tallies_;
};

}  // namespace

Buffer<Index> contract(const NeighborLists& lists, size_t width, Buffer<Edge>& merges,
                       Runner& runner) {
  runner.stage("merging neighbours");
  ListedClusters clusters(lists, width, runner);
  follow_chains(clusters, lists.size(), merges, runner);
  return std::move(clusters.cluster_of);
}

}  // namespace botrys
