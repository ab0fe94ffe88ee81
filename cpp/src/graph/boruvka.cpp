#include "graph/boruvka.hpp"

#include <utility>

#include "base/sort.hpp"
#include "base/union_find.hpp"
#include "neighbors/search.hpp"

namespace botrys {
namespace {

/// In each round every component takes its lightest outgoing edge. Edges of equal weight are
/// ordered by their ends, so the forest does not depend on which thread found what.
class Boruvka {
 public:
  Boruvka(const NeighborIndex& index, const NeighborLists& lists, bool mutual, double limit,
          Runner& runner)
      : index_(index),
        lists_(lists),
        mutual_(mutual),
        limit_(limit),
        runner_(runner),
        n_(index.size()),
        sets_(n_, runner),
        component_(n_ + 64),
        exits_(n_),
        exit_weights_(n_),
        known_(n_),
        with_exits_(index.n_nodes()),
        lightest_(n_),
        winners_(n_),
        edges_(n_),
        successors_(n_),
        finders_(runner) {
    std::fill(component_.data() + n_, component_.data() + component_.size(), none);
    runner.items(n_, [&](size_t point) {
      component_[point] = exits_[point] = static_cast<Index>(point);
      exit_weights_[point] = 0;
      known_[point] = core(point) < infinity ? lists.reach[point] : infinity;
      edges_[point].a = none;
    });
    for (const Index leaf : index.leaves()) with_exits_[leaf] = index.leaf(leaf).members;
    roots_.assign(component_.begin(), component_.begin() + static_cast<std::ptrdiff_t>(n_));
  }

  /// Gathers tied edges unless `most_ties` is 0, and returns false if there were more.
  bool run(size_t most_ties) {
    most_ties_ = most_ties;
    runner_.stage("spanning tree");
    while (roots_.size() > 1) {
      runner_.advance(1 - std::log2(roots_.size()) / std::log2(n_));
      runner_.items(roots_.size(), [&](size_t i) {
        lightest_[roots_[i]].set(infinity);
        winners_[roots_[i]].set(none);
      });
      consult_lists();
      search();
      if (n_ties_.get() > most_ties_) return false;
      merge();
    }
    return true;
  }

  Buffer<Edge> forest() && {
    std::erase_if(edges_, [](const Edge& edge) { return edge.a == none; });
    return std::move(edges_);
  }

  Buffer<Edge> ties() {
    Buffer<Edge> all;
    for (size_t worker = 0; worker < runner_.workers(); ++worker) {
      all.insert(all.end(), finders_[worker].ties.begin(), finders_[worker].ties.end());
    }
    return all;
  }

 private:
  /// Searches for the exits of one leaf's points.
  struct Finder : Visitor {
    Boruvka* state = nullptr;
    Search* search = nullptr;
    size_t first = 0;
    Mask with_exits = 0;
    /// The lanes that share each lane's component.
    Mask kin[64];
    /// The last answer of `targets`.
    Index cached_leaf = none;
    Index cached_component = none;
    Mask cached_targets = 0;
    std::vector<Edge> offers;
    std::vector<Edge> ties;

    [[nodiscard]] Mask wanted(Index node, Mask queries) const {
      const Index component = state->node_components_[node];
      if (component == none) return queries;
      return queries & ~simd::kernels().equal_lanes(&state->component_[first], component);
    }

    Mask targets(const Leaf& leaf, size_t query) {
      const Index component = state->component_[first + query];
      if (leaf.id != cached_leaf || component != cached_component) {
        cached_leaf = leaf.id;
        cached_component = component;
        cached_targets =
            leaf.members & ~simd::kernels().equal_lanes(&state->component_[leaf.first], component);
      }
      return cached_targets;
    }

    void found(const Leaf& leaf, size_t query, Mask hits, const double* distances) {
      const size_t point = first + query;
      double radius = search->radius[query];
      for_each_lane(hits, [&](size_t lane) {
        const auto other = static_cast<Index>(leaf.first + lane);
        const double weight = state->weight(point, other, distances[lane]);
        if (weight > radius || weight == infinity) return;
        state->offer(point, other, weight);
        radius = std::min(radius, state->widened(weight));
        if (state->most_ties_ > 0 && distances[lane] == weight) {
          offers.push_back({static_cast<Index>(point), other, weight});
        }
      });
      if (state->exits_[point] != none) with_exits |= bit(query);
      Shared<double>& lightest = state->lightest_[state->component_[point]];
      lightest.lower(state->exit_weights_[point]);
      if (radius == search->radius[query]) return;
      radius = std::min(radius, state->widened(lightest.get()));
      for_each_lane(kin[query] & search->active, [&](size_t lane) {
        search->radius[lane] = radius;
        if (radius <= state->known_[first + lane]) search->active &= ~bit(lane);
      });
      // An inactive query may still be told of hits that were measured with these.
      search->radius[query] = radius;
    }
  };

  [[nodiscard]] double core(size_t point) const { return mutual_ ? lists_.core[point] : 0; }
  [[nodiscard]] double weight(size_t a, size_t b, double distance) const {
    return mutual_ ? std::max({distance, lists_.core[a], lists_.core[b]}) : distance;
  }
  /// How far to look to meet all that may tie with an edge.
  [[nodiscard]] double widened(double weight) const {
    return most_ties_ > 0 ? std::min(limit_, weight * Geometry::tie_factor) : weight;
  }

  void offer(size_t point, Index other, double weight) {
    if (weight < exit_weights_[point] ||
        (weight == exit_weights_[point] && other < exits_[point])) {
      exits_[point] = other;
      exit_weights_[point] = weight;
    }
  }

  /// Calls work(first point, lanes that have an exit), which may change the lanes.
  template <class Work>
  void for_each_leaf_with_exits(const Work& work) {
    runner_.ranges(index_.leaves().size(), grain_for(512), [&](const Range& range) {
      for (const Index leaf : index_.leaves().subspan(range.begin, range.size())) {
        if (with_exits_[leaf] != 0) work(index_.leaf(leaf).first, with_exits_[leaf]);
      }
    });
  }

  /// Replaces an exit that has come to lead into its own component by the list's best, if any.
  void replace_exit(size_t point) {
    if (std::cmp_not_equal(exits_[point], point)) {
      known_[point] =
          std::max(lists_.reach[point], std::min(known_[point], just_below(exit_weights_[point])));
    }
    exits_[point] = none;
    exit_weights_[point] = infinity;
    const View<Neighbor> list = lists_[point];
    for (size_t start = 0; start < list.size() && list[start].distance <= exit_weights_[point];
         start += 64) {
      const Mask outside = lanes_where(first_bits(list.size() - start), [&](size_t i) {
        return component_[list[start + i].point] != component_[point];
      });
      for (Mask rest = outside; rest != 0; rest &= rest - 1) {
        const auto [distance, other] = list[start + lowest_lane(rest)];
        if (distance > exit_weights_[point]) break;
        offer(point, other, weight(point, other, distance));
      }
    }
  }

  void consult_lists() {
    for_each_leaf_with_exits([&](size_t first, Mask& points) {
      const Mask spent = lanes_where(points, [&](size_t lane) {
        return component_[exits_[first + lane]] == component_[first + lane];
      });
      for_each_lane(spent, [&](size_t lane) { replace_exit(first + lane); });
      points &= ~lanes_where(spent, [&](size_t lane) { return exits_[first + lane] == none; });
      for_each_lane(points, [&](size_t lane) {
        lightest_[component_[first + lane]].lower(exit_weights_[first + lane]);
      });
    });
  }

  /// Searches from the points that could have an exit as light as their component's lightest.
  void search() {
    node_components_ = index_.summarize(
        runner_,
        [&](const Node& leaf) {
          const Index component = component_[leaf.begin];
          const Mask same = simd::kernels().equal_lanes(&component_[leaf.begin], component);
          return (~same & first_bits(leaf.size())) == 0 ? component : none;
        },
        [](Index left, Index right) { return left == right ? left : none; });
    for_each_leaf(index_, runner_, [&](Search& search, const Leaf& leaf, size_t worker) {
      const auto radius_of = [&](Index component) { return widened(lightest_[component].get()); };
      const Mask needy = lanes_where(leaf.members, [&](size_t lane) {
        return known_[leaf.first + lane] < radius_of(component_[leaf.first + lane]);
      });
      if (needy == 0 || n_ties_.get() > most_ties_) return;
      Finder& finder = finders_[worker];
      finder.state = this;
      finder.search = &search;
      finder.first = leaf.first;
      finder.cached_leaf = none;
      finder.with_exits = 0;
      for (Mask rest = needy; rest != 0;) {
        const Mask kin =
            rest & simd::kernels().equal_lanes(&component_[leaf.first],
                                               component_[leaf.first + lowest_lane(rest)]);
        const double radius = radius_of(component_[leaf.first + lowest_lane(rest)]);
        for_each_lane(kin, [&](size_t lane) {
          finder.kin[lane] = kin;
          search.radius[lane] = radius;
        });
        rest &= ~kin;
      }
      search.begin(index_, leaf);
      search.active = needy;
      if (node_components_[leaf.id] == none) search.own_leaf(finder);
      search.other_leaves(finder);
      with_exits_[leaf.id] |= finder.with_exits;

      for_each_lane(search.active, [&](size_t lane) {
        known_[leaf.first + lane] = std::max(known_[leaf.first + lane], search.radius[lane]);
      });
      const size_t before = finder.ties.size();
      for (const Edge& edge : finder.offers) {
        if (edge.weight <= search.radius[edge.a - leaf.first]) finder.ties.push_back(edge);
      }
      finder.offers.clear();
      if (finder.ties.size() > before) n_ties_.add(finder.ties.size() - before);
    });
  }

  void merge() {
    const auto ends = [&](Index point) { return std::minmax<Index>({point, exits_[point]}); };
    for_each_leaf_with_exits([&](size_t first, Mask points) {
      const Mask lightest = lanes_where(points, [&](size_t lane) {
        return exit_weights_[first + lane] == lightest_[component_[first + lane]].get();
      });
      for_each_lane(lightest, [&](size_t lane) {
        winners_[component_[first + lane]].lower(
            static_cast<Index>(first + lane),
            [&](Index a, Index b) { return b == none || ends(a) < ends(b); });
      });
    });
    runner_.items(roots_.size(), [&](size_t i) {
      const Index root = roots_[i];
      const Index point = winners_[root].get();
      if (point == none) return;
      const Index other = exits_[point];
      const Index target = component_[other];
      // Of two components that chose one edge, the lower stays a root.
      if (root < target && winners_[target].get() == other && exits_[other] == point) return;
      edges_[root] = {point, other, exit_weights_[point]};
      sets_.attach(root, target);
    });
    runner_.items(roots_.size(), [&](size_t i) { successors_[roots_[i]] = sets_.find(roots_[i]); });
    runner_.items(n_, [&](size_t point) { component_[point] = successors_[component_[point]]; });

    // A component with no exit has none later either, and no other can reach it.
    Buffer<Index> remaining = indices_where(roots_.size(), runner_, [&](size_t i) {
      return component_[roots_[i]] == roots_[i] && winners_[roots_[i]].get() != none;
    });
    runner_.items(remaining.size(), [&](size_t i) { remaining[i] = roots_[remaining[i]]; });
    roots_ = std::move(remaining);
  }

  const NeighborIndex& index_;
  const NeighborLists& lists_;
  bool mutual_;
  double limit_;
  Runner& runner_;
  size_t n_;
  UnionFind sets_;
  Buffer<Index> roots_;
  Buffer<Index> node_components_;

  // For each point: its component, named by a point; its best known exit from it; and a weight up
  // to which all its exits have been weighed.
  Buffer<Index> component_;
  Buffer<Index> exits_;
  Buffer<double> exit_weights_;
  Buffer<double> known_;
  /// For each leaf: its points that have an exit, which in later rounds are few.
  Buffer<Mask> with_exits_;

  // For each component: the weight of its lightest exit, the point that has it, the edge that
  // joined it to another, and the component that it is part of after the round.
  Buffer<Shared<double>> lightest_;
  Buffer<Shared<Index>> winners_;
  Buffer<Edge> edges_;
  Buffer<Index> successors_;

  PerWorker<Finder> finders_;
  Shared<size_t> n_ties_;
  size_t most_ties_ = 0;
};

}  // namespace

Buffer<Edge> spanning_tree(const NeighborIndex& index, const NeighborLists& lists, bool mutual,
                           Runner& runner) {
  Boruvka boruvka(index, lists, mutual, infinity, runner);
  boruvka.run(0);
  return std::move(boruvka).forest();
}

// An edge of some minimum spanning forest ties with the choice of one of its ends' components, in
// the round that joins them or earlier, because each component chooses only one edge.
std::optional<Buffer<Edge>> bridging_edges(const NeighborIndex& index, const NeighborLists& lists,
                                           double limit, size_t most, Runner& runner) {
  Boruvka boruvka(index, lists, true, limit, runner);
  if (!boruvka.run(most)) return {};
  return boruvka.ties();
}

}  // namespace botrys
