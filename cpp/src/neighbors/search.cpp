#include "neighbors/search.hpp"

namespace botrys {
namespace {

size_t lanes_spanned(const Leaf& leaf) { return static_cast<size_t>(std::bit_width(leaf.members)); }

}  // namespace

void Search::begin(const NeighborIndex& index, const Leaf& leaf) {
  const Points& points = index.points_;
  const Rows rows(&index.rows()[leaf.first], lanes_spanned(leaf));
  if (index.screen_) {
    bind(index, points, rows, points.pack(rows, packed_));
    codes_ = &index.arrays_.codes[leaf.first * index.screen_->words()];
  } else {
    bind(index, points, rows, &index.arrays_.coordinates[leaf.first * points.dims()]);
  }
  own_ = leaf;
  active = leaf.members;
}

void Search::begin(const NeighborIndex& index, const Points& queries, Rows rows) {
  if (packed_.empty()) packed_.assign(64 * queries.dims(), 0);
  bind(index, queries, rows, queries.pack(rows, packed_));
  if (index.screen_) {
    index.screen_->encode_strips(strips_, rows.count, room(coded_, index.screen_->size_of(64)));
    codes_ = coded_.data();
  }
  active = first_bits(rows.count);
}

void Search::bind(const NeighborIndex& index, const Points& queries, Rows rows,
                  const double* strips) {
  const View<Index> axes = index.arrays_.axes;
  index_ = &index;
  kernels_ = &queries.geometry().kernels();
  boxes_ = index.arrays_.boxes.data();
  n_axes_ = axes.size();
  p_ = queries.geometry().p();
  points_ = &queries;
  rows_ = rows;
  sketch_ = strips_ = strips;
  if (const Timeline& timeline = queries.timeline; !timeline.empty()) {
    time_kernels_ = &Geometry({.kind = Metric::Kind::chebyshev}).kernels();
    for (size_t i = 0; i < 64; ++i) times_[i] = i < rows.count ? timeline.times[rows[i]] : 0;
    std::ranges::fill(time_radius_, timeline.radius);
  }
  if (!index.screen_ && n_axes_ == queries.dims()) return;

  std::ranges::fill(scored_radius_, -infinity);
  if (sketched_.empty()) sketched_.assign(64 * n_axes_, 0);
  sketch_ = sketched_.data();
  double* out = sketched_.data();
  for (size_t first = 0; first < rows.count; first += strip_rows) {
    for (const Index axis : axes) {
      out = std::copy_n(strips + first * queries.dims() + axis * strip_rows, strip_rows, out);
    }
  }
}

double Search::reach_on_an_axis() const {
  double widest = 0;
  for_each_lane(active, [&](size_t lane) { widest = std::max(widest, radius[lane]); });
  return points_->geometry().reach_on_an_axis(widest);
}

const double* Search::own_distances() {
  const double* queries[64];
  size_t count = 0;
  for_each_lane(own_.members,
                [&](size_t lane) { queries[count++] = strip_row(strips_, lane, points_->dims()); });
  kernels_->tile(points_->tile({queries, count}, strips_, rows_.count), distances_, 64);
  return distances_;
}

void Search::measure(const Leaf& leaf, Mask queries) {
  size_t count = 0;
  for_each_lane(queries, [&](size_t lane) { lanes_[count++] = static_cast<std::uint8_t>(lane); });
  count_ = count;
  if (!index_->screen_) {
    return measure_exactly(leaf, &index_->arrays_.coordinates[leaf.first * points_->dims()]);
  }

  const Screen& screen = *index_->screen_;
  const Word* codes[64];
  Word thresholds[64];
  for (size_t i = 0; i < count; ++i) {
    const size_t lane = lanes_[i];
    codes[i] = screen.strip_row(codes_, lane);
    if (scored_radius_[lane] != radius[lane]) {
      scored_radius_[lane] = radius[lane];
      possible_[lane] = screen.possible_score(*codes[i], std::max(radius[lane], 0.0));
      certain_[lane] = screen.certain_score(*codes[i], std::max(radius[lane], 0.0));
    }
    thresholds[i] = possible_[lane];
  }
  const size_t n_strips = ceil_div(lanes_spanned(leaf), code_strip_rows);
  const auto& kernels = simd::kernels().screen;
  kernels.scores({codes, count, code_strip_rows,
                  &index_->arrays_.codes[leaf.first * screen.words()], n_strips, screen.words()},
                 scores_);
  kernels.at_least(scores_, count, n_strips, thresholds, hits_);
  if (time_kernels_ != nullptr) keep_timely(leaf);
}

void Search::measure_exactly(const Leaf& leaf, const double* strips) {
  const size_t dims = points_->dims();
  const size_t count = count_;
  const double* queries[64];
  double radii[64];
  for (size_t i = 0; i < count; ++i) {
    queries[i] = strip_row(strips_, lanes_[i], dims);
    radii[i] = radius[lanes_[i]];
  }
  kernels_->within({queries, count, strips, ceil_div(lanes_spanned(leaf), strip_rows), dims, p_},
                   radii, distances_, hits_);
  if (time_kernels_ != nullptr) keep_timely(leaf);
}

void Search::keep_timely(const Leaf& leaf) {
  const double* queries[64];
  Mask timely[64];
  for (size_t i = 0; i < count_; ++i) queries[i] = &times_[lanes_[i]];
  time_kernels_->within({queries, count_, &index_->arrays_.times[leaf.first],
                         ceil_div(lanes_spanned(leaf), strip_rows), 1, infinity},
                        time_radius_, room(time_gaps_, size_t{64} * 64), timely);
  for (size_t i = 0; i < count_; ++i) hits_[i] &= timely[i];
}

void Search::estimate(const Screen& screen, const Leaf& leaf, Mask listed) {
  // Within this many times their error, codes rule out too little.
  constexpr double resolution = 32;
  const double unit = square(1 / screen.scale());
  const double least = unit * square(resolution * screen.error());
  const Mask blurred = lanes_where(listed, [&](size_t i) {
    return radius[lanes_[i]] < least || screen.on_surface(*screen.strip_row(codes_, lanes_[i]));
  });
  size_t n_pairs = 0;
  for_each_lane(blurred, [&](size_t i) { n_pairs += std::popcount(hits_[i]); });
  if (n_pairs > 4 * (count_ + 4)) {
    const Rows rows(&index_->rows()[leaf.first], lanes_spanned(leaf));
    return measure_exactly(leaf, index_->points_.pack(rows, scratch_));
  }
  const size_t width = round_up(lanes_spanned(leaf), code_strip_rows);
  for_each_lane(listed, [&](size_t i) {
    if (hits_[i] == 0) return;
    simd::kernels().screen.lower_bounds(scores_ + i * width, *screen.strip_row(codes_, lanes_[i]),
                                        width, screen.error(), unit, true, distances_ + 64 * i);
  });
}

void Search::confirm(const Screen& screen, const Leaf& leaf, Mask listed, bool needs_distances) {
  const Word* codes = &index_->arrays_.codes[leaf.first * screen.words()];
  const size_t n_strips = ceil_div(lanes_spanned(leaf), code_strip_rows);
  Mask certain[64];
  if (!needs_distances) {
    Word thresholds[64];
    for (size_t i = 0; i < count_; ++i) thresholds[i] = certain_[lanes_[i]];
    simd::kernels().screen.at_least(scores_, count_, n_strips, thresholds, certain);
    Mask sure = 0;
    for_each_lane(listed, [&](size_t i) { sure |= certain[i] & hits_[i]; });
    for_each_lane(sure, [&](size_t lane) {
      if (screen.on_surface(*screen.strip_row(codes, lane))) sure &= ~bit(lane);
    });
    for_each_lane(listed, [&](size_t i) { certain[i] &= sure; });
  }

  // A pair on its own costs about as much as this many in a tile, and packing the leaf as much as
  // a few queries.
  constexpr size_t lone_pair_cost = 8;
  const size_t most_pairs = (count_ + 4) * 64 / lone_pair_cost;
  constexpr size_t capacity = (64 + 4) * 64 / lone_pair_cost + 64;
  const Index* leaf_rows = &index_->rows()[leaf.first];
  Index queries[capacity];
  Index targets[capacity];
  std::uint16_t places[capacity];
  size_t n_pairs = 0;
  for_each_lane(listed, [&](size_t i) {
    if (n_pairs > most_pairs) return;
    for_each_lane(needs_distances ? hits_[i] : hits_[i] & ~certain[i], [&](size_t lane) {
      queries[n_pairs] = rows_[lanes_[i]];
      targets[n_pairs] = leaf_rows[lane];
      places[n_pairs++] = static_cast<std::uint16_t>(64 * i + lane);
    });
  });
  if (n_pairs > most_pairs) {
    return measure_exactly(leaf, index_->points_.pack({leaf_rows, lanes_spanned(leaf)}, scratch_));
  }
  double exact[capacity];
  points_->paired({queries, n_pairs}, index_->points_, {targets, n_pairs}, exact, scratch_);
  for (size_t pair = 0; pair < n_pairs; ++pair) {
    const size_t i = places[pair] / 64;
    distances_[places[pair]] = exact[pair];
    if (exact[pair] > radius[lanes_[i]]) hits_[i] &= ~bit(places[pair] % 64);
  }
}

}  // namespace botrys
