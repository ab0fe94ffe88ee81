#include "neighbors/sweep.hpp"

namespace botrys {

void CenterSweep::load(const Points& centers, const Screen* screen) {
  const size_t k = centers.size();
  centers.queries(centers.pack(centers.all(), strips_), 0, k, queries_);
  if (screen == nullptr) return;
  words_ = screen->words();
  error_ = screen->error();
  surface_word_ = screen->surface_word();
  screen->encode_strips(strips_.data(), k, room(code_strips_, screen->size_of(k)));
  screen->copy_rows(code_strips_.data(), centers.all(), room(codes_, k * words_));
  code_queries_.resize(k);
  tags_.resize(k);
  for (size_t center = 0; center < k; ++center) {
    code_queries_[center] = &codes_[center * words_];
    tags_[center] = screen->on_surface(codes_[center * words_]) ? none : static_cast<Label>(center);
  }
}

void CenterSweep::assign_packed(const Points& points, const double* strips, size_t count,
                                Label* labels) const {
  points.geometry().kernels().nearest(points.tile(queries_, strips, count), labels);
}

void CenterSweep::assign_coded(const Points& points, const Range& rows, const Word* codes,
                               Label* labels, Scratch& scratch) const {
  const auto& kernels = simd::kernels();
  kernels.screen.nearest({code_queries_.data(), code_queries_.size(), 1, codes,
                          ceil_div(rows.size(), code_strip_rows), words_},
                         tags_.data(), surface_word_, error_, labels);
  Index* doubtful = room(scratch.doubtful, rows.size() + simd::list_slack);
  const size_t count = kernels.list_negative(labels, rows.size(), doubtful);
  for (size_t i = 0; i < count; ++i) doubtful[i] += static_cast<Index>(rows.begin);
  const size_t batch = points.batch_rows();
  for (size_t first = 0; first < count; first += batch) {
    const Rows some = Rows(doubtful, count).part(first, batch);
    assign_packed(points, points.pack(some, scratch.strips), some.count,
                  room(scratch.labels, batch));
    for (size_t i = 0; i < some.count; ++i) labels[some[i] - rows.begin] = scratch.labels[i];
  }
}

}  // namespace botrys
