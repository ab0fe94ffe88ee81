#include "centroid/coded.hpp"

#include "distance/moments.hpp"

namespace botrys {

CodedPoints::CodedPoints(const Points& source, Weights row_weights, Wanted wanted, Runner& runner)
    : points(source), weights(row_weights) {
  if (!wanted.strips && !wanted.rows && !wanted.variance) return;
  frame_ = Screen::frame_for(points);
  const Screen screen(frame_);
  words_ = screen.words();
  if (wanted.strips) strips_.resize(screen.size_of(points.size()));
  if (wanted.rows) rows_.resize(screen.size_of(points.size()));

  constexpr size_t most_tasks = 256;
  const size_t dims = points.dims();
  const size_t batch = points.batch_rows();
  const size_t grain =
      std::max(grain_for(2 * dims, batch), round_up(points.size() / most_tasks, batch));
  struct Scratch {
    Buffer<double> strips;
    Buffer<Word> codes;
  };
  PerWorker<Scratch> scratches(runner);
  const auto parts = runner.map(points.size(), grain, [&](const Range& range) {
    Scratch& scratch = scratches[range.worker];
    Moments moments;
    for (size_t first = range.begin; first < range.end; first += batch) {
      const Rows some = points.all().part(first, batch);
      const double* strips = points.pack(some, scratch.strips);
      Word* codes =
          wanted.strips ? &strips_[first * words_] : room(scratch.codes, screen.size_of(batch));
      screen.encode_strips(strips, some.count, codes);
      if (wanted.rows) screen.copy_rows(codes, Rows(Range{0, some.count}), &rows_[first * words_]);
      if (wanted.variance) moments.add(strips, some, weights, screen.origin(), dims);
    }
    return moments;
  });
  if (!wanted.variance) return;
  Moments total;
  for (const Moments& part : parts) total.add(part);
  variance_ = total.spread() / static_cast<double>(dims);
}

}  // namespace botrys
