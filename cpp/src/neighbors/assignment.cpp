#include "neighbors/assignment.hpp"

#include "neighbors/centers.hpp"

namespace botrys {
namespace {

/// Coding a row costs about as much as its distances to eight centres, and there is a fixed cost
/// for each row and for the call.
bool screening_pays(const Points& points, size_t k) {
  const size_t dims = points.dims();
  return points.geometry().is_euclidean() && points.size() >= 64 && k * (dims + 3) > 280 + 8 * dims;
}

void assign_by_screen(const Points& points, const Points& centers, Label* labels, Runner& runner) {
  struct Scratch {
    CenterSearch::Scratch search;
    Buffer<Word> codes;
    Buffer<Index> slots;
    Buffer<float> bounds;
  };
  const Buffer<double> frame = Screen::frame_for(points);
  const Screen screen(frame);
  const CenterSearch search(screen, centers, false, runner);
  PerWorker<Scratch> scratches(runner);
  const size_t batch = points.batch_rows();
  const size_t stride = round_up(256, batch);
  runner.ranges(points.size(), stride, [&](const Range& rows) {
    Scratch& scratch = scratches[rows.worker];
    Word* codes = room(scratch.codes, screen.size_of(stride));
    for (size_t first = rows.begin; first < rows.end; first += batch) {
      const Range some{first, std::min(rows.end, first + batch)};
      points.check(some);
      screen.encode_rows(points.pack(Rows(some), scratch.search.strips), some.size(),
                         codes + (first - rows.begin) * screen.words());
    }
    float* bounds = room(scratch.bounds, (1 + search.n_groups()) * stride);
    Index* slots = room(scratch.slots, stride);
    search.assign(
        {points, rows.begin, codes, {slots, bounds, bounds + stride, stride, rows.size()}},
        scratch.search);
    for (size_t i = 0; i < rows.size(); ++i) labels[rows.begin + i] = search.center_in(slots[i]);
  });
}

void assign_exactly(const Points& points, const Points& centers, Label* labels, Runner& runner) {
  const size_t k = centers.size();
  const size_t batch = std::min<size_t>(points.batch_rows(), 256);
  Buffer<double> center_strips;
  Buffer<const double*> pointers;
  const auto queries = centers.queries(centers.pack(centers.all(), center_strips), 0, k, pointers);
  PerWorker<Buffer<double>> scratch(runner);
  runner.ranges(points.size(), grain_for((8 + k) * (2 + points.dims()) / 8, batch),
                [&](const Range& rows) {
                  double which[256];
                  double least[256];
                  double second[256];
                  for (size_t first = rows.begin; first < rows.end; first += batch) {
                    const Range some{first, std::min(rows.end, first + batch)};
                    points.check(some);
                    const double* strips = points.pack(Rows(some), scratch[rows.worker]);
                    points.geometry().kernels().nearest(points.tile(queries, strips, some.size()),
                                                        which, least, second);
                    for (size_t i = 0; i < some.size(); ++i)
                      labels[first + i] = static_cast<Label>(which[i]);
                  }
                });
}

/// Too few rows to fill the lanes: the centres fill them instead.
void assign_few(const Points& points, const Points& centers, Label* labels, Runner& runner) {
  points.check({0, points.size()});
  Buffer<double> strips;
  Buffer<const double*> pointers;
  const auto queries =
      points.queries(points.pack(points.all(), strips), 0, points.size(), pointers);
  const size_t stride = round_up(centers.size(), strip_rows);
  Buffer<double> distances(points.size() * stride);
  PerWorker<Buffer<double>> scratch(runner);
  const size_t batch = round_up(centers.batch_rows(), 32);
  runner.ranges(centers.size(), grain_for(points.dims() / 2, batch), [&](const Range& range) {
    for (size_t first = range.begin; first < range.end; first += batch) {
      const Rows some = centers.all().part(first, batch);
      points.geometry().kernels().tile(
          points.tile(queries, centers.pack(some, scratch[range.worker]), some.count),
          &distances[first], stride);
    }
  });
  for (size_t row = 0; row < points.size(); ++row) {
    labels[row] =
        static_cast<Label>(simd::kernels().argmin(&distances[row * stride], centers.size()));
  }
}

}  // namespace

std::vector<Label> nearest_centers(const Points& points, const Points& centers, Runner& runner) {
  std::vector<Label> labels = filled<Label>(points.size());
  if (screening_pays(points, centers.size())) {
    assign_by_screen(points, centers, labels.data(), runner);
  } else if (points.size() >= strip_rows) {
    assign_exactly(points, centers, labels.data(), runner);
  } else {
    assign_few(points, centers, labels.data(), runner);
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
