#include "neighbors/nearest.hpp"

#include "neighbors/search.hpp"

namespace botrys {

/// One point's list while it is being found.
class NeighborLists::Collector {
 public:
  void begin(const NeighborRule& rule, Index point) {
    rule_ = &rule;
    point_ = point;
    size_ = 0;
    core_ = infinity;
    radius_ = rule.limit;
    room(list_, std::min<size_t>(rule.capacity, 64) + 64);
  }

  /// Nothing beyond this can enter the list.
  [[nodiscard]] double radius() const { return radius_; }
  void narrow(double radius) { radius_ = std::min(radius_, radius); }

  /// Takes the lanes `hits` of 64 points from `first`.
  void add(size_t first, Mask hits, const double* distances) {
    if (list_.size() < size_ + 64) list_.resize(2 * list_.size());
    Neighbor* list = list_.data();
    size_t size = size_;
    for_each_lane(hits, [&](size_t lane) {
      const double distance = distances[lane];
      size_t place = size++;
      if (place > long_list) {
        Neighbor* at =
            std::ranges::upper_bound(list, list + place, distance, {}, &Neighbor::distance);
        std::move_backward(at, list + place, list + size);
        place = static_cast<size_t>(at - list);
      } else {
        for (; place > 0 && list[place - 1].distance > distance; --place)
          list[place] = list[place - 1];
      }
      list[place] = {distance, static_cast<Index>(first + lane)};
    });
    size_ = size;
    trim();
  }

  void finish(NeighborLists& lists, bool keep, size_t worker) {
    trim();
    lists.core[point_] = core_;
    lists.reach[point_] = radius_;
    lists.sizes_[point_] = static_cast<std::uint32_t>(keep ? size_ : 0);
    if (!keep) return;
    auto& chunks = lists.stores_[worker].chunks;
    if (chunks.empty() || chunks.back().capacity() - chunks.back().size() < size_) {
      constexpr size_t largest_chunk = (size_t{2} << 20U) / sizeof(Neighbor);
      chunks.emplace_back().reserve(
          std::max(size_, std::min(largest_chunk, lists.size() * (size_ + 1))));
    }
    Buffer<Neighbor>& chunk = chunks.back();
    const size_t start = chunk.size();
    chunk.resize(start + size_);
    lists.starts_[point_] = chunk.data() + start;
    std::copy_n(list_.data(), size_, chunk.data() + start);
  }

 private:
  /// Beyond this, a binary search and a block move beat stepping down the list.
  static constexpr size_t long_list = 48;

  void trim() {
    size_t needed = 0;
    if (rule_->weights.empty()) {
      needed = static_cast<size_t>(static_cast<std::int64_t>(rule_->weight)) - 1;
    } else {
      double total = rule_->weights[point_];
      for (; total < rule_->weight && needed < size_; ++needed) {
        total += rule_->weights[list_[needed].point];
      }
      if (total < rule_->weight) ++needed;
    }
    if (needed <= size_) {
      core_ = needed > 0 ? list_[needed - 1].distance : 0;
      const double ties = core_ * Geometry::tie_factor;
      narrow(ties);
      while (size_ > needed && list_[size_ - 1].distance > ties) --size_;
    }
    if (size_ > rule_->capacity) {
      size_ = rule_->capacity;
      narrow(just_below(list_[size_].distance));
    }
  }

  const NeighborRule* rule_ = nullptr;
  Index point_ = none;
  Buffer<Neighbor> list_;
  size_t size_ = 0;
  double core_ = infinity;
  double radius_ = infinity;
};

NeighborLists::NeighborLists(size_t n, const Runner& runner)
    : core(n), reach(n), starts_(n), sizes_(n), stores_(runner.workers()) {}

NeighborLists::NeighborLists(const NeighborIndex& index, const NeighborRule& rule, Runner& runner)
    : NeighborLists(index.size(), runner) {
  struct Finder : Visitor {
    Search* search = nullptr;
    Index own = none;
    Collector collectors[64];

    [[nodiscard]] Mask targets(const Leaf& leaf, size_t query) const {
      return leaf.id == own ? leaf.members & ~bit(query) : leaf.members;
    }
    void found(const Leaf& leaf, size_t query, Mask hits, const double* distances) {
      collectors[query].add(leaf.first, hits, distances);
      search->radius[query] = collectors[query].radius();
    }
  };
  constexpr size_t highest_rank = 32;
  const auto rank = static_cast<size_t>(rule.weight);
  const bool ranks_suffice =
      rank <= highest_rank && std::ranges::all_of(rule.weights, [](double w) { return w >= 1; });

  runner.stage("finding neighbours");
  PerWorker<Finder> finders(runner);
  for_each_leaf(index, runner, [&](Search& search, const Leaf& leaf, size_t worker) {
    Finder& finder = finders[worker];
    finder.search = &search;
    finder.own = leaf.id;
    search.begin(index, leaf);
    // Starting from the core distances within the leaf spares most insertions.
    const auto members = static_cast<size_t>(std::popcount(leaf.members));
    const bool seeded = ranks_suffice && rank <= members;
    if (seeded) {
      simd::kernels().column_ranks(search.own_distances(), members,
                                   ceil_div(std::bit_width(leaf.members), strip_rows), rank,
                                   search.radius);
    }
    for_each_lane(leaf.members, [&](size_t lane) {
      Collector& collector = finder.collectors[lane];
      collector.begin(rule, static_cast<Index>(leaf.first + lane));
      if (seeded) collector.narrow(search.radius[lane] * Geometry::tie_factor);
      search.radius[lane] = collector.radius();
    });
    search.own_leaf(finder);
    search.other_leaves(finder);
    for_each_lane(leaf.members,
                  [&](size_t lane) { finder.collectors[lane].finish(*this, true, worker); });
  });
}

NeighborLists::NeighborLists(const Distances& distances, const Block& block,
                             const NeighborRule& rule, bool keep, Runner& runner)
    : NeighborLists(block.size(), runner) {
  constexpr size_t height = 16;
  constexpr size_t width = 512;
  struct Scratch {
    Collector collectors[height];
    double tile[height * width];
  };
  runner.stage("finding neighbours");
  PerWorker<Scratch> scratches(runner);
  runner.ranges(size(), height, [&](const Range& queries) {
    auto& [collectors, tile] = scratches[queries.worker];
    for (size_t i = 0; i < queries.size(); ++i) {
      collectors[i].begin(rule, static_cast<Index>(queries.begin + i));
    }
    for (size_t left = 0; left < size(); left += width) {
      const Range columns{left, std::min(size(), left + width)};
      distances.tile(block, queries, block, columns, tile, width);
      for (size_t i = 0; i < queries.size(); ++i) {
        for (size_t first = left; first < columns.end; first += 64) {
          const double* values = tile + i * width + (first - left);
          const size_t count = std::min<size_t>(64, columns.end - first);
          Mask hits = simd::kernels().lanes_at_most(values, count, collectors[i].radius());
          if (const size_t self = queries.begin + i - first; self < 64) hits &= ~bit(self);
          if (hits != 0) collectors[i].add(first, hits, values);
        }
      }
    }
    for (size_t i = 0; i < queries.size(); ++i) collectors[i].finish(*this, keep, queries.worker);
  });
}

}  // namespace botrys
