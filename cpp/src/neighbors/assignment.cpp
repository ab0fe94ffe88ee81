#include "neighbors/assignment.hpp"

#include <optional>

#include "distance/input.hpp"
#include "neighbors/sweep.hpp"

namespace botrys {
namespace {

/// Coding a row costs about as much as its distances to a few centres, and the call has a fixed
/// cost.
bool screening_pays(const Points& points, size_t k) {
  return points.geometry().is_euclidean() && points.size() >= 256 && (k - 1) * points.dims() >= 16;
}

void assign_many(const Points& points, const Points& centers, Label* labels, Runner& runner) {
  centers.check({0, centers.size()});
  Buffer<double> frame;
  std::optional<Screen> screen;
  if (screening_pays(points, centers.size())) {
    frame = Screen::frame_for(points);
    screen.emplace(frame);
  }
  CenterSweep sweep;
  sweep.load(centers, screen ? &*screen : nullptr);

  struct Scratch {
    CenterSweep::Scratch sweep;
    Buffer<Word> codes;
    Buffer<Label> labels;
  };
  PerWorker<Scratch> scratches(runner);
  // Doubtful rows are gathered over a run, to fill the lanes when they are measured.
  const size_t batch = points.batch_rows();
  const size_t run = round_up(std::clamp<size_t>(65536 / points.dims(), 64, 1024), batch);
  const size_t cycles = (8 + centers.size()) * (2 + points.dims()) / (screen ? 32 : 8);
  runner.ranges(points.size(), grain_for(cycles, screen ? run : batch), [&](const Range& range) {
    Scratch& scratch = scratches[range.worker];
    Label* found = room(scratch.labels, run);
    Word* codes = screen ? room(scratch.codes, screen->size_of(run)) : nullptr;
    for (size_t begin = range.begin; begin < range.end; begin += run) {
      const Range rows{begin, std::min(range.end, begin + run)};
      for (size_t i = 0; i < rows.size(); i += batch) {
        const Range some{begin + i, std::min(rows.end, begin + i + batch)};
        const double* strips = points.pack(Rows(some), scratch.sweep.strips);
        points.check(some);
        if (screen) {
          screen->encode_strips(strips, some.size(), codes + i * screen->words());
        } else {
          sweep.assign_packed(points, strips, some.size(), found + i);
        }
      }
      if (screen) sweep.assign_coded(points, rows, codes, found, scratch.sweep);
      std::copy_n(found, rows.size(), labels + begin);
    }
  });
}

/// For a row on its own, the centres fill the lanes.
Label assign_one(const Points& points, Index row, const Points& centers, Runner& runner) {
  const size_t k = centers.size();
  Buffer<double> distances(round_up(k, strip_rows));
  Buffer<double> scratch;
  const bool quick = centers.has_squares();
  const double* query = quick ? points.copy({&row, 1}, scratch) : points.pack({&row, 1}, scratch);
  runner.ranges(k, grain_for(2 + points.dims() / 2, strip_rows), [&](const Range& range) {
    double* out = &distances[range.begin];
    if (quick) {
      centers.squares(Rows(range), query, nullptr, out);
      Extent extent;
      extent.add(out, range.size());
      if (!extent.usable()) centers.check(range);
      return;
    }
    centers.check(range);
    Buffer<double> strips;
    points.geometry().kernels().tile(
        points.tile({&query, 1}, centers.pack(Rows(range), strips), range.size()), out, 0);
  });
  const size_t best = simd::kernels().argmin(distances.data(), k);
  if (!quick) return static_cast<Label>(best);

  // The canonical distance decides between centres that the order of a sum could swap.
  const double limit = distances[best] * (1 + 0x1p-50 * points.dims());
  Buffer<Index> rivals;
  for (size_t first = 0; first < k; first += 64) {
    for_each_lane(
        simd::kernels().lanes_at_most(&distances[first], std::min<size_t>(64, k - first), limit),
        [&](size_t lane) { rivals.push_back(static_cast<Index>(first + lane)); });
  }
  if (rivals.size() == 1) return rivals[0];
  centers.paired(Rows(rivals), points, Rows(Buffer<Index>(rivals.size(), row)), distances.data(),
                 scratch);
  return rivals[simd::kernels().argmin(distances.data(), rivals.size())];
}

}  // namespace

std::vector<Label> nearest_centers(const Points& points, const Points& centers, Runner& runner) {
  constexpr size_t few_rows = 4;
  std::vector<Label> labels = filled<Label>(points.size());
  if (points.size() > few_rows) {
    assign_many(points, centers, labels.data(), runner);
    return labels;
  }
  points.check({0, points.size()});
  for (size_t row = 0; row < points.size(); ++row) {
    labels[row] = assign_one(points, static_cast<Index>(row), centers, runner);
  }
  return labels;
}

double total_distance(const Points& points, const Points& centers, View<Label> labels,
                      Weights weights, Runner& runner) {
  return visit_own_distances(points, centers, labels, runner,
                             [&](const Range& rows, double* distances) {
                               points.geometry().finish(distances, rows.size());
                               double sum = 0;
                               for (size_t i = 0; i < rows.size(); ++i)
                                 sum += weight_of(weights, rows.begin + i) * distances[i];
                               return sum;
                             });
}

}  // namespace botrys
