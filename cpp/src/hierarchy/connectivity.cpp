// Linkage in which only clusters that a graph joins may merge.
#include <optional>
#include <utility>

#include "base/check.hpp"
#include "base/sort.hpp"
#include "base/union_find.hpp"
#include "hierarchy/agglomeration.hpp"
#include "hierarchy/centers.hpp"
#include "prediction/nearest.hpp"

namespace botrys {
namespace {

/// Checks the graph, and calls visit(row, column) for each of its entries.
template <class Visit>
void for_each_entry(const Connectivity& graph, const Visit& visit) {
  const auto& [starts, columns] = graph;
  require(starts[0] == 0 && std::ranges::is_sorted(starts) && starts.back() <= std::ssize(columns),
          "the row starts of connectivity must ascend from 0");
  const auto n = static_cast<Index>(starts.size() - 1);
  for (Index row = 0; row < n; ++row) {
    for (const Index column : columns.subspan(starts[row], starts[row + 1] - starts[row])) {
      require(column >= 0 && column < n, "row ", row, " of connectivity names column ", column,
              " of ", n);
      visit(row, column);
    }
  }
}

/// The graph's edges between leaves, each once, with their reduced distances.
Buffer<Edge> edges_of(const Connectivity& graph, const Distances& distances, Rows rows,
                      Runner& runner) {
  const size_t n = distances.size();
  require(graph.row_starts.size() == n + 1, "connectivity has ", graph.row_starts.size() - 1,
          " rows, but X has ", n);
  Buffer<Index> leaf_of(n, none);
  for (size_t leaf = 0; leaf < rows.count; ++leaf) leaf_of[rows[leaf]] = static_cast<Index>(leaf);
  Buffer<Edge> given;
  for_each_entry(graph, [&](Index row, Index column) {
    const auto [a, b] = std::minmax({leaf_of[row], leaf_of[column]});
    if (a != none && a != b) given.push_back({a, b, 0});
  });
  Buffer<Edge> edges(given.size());
  for (const auto end : {&Edge::b, &Edge::a}) {
    place_by_key(
        given.size(), rows.count, runner, [&](size_t i) { return given[i].*end; },
        [&](size_t i, size_t position) { edges[position] = given[i]; });
    given.swap(edges);
  }
  const auto repeats =
      std::ranges::unique(given, {}, [](const Edge& edge) { return std::pair(edge.a, edge.b); });
  given.erase(repeats.begin(), repeats.end());

  constexpr size_t run = 1024;
  PerWorker<Buffer<double>> scratch(runner);
  runner.ranges(given.size(), run, [&](const Range& range) {
    const std::span some(&given[range.begin], range.size());
    Index firsts[run];
    Index seconds[run];
    double values[run];
    std::ranges::transform(some, firsts, [&](const Edge& edge) { return rows[edge.a]; });
    std::ranges::transform(some, seconds, [&](const Edge& edge) { return rows[edge.b]; });
    distances.paired({firsts, some.size()}, {seconds, some.size()}, values, scratch[range.worker]);
    for (size_t i = 0; i < some.size(); ++i) some[i].weight = values[i];
  });
  return given;
}

/// Adds the closest pair of rows of every two components.
void join_components(Buffer<Edge>& edges, const Distances& distances, Rows rows, Runner& runner) {
  UnionFind sets(rows.count, runner);
  for (const Edge& edge : edges) sets.unite(edge.a, edge.b);
  Buffer<Index> component_of(rows.count);
  Index count = 0;
  for (Index leaf = 0; std::cmp_less(leaf, rows.count); ++leaf) {
    component_of[leaf] = sets.find(leaf) == leaf ? count++ : component_of[sets.find(leaf)];
  }
  if (count == 1) return;
  require_memory(2 * square(count) * sizeof(Edge),
                 message("joining the ", count, " components of the connectivity graph"),
                 "Give a graph with more edges");
  Groups components(component_of, count, runner);
  const Buffer<Index> leaves = components.items;
  for (Index& item : components.items) item = rows[item];
  const auto leaf_of = [&](Index row, size_t component) {
    return leaves[std::to_address(std::ranges::lower_bound(components[component], row)) -
                  components.items.data()];
  };
  // The largest component is searched in by all the others, and never searches.
  Buffer<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](Index component) { return components[component].size(); });
  Buffer<Index> queries;
  for (size_t i = 1; i < order.size(); ++i) {
    queries.insert(queries.end(), components[order[i - 1]].begin(), components[order[i - 1]].end());
    const Buffer<Neighbor> nearest =
        nearest_among(distances, components[order[i]], Rows(queries), runner);
    for (size_t j = 0, first = 0; j < i; first += components[order[j++]].size()) {
      const Neighbor* best = std::ranges::min_element(
          &nearest[first], &nearest[first] + components[order[j]].size(), {}, &Neighbor::distance);
      const Index row = queries[best - nearest.data()];
      double reduced[strip_rows];
      Buffer<double> scratch;
      distances.paired({&row, 1}, {&best->point, 1}, reduced, scratch);
      edges.push_back({leaf_of(row, order[j]), leaf_of(best->point, order[i]), reduced[0]});
    }
  }
}

/// Each cluster lists its neighbours. The linkage is that of the centres, or else is kept in the
/// lists: where both parts of a merge have an edge to a cluster, it is their mean or the greater.
class AdjacentClusters : public Agglomeration {
 public:
  AdjacentClusters(View<Edge> edges, const Distances& distances, const Leaves& leaves,
                   Linkage method, Runner& runner)
      : method_(method),
        lists_(leaves.size()),
        sizes_(leaves.size()),
        places_(leaves.size(), none) {
    if (has_centers(method)) centers_.emplace(*distances.points(), leaves, method, runner);
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf)
      sizes_[leaf] = weight_of(leaves.weights, leaf);
    std::vector<std::uint32_t> degrees(leaves.size());
    for (const Edge& edge : edges) ++degrees[edge.a], ++degrees[edge.b];
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) lists_[leaf].reserve(degrees[leaf]);
    for (const auto [a, b, distance] : edges) {
      lists_[a].push_back({distance, b});
      lists_[b].push_back({distance, a});
    }
  }

  [[nodiscard]] size_t size() const override { return lists_.size(); }

  void find_nearest(View<Index> clusters, Neighbor* nearest) override {
    for (const Index cluster : clusters) {
      Neighbor best{infinity, none};
      for (const auto [kept, other] : lists_[cluster]) {
        const double distance = centers_ ? centers_->between(cluster, other) : kept;
        if (distance > best.distance || distance == infinity) continue;
        // Of equals the smallest, since a merge costs as much as its longer list.
        if (distance < best.distance ||
            std::pair(sizes_[other], other) < std::pair(sizes_[best.point], best.point))
          best = {distance, other};
      }
      nearest[cluster] = best;
    }
  }

  void merge(View<Edge> pairs) override {
    for (const Edge& pair : pairs) merge(pair.a, pair.b);
  }

 private:
  Neighbor& entry(Index cluster, Index other) {
    return *std::ranges::find(lists_[cluster], other, &Neighbor::point);
  }

  void unlist(Index cluster, Index other) {
    entry(cluster, other) = lists_[cluster].back();
    lists_[cluster].pop_back();
  }

  void merge(Index kept, Index gone) {
    unlist(kept, gone);
    std::vector<Neighbor>& own = lists_[kept];
    // Looking for a few neighbours is quicker than noting the places of all.
    const bool notes_places = lists_[gone].size() > 4;
    for (size_t i = 0; notes_places && i < own.size(); ++i)
      places_[own[i].point] = static_cast<Index>(i);
    const double kept_share = share_of(method_, sizes_[kept], sizes_[gone]);
    const double gone_share = share_of(method_, sizes_[gone], sizes_[kept]);
    for (const auto [distance, other] : std::exchange(lists_[gone], {})) {
      if (other == kept) continue;
      const size_t place = notes_places
                               ? places_[other]
                               : std::ranges::find(own, other, &Neighbor::point) - own.begin();
      if (place >= own.size()) {
        entry(other, gone).point = kept;
        own.push_back({distance, other});
        continue;
      }
      unlist(other, gone);
      if (centers_) continue;
      double& joint = own[place].distance;
      joint = method_ == Linkage::complete ? std::max(joint, distance)
                                           : kept_share * joint + gone_share * distance;
      entry(other, kept).distance = joint;
    }
    for (size_t i = 0; notes_places && i < own.size(); ++i) places_[own[i].point] = none;
    sizes_[kept] += sizes_[gone];
    if (centers_) centers_->merge(kept, gone);
  }

  Linkage method_;
  std::optional<Centers> centers_;
  std::vector<std::vector<Neighbor>> lists_;
  Buffer<double> sizes_;
  /// All `none` between merges.
  Buffer<Index> places_;
};

}  // namespace

int count_components(const Connectivity& connectivity, Weights weights) {
  require(!connectivity.row_starts.empty(), "connectivity has no row starts");
  const Context context{.n_threads = 1};
  Runner runner(context);
  UnionFind sets(connectivity.row_starts.size(), runner);
  auto count = static_cast<int>(check_weights(weights, connectivity.row_starts.size() - 1));
  for_each_entry(connectivity, [&](Index row, Index column) {
    if (weight_of(weights, row) == 0 || weight_of(weights, column) == 0) return;
    count -= sets.find(row) != sets.find(column) ? 1 : 0;
    sets.unite(row, column);
  });
  return count;
}

Buffer<Edge> agglomerate_along(const Connectivity& connectivity, const Distances& distances,
                               const Leaves& leaves, Linkage method, Runner& runner) {
  require(!has_centers(method) || distances.points() != nullptr,
          "with connectivity, Ward, centroid and median linkage need points, not distances");
  Buffer<Edge> edges = edges_of(connectivity, distances, leaves.rows, runner);
  join_components(edges, distances, leaves.rows, runner);
  if (distances.points() != nullptr) finish_edges(edges, distances.points()->geometry(), runner);
  Buffer<Edge> merges;
  if (method == Linkage::single) {
    keep_spanning_forest(edges, leaves.size(), runner);
    merges = std::move(edges);
  } else {
    AdjacentClusters clusters(edges, distances, leaves, method, runner);
    merge_closest_pairs(clusters, 1, merges, runner);
    require_one_cluster(merges, leaves.size());
    if (has_centers(method)) finish_merges(merges, distances, method, runner);
  }
  rename_edges(merges, leaves.rows, runner);
  return merges;
}

}  // namespace botrys
