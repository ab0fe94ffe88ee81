#include "density/indexed.hpp"

namespace botrys {
namespace {

/// What is known of the core points, a leaf or a node at a time.
struct Cores {
  /// For each leaf: its core points.
  Buffer<Mask> of_leaf;
  /// For each core point: those of its leaf that it is linked to within the leaf.
  Buffer<Mask> group;
  /// For each node: a point whose set holds all its core points, or one of these.
  Buffer<Shared<Index>> envoy;
  static constexpr Index unknown = -1;
  static constexpr Index no_cores = -2;
};

/// Weighs each query's neighbours until they are enough.
struct Counter : Visitor {
  static constexpr bool needs_distances = false;
  Search& search;
  Weights weights;
  double core_weight;
  Index own;
  Mask* adjacent;
  Mask accompanied = 0;
  double totals[64] = {};

  void found(const Leaf& leaf, size_t query, Mask hits, const double* /*distances*/) {
    if (leaf.id == own) adjacent[query] = hits;
    accompanied |= Mask{leaf.id != own || hits != bit(query)} << query;
    if (weights.empty()) {
      totals[query] += std::popcount(hits);
    } else {
      for_each_lane(hits, [&](size_t lane) { totals[query] += weights[leaf.first + lane]; });
    }
    search.active &= ~(Mask{totals[query] >= core_weight} << query);
  }
};

/// Turns the core points' neighbours within a leaf into their groups, and joins each group.
void group_within_leaf(const Leaf& leaf, Cores& cores, UnionFind& sets) {
  const Mask core = cores.of_leaf[leaf.id];
  Mask* adjacent = &cores.group[leaf.first];
  Index envoy = Cores::no_cores;
  for (Mask rest = core; rest != 0;) {
    const size_t lead = lowest_lane(rest);
    Mask group = bit(lead);
    for (Mask spread = 0; spread != group && group != rest;) {
      const Mask fresh = group & ~std::exchange(spread, group);
      for_each_lane(fresh, [&](size_t lane) { group |= adjacent[lane] & rest; });
    }
    const auto root = static_cast<Index>(leaf.first + lead);
    for_each_lane(group, [&](size_t lane) {
      adjacent[lane] = group;
      sets.attach(static_cast<Index>(leaf.first + lane), root);
    });
    envoy = group == core ? root : Cores::unknown;
    rest &= ~group;
  }
  cores.envoy[leaf.id].set(envoy);
}

/// Joins a leaf's groups to those in range in later leaves, skipping all that is already joined.
class Linker : public Visitor {
 public:
  static constexpr bool needs_distances = false;

  Linker(const NeighborIndex& index, const Leaf& own, Cores& cores, UnionFind& sets)
      : index_(index), own_(own), own_end_(index.node(own.id).end), cores_(cores), sets_(sets) {}

  Mask wanted(Index id, Mask queries) {
    const Node node = index_.node(id);
    if (node.end <= own_end_) return 0;
    const Index envoy = envoy_of(id, node);
    if (envoy == Cores::no_cores) return 0;
    if (envoy == Cores::unknown) return queries;
    const Index root = sets_.find(envoy);
    for (Mask rest = queries; rest != 0;) {
      const size_t point = own_.first + lowest_lane(rest);
      if (sets_.find(static_cast<Index>(point)) == root) queries &= ~cores_.group[point];
      rest &= ~cores_.group[point];
    }
    return queries;
  }

  Mask targets(const Leaf& leaf, size_t query) {
    if (std::exchange(leaf_, leaf.id) != leaf.id) started_ = 0;
    const size_t lead = lowest_lane(cores_.group[own_.first + query]);
    if ((started_ & bit(lead)) == 0) unlinked_[lead] = cores_.of_leaf[leaf.id];
    started_ |= bit(lead);
    return unlinked_[lead];
  }

  void found(const Leaf& leaf, size_t query, Mask hits, const double* /*distances*/) {
    Mask& unlinked = unlinked_[lowest_lane(cores_.group[own_.first + query])];
    for (; hits != 0; hits &= unlinked) {
      const size_t other = leaf.first + lowest_lane(hits);
      sets_.unite(static_cast<Index>(own_.first + query), static_cast<Index>(other));
      unlinked &= ~cores_.group[other];
    }
  }

 private:
  /// Learns the envoy from the children's, or a leaf's groups, if they have come to agree.
  Index envoy_of(Index id, const Node& node) {
    Index envoy = cores_.envoy[id].get();
    if (envoy != Cores::unknown) return envoy;
    envoy = Cores::no_cores;
    const auto agrees = [&](Index other) {
      if (envoy == Cores::no_cores) envoy = other;
      return other == Cores::no_cores ||
             (other != Cores::unknown && sets_.find(other) == sets_.find(envoy));
    };
    if (node.is_leaf()) {
      const size_t first = index_.leaf(id).first;
      for (Mask rest = cores_.of_leaf[id]; rest != 0;
           rest &= ~cores_.group[first + lowest_lane(rest)]) {
        if (!agrees(static_cast<Index>(first + lowest_lane(rest)))) return Cores::unknown;
      }
    } else if (!agrees(cores_.envoy[node.child].get()) ||
               !agrees(cores_.envoy[node.child + 1].get())) {
      return Cores::unknown;
    }
    cores_.envoy[id].set(envoy);
    return envoy;
  }

  const NeighborIndex& index_;
  Leaf own_;
  Index own_end_;
  Cores& cores_;
  UnionFind& sets_;
  /// For each group's first lane: the core points of the leaf being visited that it has not joined.
  Index leaf_ = none;
  Mask started_ = 0;
  Mask unlinked_[64];
};

}  // namespace

CoreLabels label_core_points(const NeighborIndex& index, double radius, Weights weights,
                             double core_weight, Runner& runner) {
  const size_t n = index.size();
  Cores cores{Buffer<Mask>(index.n_nodes()), Buffer<Mask>(n),
              Buffer<Shared<Index>>(index.n_nodes())};
  CoreLabels result{Buffer<Label>(n + 64), Buffer<Mask>(index.n_nodes())};
  std::fill(result.labels.data() + n, result.labels.data() + result.labels.size(), not_core);
  runner.items(index.n_nodes(), [&](size_t node) { cores.envoy[node].set(Cores::unknown); });
  UnionFind sets(n, runner);

  runner.stage("finding core rows");
  for_each_leaf(index, runner, [&](Search& search, const Leaf& leaf, size_t /*worker*/) {
    search.begin(index, leaf);
    std::ranges::fill(search.radius, radius);
    Counter counter{{}, search, weights, core_weight, leaf.id, &cores.group[leaf.first]};
    search.own_leaf(counter);
    search.other_leaves(counter);
    const Mask core = cores.of_leaf[leaf.id] = leaf.members & ~search.active;
    result.fringe[leaf.id] = search.active & counter.accompanied;
    for_each_lane(leaf.members, [&](size_t lane) {
      result.labels[leaf.first + lane] = (core & bit(lane)) != 0 ? 0 : not_core;
    });
    group_within_leaf(leaf, cores, sets);
  });

  runner.stage("linking");
  for_each_leaf(index, runner, [&](Search& search, const Leaf& leaf, size_t /*worker*/) {
    if (cores.of_leaf[leaf.id] == 0) return;
    search.begin(index, leaf);
    search.active = cores.of_leaf[leaf.id];
    std::ranges::fill(search.radius, radius);
    Linker linker(index, leaf, cores, sets);
    search.other_leaves(linker);
  });
  number_clusters(sets, index.rows(), std::span(result.labels).first(n), runner);
  return result;
}

}  // namespace botrys
