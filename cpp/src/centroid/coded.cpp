#include "centroid/coded.hpp"

#include "distance/moments.hpp"

namespace botrys {

CodedPoints::CodedPoints(const Points& source, Weights row_weights, bool with_variance,
                         Runner& runner)
    : points(source),
      weights(row_weights),
      frame_(Screen::frame_for(source)),
      screen_(frame_),
      codes_(screen_.size_of(source.size())) {
  constexpr size_t most_tasks = 256;
  const size_t dims = points.dims();
  const size_t batch = points.batch_rows();
  const size_t grain =
      std::max(grain_for(2 * dims, batch), round_up(points.size() / most_tasks, batch));
  PerWorker<Buffer<double>> scratch(runner);
  const auto parts = runner.map(points.size(), grain, [&](const Range& range) {
    Moments moments;
    for (size_t first = range.begin; first < range.end; first += batch) {
      const Rows rows = points.all().part(first, batch);
      const double* strips = points.pack(rows, scratch[range.worker]);
      screen_.encode_rows(strips, rows.count, &codes_[first * screen_.words()]);
      if (with_variance) moments.add(strips, rows, weights, screen_.origin(), dims);
    }
    return moments;
  });
  if (!with_variance) return;
  Moments total;
  for (const Moments& part : parts) total.add(part);
  variance_ = total.spread() / static_cast<double>(dims);
}

}  // namespace botrys
