#include "neighbors/moving.hpp"

#include <utility>

#include "base/sort.hpp"

namespace botrys {

MovingIndex::MovingIndex(const Points& points, Runner& runner)
    : points_(points),
      runner_(runner),
      count_(points.size()),
      places_(count_, {0, 0}),
      searches_(runner) {}

void MovingIndex::remove(Index point) {
  if (index_) present_[places_[point].leaf] &= ~lane_of(places_[point]);
  places_[point].leaf = none;
  --count_;
}

bool MovingIndex::settle() {
  // An index with fewer of its points than this share costs more to search than to build.
  const double least_share = index_ && index_->is_screened() ? 0.75 : 0.5;
  const bool is_worn = !index_ || static_cast<double>(count_) < least_share * index_->size();
  if (is_worn) {
    build();
  } else {
    for (const Index point : moved_) {
      if (const auto [leaf, position] = places_[point]; leaf != none)
        index_->refresh(leaf, position);
    }
  }
  moved_.clear();
  return is_worn;
}

void MovingIndex::build() {
  const Rows before = index_ ? Rows(index_->rows()) : points_.all();
  Buffer<Index> rows = indices_where(before.count, runner_,
                                     [&](size_t i) { return places_[before[i]].leaf != none; });
  runner_.items(rows.size(), [&](size_t i) { rows[i] = before[rows[i]]; });
  index_.reset();
  index_ = std::make_unique<NeighborIndex>(points_, Rows(rows), runner_);
  present_.assign(index_->n_nodes(), ~Mask{0});
  asked_.assign(index_->n_nodes(), 0);
  runner_.ranges(index_->leaves().size(), grain_for(256), [&](const Range& range) {
    for (const Index id : index_->leaves().subspan(range.begin, range.size())) {
      present_[id] = index_->leaf(id).members;
      const Node leaf = index_->node(id);
      for (Index position = leaf.begin; position < leaf.end; ++position)
        places_[index_->rows()[position]] = {id, position};
    }
  });
}

void MovingIndex::with_packet(Rows points, size_t worker, Callback<const Packet&> work) {
  searches_[worker].begin(*index_, points_, points);
  work({searches_[worker], points.list, false, worker});
}

void MovingIndex::for_each_packet(View<Index> points, Callback<const Packet&> work) {
  if (index_->is_screened()) {
    // Boxes prune little here, so a full packet matters more than a tight one.
    waiting_.assign(points.begin(), points.end());
    std::ranges::sort(waiting_, {}, [&](Index point) { return places_[point].position; });
    const size_t size = std::clamp<size_t>(ceil_div(points.size(), runner_.workers()), 4, 64);
    return runner_.ranges(points.size(), size, [&](const Range& range) {
      with_packet({&waiting_[range.begin], range.size()}, range.worker, work);
    });
  }
  waiting_.clear();
  for (const Index point : points) {
    const Place place = places_[point];
    if (asked_[place.leaf] == 0) waiting_.push_back(place.leaf);
    asked_[place.leaf] |= lane_of(place);
  }
  runner_.ranges(waiting_.size(), grain_for(2048 * points_.dims()), [&](const Range& range) {
    Search& search = searches_[range.worker];
    for (size_t i = range.begin; i < range.end; ++i) {
      const Leaf leaf = index_->leaf(waiting_[i]);
      search.begin(*index_, leaf);
      search.active = std::exchange(asked_[leaf.id], 0);
      work({search, &index_->rows()[leaf.first], true, range.worker});
    }
  });
}

}  // namespace botrys
