#include "neighbors/index.hpp"

#include <utility>

#include "base/check.hpp"

namespace botrys {

bool NeighborIndex::pays(const Points& points) {
  constexpr size_t fewest_rows = 200;
  return points.size() >= fewest_rows && (points.dims() <= most_axes || Screen::pays(points));
}

TreeShape NeighborIndex::shape_for(const Points& points) {
  return {64, Screen::pays(points) || points.dims() > most_axes};
}

NeighborIndex::NeighborIndex(const Points& points, Rows rows, Runner& runner) : points_(points) {
  runner.stage("indexing");
  build_tree(points, rows, shape_for(points), owned_, runner);
  leaves_ = leaves_of(owned_.nodes);
  const Rows ordered(owned_.rows);
  if (Screen::pays(points)) {
    owned_.frame = Screen::frame_for(points);
    screen_.emplace(owned_.frame);
    owned_.codes = screen_->encode_strips(points, ordered, runner);
  } else {
    // A box test may read half a leaf past the last row.
    const size_t dims = points.dims();
    const size_t used = strips_size(ordered.count, dims);
    owned_.coordinates.resize(used + 32 * std::min(dims, most_axes));
    double* strips = owned_.coordinates.data();
    std::fill(strips + used, strips + owned_.coordinates.size(), 0);
    runner.ranges(ordered.count, grain_for(8 + dims, strip_rows), [&](const Range& range) {
      points.pack(ordered.part(range.begin, range.size()), strips + range.begin * dims);
    });
  }
  arrays_ = view(owned_);
  if (!points.timeline.empty()) index_times(runner);
}

void NeighborIndex::index_times(Runner& runner) {
  Buffer<double>& times = owned_.times;
  times.resize(size() + 64, 0);
  runner.items(size(), [&](size_t i) { times[i] = points_.timeline.times[rows()[i]]; });
  using Span = std::ranges::minmax_result<double>;
  const auto spans = summarize(
      runner,
      [&](const Node& leaf) {
        return std::ranges::minmax(std::span(&times[leaf.begin], leaf.size()));
      },
      [](Span a, Span b) { return Span{std::min(a.min, b.min), std::max(a.max, b.max)}; });
  for (const Span span : spans)
    owned_.time_spans.insert(owned_.time_spans.end(), {span.min, span.max});
  arrays_ = view(owned_);
}

void NeighborIndex::refresh(Index leaf, size_t position) {
  const size_t dims = points_.dims();
  const double* point = points_.pack({&rows()[position], 1}, scratch_);
  if (screen_) {
    screen_->encode_strips(point, 1, room(coded_, screen_->size_of(1)));
    Word* code = screen_->strip_row(owned_.codes.data(), position);
    for (size_t i = 0; i < screen_->size_of(1); i += code_strip_rows) code[i] = coded_[i];
  } else {
    double* held = strip_row(owned_.coordinates.data(), position, dims);
    for (size_t i = 0; i < dims * strip_rows; i += strip_rows) held[i] = point[i];
  }
  const size_t n_axes = owned_.axes.size();
  bool grew = true;
  for (Index id = leaf; grew && id != none; id = node(id).parent) {
    double* lows = &owned_.boxes[2 * n_axes * id];
    double* highs = lows + n_axes;
    grew = false;
    for (size_t axis = 0; axis < n_axes; ++axis) {
      const double value = point[owned_.axes[axis] * strip_rows];
      grew |= value < lows[axis] || value > highs[axis];
      lows[axis] = std::min(lows[axis], value);
      highs[axis] = std::max(highs[axis], value);
    }
  }
}

NeighborIndex::NeighborIndex(const Points& points, const PredictorView& stored)
    : points_(points), arrays_(stored) {
  const size_t dims = points.dims();
  bool fits = n_nodes() > 0 && stored.axes.size() == std::min(dims, most_axes) &&
              stored.axes.front() >= 0 && std::cmp_less(stored.axes.back(), dims) &&
              stored.boxes.size() == 2 * stored.axes.size() * n_nodes() && node(0).size() == size();
  if (stored.frame.empty()) {
    fits &= stored.coordinates.size() == strips_size(size(), dims) + 32 * stored.axes.size();
  } else {
    screen_.emplace(stored.frame);
    fits &= stored.frame.size() == dims + 1 && stored.codes.size() == screen_->size_of(size());
  }
  fits &= stored.times.size() == (points.timeline.empty() ? 0 : size() + 64) &&
          stored.time_spans.size() == (points.timeline.empty() ? 0 : 2 * n_nodes());
  require(fits, "the predictor does not come from a fit on points with these columns and metric");
}

}  // namespace botrys
