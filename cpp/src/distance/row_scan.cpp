#include "distance/row_scan.hpp"

namespace botrys {

RowScan::RowScan(const Distances& distances, Runner& runner)
    : distances_(distances), scratch_(runner) {
  const Points* points = distances.points();
  if (distances.matrix() != nullptr) return;
  if (points != nullptr && Screen::pays(*points)) {
    frame_ = Screen::frame_for(*points);
    codes_ = Screen(frame_).encode_strips(*points, points->all(), runner);
  } else {
    distances.load(Rows(Range{0, distances.size()}), all_, runner);
  }
}

void RowScan::load(View<Index> sources, Scratch& scratch) const {
  distances_.load(Rows(sources), scratch.sources);
  if (is_exact()) return;
  const Screen screen(frame_);
  screen.copy_rows(codes_.data(), Rows(sources),
                   room(scratch.codes, sources.size() * screen.words()));
}

size_t RowScan::fill_tile(const Scratch& loaded, const Range& rows, Scratch& scratch) const {
  const size_t count = loaded.sources.size();
  const size_t stride = round_up(rows.size(), is_exact() ? strip_rows : code_strip_rows);
  double* tile = room(scratch.tile, count * stride);
  if (is_exact()) {
    distances_.tile(loaded.sources, loaded.sources.all(), all_, rows, tile, stride);
    distances_.finish(tile, count * stride);
    return stride;
  }
  const Screen screen(frame_);
  const Word* queries[most_sources];
  for (size_t i = 0; i < count; ++i) queries[i] = &loaded.codes[i * screen.words()];
  Word* scores = room(scratch.scores, count * stride);
  simd::kernels().screen.scores({queries, count, 1, &codes_[rows.begin * screen.words()],
                                 stride / code_strip_rows, screen.words()},
                                scores);
  for (size_t i = 0; i < count; ++i) {
    screen.lower_bounds(distances_.points()->geometry(), scores + i * stride, *queries[i], stride,
                        tile + i * stride);
  }
  return stride;
}

const Buffer<RowScan::Hit>& RowScan::closer(Index source, const double* limits, Runner& runner) {
  load({&source, 1}, source_);
  const size_t n = distances_.size();
  const size_t grain = grain_for(4 * cost() / n, distances_.tile_width(64));
  parts_.resize(ceil_div(n, grain));
  runner.ranges(n, grain, [&](const Range& range) {
    Scratch& scratch = scratch_[range.worker];
    Buffer<Hit>& hits = parts_[range.task];
    hits.clear();
    scan(source_, range, limits, scratch,
         [&](size_t /*source*/, size_t first, View<Index> list, const auto* bounds) {
           size_t end = hits.size();
           hits.resize(end + list.size());
           for (const Index i : list) {
             // As Matrix::gather reads them, so that a pair has one value.
             const auto row = static_cast<Index>(first + i);
             hits[end++] = {row, row == source ? 0 : std::max<double>(bounds[i], 0)};
           }
         });
    if (is_exact()) return;

    const Points& points = *distances_.points();
    Index* rows = room(scratch.rows, hits.size());
    std::ranges::transform(hits, rows, &Hit::row);
    double* exact = room(scratch.exact, strips_size(hits.size(), 1));
    const double* query = source_.sources.strips.data();
    for (size_t first = 0; first < hits.size(); first += points.batch_rows()) {
      const Rows batch = Rows(rows, hits.size()).part(first, points.batch_rows());
      points.geometry().kernels().tile(
          points.tile({&query, 1}, points.pack(batch, scratch.strips), batch.count), exact + first,
          0);
    }
    distances_.finish(exact, hits.size());
    for (size_t i = 0; i < hits.size(); ++i) hits[i].distance = exact[i];
    std::erase_if(hits, [&](const Hit& hit) { return hit.distance >= limits[hit.row]; });
  });
  hits_.clear();
  for (const auto& part : parts_) hits_.insert(hits_.end(), part.begin(), part.end());
  return hits_;
}

}  // namespace botrys
