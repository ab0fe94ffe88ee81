#include "hierarchy/indexed.hpp"

namespace botrys {

/// A cluster can be the nearest only if the distance between the rounded centres, over the sum of
/// the two terms, is within the query's limit. Those are measured, the most promising first.
struct IndexedClusters::Finder : Visitor {
  static constexpr bool takes_bounds = true;

  Finder(IndexedClusters& owner, const MovingIndex::Packet& given, Neighbor* out)
      : state(owner), packet(given), search(given.search), nearest(out) {
    for_each_lane(search.active, [&](size_t lane) {
      const Index cluster = packet.points[lane];
      nearest[cluster] = {infinity, none};
      terms[lane] = state.centers_.term(cluster);
      search.radius[lane] = limits[lane] = infinity;
      const double* center = state.centers_.rounded(cluster);
      double size = 0;
      for (size_t j = 0; j < state.centers_.points().dims(); ++j) size += std::abs(center[j]);
      roundings[lane] = 4 * std::numeric_limits<double>::epsilon() * size;
    });
  }

  Mask wanted(Index node, Mask queries) {
    if (state.index_.present(node) == 0) return 0;
    if (const double term = state.node_terms_[node]; term != node_term) {
      node_term = term;
      fitted = 0;
    }
    for_each_lane(queries & ~fitted, [&](size_t lane) { fit_radius(lane); });
    fitted |= queries;
    return queries;
  }

  [[nodiscard]] Mask targets(const Leaf& leaf, size_t query) const {
    const size_t own = state.index_.position_of(packet.points[query]) - leaf.first;
    return state.index_.present(leaf.id) & ~(own < 64 ? bit(own) : 0);
  }

  void found(const Leaf& leaf, size_t query, Mask hits, const double* distances) {
    const Index cluster = packet.points[query];
    Neighbor& best = nearest[cluster];
    while (hits != 0) {
      const auto [lane, ratio] = most_promising(leaf, query, hits, distances);
      if (ratio > limits[query]) return;
      hits &= ~bit(lane);
      const Index other = state.index_.index().rows()[leaf.first + lane];
      if (other == best.point) continue;
      const double distance =
          state.members_ != nullptr
              ? state.members_->between(cluster, other, state.scratch_[packet.worker])
              : state.centers_.between(cluster, other);
      if (distance > best.distance || (distance == best.distance && other > best.point)) continue;
      best = {distance, other};
      limits[query] = limit_for(distance, query);
      fit_radius(query);
    }
  }

  [[nodiscard]] std::pair<size_t, double> most_promising(const Leaf& leaf, size_t query, Mask hits,
                                                         const double* distances) const {
    const double* others = &state.terms_[leaf.first];
    if (std::has_single_bit(hits)) {
      const size_t lane = lowest_lane(hits);
      return {lane, distances[lane] / (others[lane] + terms[query])};
    }
    alignas(64) double ratios[64];
    const Mask least =
        simd::kernels().merges.least_ratio(distances, others, terms[query], hits, ratios);
    const size_t lane = lowest_lane(least != 0 ? least : hits);
    return {lane, ratios[lane]};
  }

  [[nodiscard]] double limit_for(double distance, size_t query) const {
    const Geometry& geometry = state.centers_.points().geometry();
    const bool is_finished = state.members_ != nullptr && !state.members_->is_farthest();
    const double reduced = (is_finished ? geometry.reduced(distance) : distance) * (1 + 1e-12);
    if (!geometry.is_euclidean()) return reduced + roundings[query];
    return square(std::sqrt(reduced) + roundings[query] / std::sqrt(terms[query]));
  }

  void fit_radius(size_t lane) { search.radius[lane] = limits[lane] * (terms[lane] + node_term); }

  IndexedClusters& state;
  const MovingIndex::Packet& packet;
  Search& search;
  Neighbor* nearest;
  /// The term that the radii of the `fitted` lanes allow for. A search that begins in its own leaf
  /// takes its reach from the radii after that leaf, so they start with the root's.
  double node_term = state.node_terms_[0];
  Mask fitted = ~Mask{0};
  double terms[64];
  double limits[64];
  /// How far rounding can have moved the query's centre and a near one.
  double roundings[64];
};

IndexedClusters::IndexedClusters(const Points& points, const Leaves& leaves, Linkage method,
                                 Runner& runner)
    : runner_(runner),
      centers_(points, leaves, method, runner),
      index_(centers_.points(), runner),
      scratch_(runner) {}

void IndexedClusters::find_nearest(View<Index> clusters, Neighbor* nearest) {
  if (index_.settle()) {
    const NeighborIndex& index = index_.index();
    terms_.assign(index.size() + 64, 1);
    runner_.items(index.size(), [&](size_t i) { terms_[i] = centers_.term(index.rows()[i]); });
    node_terms_ = index.summarize(
        runner_,
        [&](const Node& leaf) { return *std::max_element(&terms_[leaf.begin], &terms_[leaf.end]); },
        [](double left, double right) { return std::max(left, right); });
    runner_.stage("merging clusters");
  }
  const auto search = [&](const MovingIndex::Packet& packet) {
    Finder finder(*this, packet, nearest);
    packet.run(finder);
  };
  index_.for_each_packet(clusters, Callback<const MovingIndex::Packet&>(search));
}

void IndexedClusters::merge(View<Edge> pairs) {
  const auto join = [&](const Edge& pair) {
    centers_.merge(pair.a, pair.b);
    if (members_ != nullptr) members_->merge(pair.a, pair.b);
    if (!terms_.empty()) terms_[index_.position_of(pair.a)] = centers_.term(pair.a);
  };
  runner_.ranges(pairs.size(), grain_for(32 + 4 * centers_.points().dims()),
                 [&](const Range& range) {
                   std::ranges::for_each(pairs.subspan(range.begin, range.size()), join);
                 });
  for (const Edge& pair : pairs) {
    index_.note_move(pair.a);
    index_.remove(pair.b);
  }
}

}  // namespace botrys
