// The condensed tree, built upwards: all edges of one length at once.
#include <utility>

#include "base/memory.hpp"
#include "base/sort.hpp"
#include "hdbscan/steps.hpp"

namespace botrys {
namespace {

/// Rows join into groups. A group that grows large enough, or meets a cluster, has entered that
/// cluster, and from then on stands for it. Clusters that meet make a parent.
class Condenser {
 public:
  Condenser(size_t n, Weights weights, double min_size, Runner& runner)
      : min_size_(min_size), groups_(n) {
    runner.items(n, [&](size_t row) {
      groups_[row] = {static_cast<Index>(row), none, weight_of(weights, row)};
    });
  }

  /// Joins the two rows of each pair, which may be one row.
  void join(View<Index> ends, double distance) {
    if (ends.size() == 2) {
      const Part a = part_of(ends[0]);
      const Part b = part_of(ends[1]);
      const Part both[] = {a, b};
      return unite(std::span(both, a == b ? 1 : 2), distance);
    }
    // The parts that the edges connect, found with a union-find of their own.
    parts_.clear();
    links_.clear();
    const auto place_of = [&](Index row) {
      const Part part = part_of(row);
      Index& place = places_[slot_of(part)];
      if (place == none) {
        links_.push_back(place = static_cast<Index>(parts_.size()));
        parts_.push_back(part);
      }
      return root_of(place);
    };
    for (size_t i = 0; i < ends.size(); i += 2) {
      const auto [low, high] = std::minmax({place_of(ends[i]), place_of(ends[i + 1])});
      links_[high] = low;
    }
    // Each root heads a list of its parts.
    next_.assign(parts_.size(), none);
    for (Index place = 0; place < std::ssize(parts_); ++place) {
      places_[slot_of(parts_[place])] = none;
      if (const Index root = root_of(place); root != place)
        next_[place] = std::exchange(next_[root], place);
    }
    for (Index root = 0; root < std::ssize(parts_); ++root) {
      if (links_[root] != root) continue;
      joined_.clear();
      for (Index place = root; place != none; place = next_[place])
        joined_.push_back(parts_[place]);
      unite(joined_, distance);
    }
  }

  void touch(Index row) const {
    static_cast<void>(*static_cast<const volatile Index*>(&groups_[row].parent));
  }

  Condensed finish(Runner& runner) {
    const size_t n = groups_.size();
    if (clusters_.empty()) {
      clusters_.push_back({none, 0, infinity, groups_[group_of(0)].value, 0, infinity, infinity});
      groups_[group_of(0)] = {group_of(0), 0, infinity};
    }
    const auto last = static_cast<Index>(clusters_.size() - 1);
    Condensed result;
    CondensedTree& tree = result.tree;
    for (size_t i = clusters_.size(); i-- > 0;) {
      const Cluster& cluster = clusters_[i];
      tree.parents.push_back(cluster.parent == none ? none : last - cluster.parent);
      tree.births.push_back(cluster.birth);
      tree.sizes.push_back(cluster.size);
      tree.stabilities.push_back(cluster.stability);
      result.deaths.push_back(cluster.death);
      result.peaks.push_back(std::min(cluster.peak, cluster.birth));
    }
    tree.row_clusters = filled<Index>(n);
    tree.row_distances = filled<double>(n);
    runner.items(n, [&](size_t row) {
      size_t root = row;
      while (std::cmp_not_equal(groups_[root].parent, root)) root = groups_[root].parent;
      tree.row_clusters[row] = last - groups_[root].cluster;
      tree.row_distances[row] = groups_[root].value;
    });
    return result;
  }

 private:
  struct Group {
    Index parent;
    /// Of a root: the cluster that it has entered, and the distance then; or `none` and its weight.
    Index cluster;
    double value;
  };
  struct Cluster {
    Index parent;
    /// Itself, or an ancestor.
    Index above;
    double birth;
    double size;
    /// Until its birth: the sum of its rows' densities, each as it enters.
    double stability;
    double death;
    double peak;
  };
  struct Part {
    Index number;
    bool is_cluster;
    bool operator==(const Part&) const = default;
  };

  Index group_of(Index row) {
    while (groups_[row].parent != row)
      row = groups_[row].parent = groups_[groups_[row].parent].parent;
    return row;
  }

  Part part_of(Index row) {
    const Index group = group_of(row);
    Index cluster = groups_[group].cluster;
    if (cluster == none) return {group, false};
    while (clusters_[cluster].above != cluster)
      cluster = clusters_[cluster].above = clusters_[clusters_[cluster].above].above;
    return {cluster, true};
  }

  [[nodiscard]] size_t slot_of(Part part) {
    const size_t slot = part.number + (part.is_cluster ? groups_.size() : 0);
    if (slot >= places_.size()) places_.resize(2 * slot + 1, none);
    return slot;
  }

  Index root_of(Index place) {
    while (links_[place] != place) place = links_[place] = links_[links_[place]];
    return place;
  }

  void unite(View<Part> parts, double distance) {
    double weight = 0;
    size_t n_clusters = 0;
    Index cluster = none;
    for (const auto [number, is_cluster] : parts) {
      weight += is_cluster ? 0 : groups_[number].value;
      n_clusters += is_cluster ? 1 : 0;
      cluster = is_cluster ? number : cluster;
    }
    if (n_clusters == 0 && weight < min_size_) {
      const Index root =
          std::ranges::max(parts, {}, [&](Part part) { return groups_[part.number].value; }).number;
      for (const Part part : parts) groups_[part.number].parent = root;
      groups_[root].value = weight;
      return;
    }
    if (n_clusters != 1) {
      cluster = static_cast<Index>(clusters_.size());
      for (const Part part : parts) {
        if (part.is_cluster) weight += adopt(clusters_[part.number], cluster, distance);
      }
      clusters_.push_back({none, cluster, infinity, 0, 0, distance, infinity});
    }
    for (const Part part : parts) {
      if (!part.is_cluster) groups_[part.number] = {part.number, cluster, distance};
    }
    if (weight == 0) return;
    Cluster& own = clusters_[cluster];
    own.size += weight;
    own.stability += weight / distance;
    if (distance > 0) own.peak = std::min(own.peak, distance);
  }

  /// Returns the child's size.
  static double adopt(Cluster& child, Index parent, double distance) {
    child.parent = child.above = parent;
    child.birth = distance;
    child.stability = std::max(child.stability - child.size / distance, 0.0);
    return child.size;
  }

  double min_size_;
  Buffer<Group> groups_;
  std::vector<Cluster> clusters_;

  // For edges that tie. `places_` is all `none` between calls.
  std::vector<Index> places_;
  std::vector<Part> parts_;
  std::vector<Index> links_;
  std::vector<Index> next_;
  std::vector<Part> joined_;
};

}  // namespace

Condensed condense(const ReachabilityView& tree, Weights weights, double min_cluster_size,
                   Runner& runner) {
  runner.stage("condensing");
  const size_t n = tree.core_distances.size();
  Condenser condenser(n, weights, min_cluster_size, runner);
  // A row that is a cluster by its own weight is one from its core distance, as its copies would
  // be.
  Buffer<Index> heavy = indices_where(weights.size(), runner,
                                      [&](size_t row) { return weights[row] >= min_cluster_size; });
  sort_by_value(heavy, runner, [&](Index row) { return tree.core_distances[row]; });
  std::vector<Index> ends;
  constexpr size_t ahead = 16;
  for (size_t edge = 0, next = 0, levels = 0; edge + 1 < n || next < heavy.size(); ++levels) {
    if (levels % 65'536 == 0) runner.advance(static_cast<double>(edge) / n);
    const double distance =
        std::min(edge + 1 < n ? tree.lengths[edge] : infinity,
                 next < heavy.size() ? tree.core_distances[heavy[next]] : infinity);
    const size_t first = edge;
    for (; edge + 1 < n && tree.lengths[edge] == distance; ++edge) {
      for (size_t end = 0; end < 2; ++end)
        condenser.touch(tree.ends[2 * std::min(edge + ahead, n - 2) + end]);
    }
    const View<Index> pairs = tree.ends.subspan(2 * first, 2 * (edge - first));
    ends.clear();
    for (; next < heavy.size() && tree.core_distances[heavy[next]] == distance; ++next)
      ends.insert(ends.end(), 2, heavy[next]);
    if (!ends.empty()) ends.insert(ends.end(), pairs.begin(), pairs.end());
    condenser.join(ends.empty() ? pairs : ends, distance);
  }
  return condenser.finish(runner);
}

}  // namespace botrys
