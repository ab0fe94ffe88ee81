#include "neighbors/nearest.hpp"

#include "neighbors/search.hpp"

namespace botrys {

namespace {

constexpr size_t unknown = std::numeric_limits<size_t>::max() / 4;

/// A number of others that is sure to fill a list, which weights below 1 leave unknown.
size_t enough_for(const NeighborRule& rule) {
  if (std::ranges::any_of(rule.weights, [](double w) { return w < 1; })) return unknown;
  return std::max(static_cast<size_t>(std::ceil(rule.weight)) - 1, rule.shortest);
}

/// Moves those that pass a test on their distance to the front, without branching on it.
template <class Test>
size_t move_to_front(std::span<Neighbor> points, const Test& test) {
  size_t count = 0;
  for (Neighbor& point : points) {
    const Neighbor moved = point;
    point = points[count];
    points[count] = moved;
    count += test(moved.distance) ? 1 : 0;
  }
  return count;
}

}  // namespace

double radius_holding(std::span<Neighbor> points, Weights weights, double weight) {
  const auto total = [&](size_t count) {
    if (weights.empty()) return static_cast<double>(count);
    double sum = 0;
    for (const Neighbor& point : points.first(count)) sum += weights[point.point];
    return sum;
  };
  // Rounding may leave a part a little lighter than it was found to be.
  double enough = infinity;
  for (size_t draw = 1; !points.empty();) {
    const auto sample = [&] {
      return points[(draw = draw * 48'271 % 2'147'483'647) % points.size()].distance;
    };
    const auto [low, high] = std::minmax({sample(), sample()});
    const double pivot = std::clamp(sample(), low, high);
    size_t count = move_to_front(points, [=](double distance) { return distance < pivot; });
    const bool is_least = count == 0;
    if (is_least) count = move_to_front(points, [=](double distance) { return distance == pivot; });
    if (const double near = total(count); near < weight) {
      weight -= near;
      points = points.subspan(count);
    } else {
      if (is_least) return pivot;
      enough = pivot;
      points = points.first(count);
    }
  }
  return enough;
}

/// One point's list while it is being found.
class NeighborLists::Collector {
 public:
  void begin(const NeighborRule& rule, size_t enough, Index point) {
    rule_ = &rule;
    enough_ = enough;
    point_ = point;
    size_ = 0;
    core_ = infinity;
    radius_ = rule.limit;
    room(list_, 128);
  }

  /// Nothing beyond this can enter the list.
  [[nodiscard]] double radius() const { return radius_; }
  void narrow(double radius) { radius_ = std::min(radius_, radius); }

  /// Takes the lanes `hits` of 64 points from `first`.
  void add(size_t first, Mask hits, const double* distances) {
    if (list_.size() < size_ + 64) list_.resize(2 * list_.size());
    Neighbor* list = list_.data();
    size_t size = size_;
    if (is_lazy()) {
      for_each_lane(hits, [&](size_t lane) {
        list[size++] = {distances[lane], static_cast<Index>(first + lane)};
      });
      size_ = size;
      if (size > enough_ + (radius_ < infinity ? enough_ / 2 + rule_->capacity : 0)) select();
      return;
    }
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

  void finish(NeighborLists& lists, size_t worker) {
    if (is_lazy()) {
      select();
      if (size_ > rule_->capacity) {
        narrow(just_below(
            radius_holding({list_.data(), size_}, {}, static_cast<double>(rule_->capacity + 1))));
        keep_within(radius_);
      }
      order();
    } else {
      trim();
    }
    shorten(rule_->capacity);
    lists.core[point_] = core_;
    lists.reach[point_] = radius_;
    lists.sizes_[point_] = static_cast<std::uint32_t>(size_);
    lists.starts_[point_] = nullptr;
    if (size_ == 0) return;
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

  /// Whether the list is too long to keep in order.
  [[nodiscard]] bool is_lazy() const { return enough_ > long_list && enough_ != unknown; }

  /// Finds the core distance of a list in no order, and drops what cannot be needed.
  void select() {
    const double missing = rule_->weight - weight_of(rule_->weights, point_);
    core_ = missing > 0 ? radius_holding({list_.data(), size_}, rule_->weights, missing) : 0;
    narrow(core_ * Geometry::tie_factor);
    keep_within(core_ * Geometry::tie_factor);
    if (size_ <= enough_ + rule_->capacity) return;
    order();
    shorten(std::max(enough_, rule_->capacity));
  }

  void keep_within(double radius) {
    size_ =
        move_to_front({list_.data(), size_}, [=](double distance) { return distance <= radius; });
  }

  void order() {
    std::ranges::sort(list_.data(), list_.data() + size_, [](const Neighbor& a, const Neighbor& b) {
      return a.distance < b.distance || (a.distance == b.distance && a.point < b.point);
    });
  }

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
    if (needed > size_) return;
    core_ = needed > 0 ? list_[needed - 1].distance : 0;
    const size_t wanted = std::max(needed, rule_->shortest);
    if (wanted > size_) return;
    const double ties = (wanted > 0 ? list_[wanted - 1].distance : 0) * Geometry::tie_factor;
    narrow(ties);
    while (size_ > wanted && list_[size_ - 1].distance > ties) --size_;
    shorten(std::max(wanted, rule_->capacity));
  }

  void shorten(size_t length) {
    if (size_ <= length) return;
    size_ = length;
    narrow(just_below(list_[size_].distance));
  }

  const NeighborRule* rule_ = nullptr;
  size_t enough_ = unknown;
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
  const size_t enough = enough_for(rule);
  const size_t rank = enough + 1;

  runner.stage("finding neighbours");
  PerWorker<Finder> finders(runner);
  for_each_leaf(index, runner, [&](Search& search, const Leaf& leaf, size_t worker) {
    Finder& finder = finders[worker];
    finder.search = &search;
    finder.own = leaf.id;
    search.begin(index, leaf);
    // Starting from the core distances within the leaf spares most insertions.
    const auto members = static_cast<size_t>(std::popcount(leaf.members));
    const bool seeded = rank <= std::min(members, highest_rank);
    if (seeded) {
      simd::kernels().column_ranks(search.own_distances(), members,
                                   ceil_div(std::bit_width(leaf.members), strip_rows), rank,
                                   search.radius);
    }
    for_each_lane(leaf.members, [&](size_t lane) {
      Collector& collector = finder.collectors[lane];
      collector.begin(rule, enough, static_cast<Index>(leaf.first + lane));
      if (seeded) collector.narrow(search.radius[lane] * Geometry::tie_factor);
      search.radius[lane] = collector.radius();
    });
    search.own_leaf(finder);
    search.other_leaves(finder);
    for_each_lane(leaf.members,
                  [&](size_t lane) { finder.collectors[lane].finish(*this, worker); });
  });
}

NeighborLists::NeighborLists(const Distances& distances, const Block& block,
                             const NeighborRule& rule, Runner& runner)
    : NeighborLists(block.size(), runner) {
  constexpr size_t height = 32;
  const size_t width = distances.tile_width();
  struct Scratch {
    Collector collectors[height];
    Buffer<double> tile;
  };
  runner.stage("finding neighbours");
  const size_t enough = enough_for(rule);
  PerWorker<Scratch> scratches(runner);
  runner.ranges(size(), height, [&](const Range& queries) {
    auto& collectors = scratches[queries.worker].collectors;
    double* tile = room(scratches[queries.worker].tile, height * width);
    for (size_t i = 0; i < queries.size(); ++i) {
      collectors[i].begin(rule, enough, static_cast<Index>(queries.begin + i));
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
    for (size_t i = 0; i < queries.size(); ++i) collectors[i].finish(*this, queries.worker);
  });
}

}  // namespace botrys
