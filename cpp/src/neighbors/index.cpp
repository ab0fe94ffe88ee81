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
  require(fits, "the predictor does not come from a fit on points with these columns and metric");
}

}  // namespace botrys
