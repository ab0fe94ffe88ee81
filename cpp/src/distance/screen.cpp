#include "distance/screen.hpp"

#include <array>

namespace botrys {
namespace {

/// The ball is this much wider than nearly all of the sample. More leaves fewer points outside, and
/// makes the codes coarser.
constexpr double headroom = 1.5;

Word clamped_score(double score) {
  return static_cast<Word>(std::clamp<double>(score, simd::absent_code + 1, -simd::absent_code));
}

}  // namespace

Buffer<double> Screen::frame_for(const Points& points) {
  constexpr size_t largest_sample = 256;
  constexpr size_t median_sample = 15;
  constexpr size_t prime = 2'654'435'761;
  const size_t dims = points.dims();
  const size_t count = std::min({points.size(), largest_sample, 32 + points.size() / 8});
  std::array<Index, largest_sample> sample{};
  for (size_t i = 0; i < count; ++i) sample[i] = static_cast<Index>(i * prime % points.size());

  // The origin is the mean of each column's middle values in a part of the sample.
  Buffer<double> frame(dims + 1);
  Buffer<double> origin(dims * strip_rows);
  Buffer<double> strips;
  const size_t few = std::min({count, 7 + points.size() / 256, median_sample});
  points.pack(Rows(sample.data(), few), strips);
  // Every column is sorted at once, by insertion without branches.
  Buffer<double> sorted(few * dims);
  for (size_t i = 0; i < few; ++i) {
    double* values = &sorted[i * dims];
    const double* row = botrys::strip_row(strips.data(), i, dims);
    for (size_t j = 0; j < dims; ++j) values[j] = row[j * strip_rows];
    for (double* held = sorted.data(); held != values; held += dims) {
      for (size_t j = 0; j < dims; ++j) {
        const double a = held[j];
        const double b = values[j];
        held[j] = a < b ? a : b;
        values[j] = a > b ? a : b;
      }
    }
  }
  const size_t trim = (few + 1) / 4;
  for (size_t j = 0; j < dims; ++j) {
    double sum = 0;
    for (size_t i = trim; i < few - trim; ++i) sum += sorted[i * dims + j];
    origin[j * strip_rows] = frame[j] = sum / static_cast<double>(few - 2 * trim);
  }

  std::array<double, largest_sample> reach{};
  const double* query = origin.data();
  for (size_t first = 0; first < count; first += points.batch_rows()) {
    const Rows batch = Rows(sample.data(), count).part(first, points.batch_rows());
    points.geometry().kernels().tile(
        points.tile({&query, 1}, points.pack(batch, strips), batch.count), &reach[first], 0);
  }
  const size_t outliers = count > 2 ? 1 + count / 128 : 0;
  std::partial_sort(reach.data(), reach.data() + outliers + 1, reach.data() + count,
                    std::greater());
  const double radius = std::sqrt(reach[outliers] > 0 ? reach[outliers] : reach[0]);
  frame[dims] = simd::code_radius / (radius > 0 ? std::max(headroom * radius, 1e-140) : 1);
  return frame;
}

Screen::Screen(View<double> frame)
    : dims_(frame.size() - 1), origin_(frame.data()), scale_(frame.back()) {
  // Each coordinate of each code is off by at most a half. The rest covers float32 arithmetic.
  const double rounding = std::sqrt(static_cast<double>(dims_)) / 2;
  error_ = static_cast<float>(2 * rounding + 0.05);
  surface_word_ = static_cast<Word>(-square(std::max(simd::code_radius - rounding - 1, 0.0)) / 2);
}

void Screen::encode_strips(const double* strips, size_t count, Word* out) const {
  simd::kernels().screen.encode(strips, count, dims_, origin_, scale_, out);
  for (size_t row = count; row % code_strip_rows != 0; ++row) {
    Word* code = strip_row(out, row);
    code[0] = simd::absent_code;
    for (size_t word = 1; word < words(); ++word) code[word * code_strip_rows] = 0;
  }
}

void Screen::copy_rows(const Word* strips, Rows rows, Word* out) const {
  const size_t n_words = words();
  for (size_t i = 0; i < rows.count; ++i) {
    const Word* code = strip_row(strips, rows[i]);
    for (size_t word = 0; word < n_words; ++word) *out++ = code[word * code_strip_rows];
  }
}

void Screen::encode_strips(const Points& points, Rows rows, Word* out,
                           Buffer<double>& scratch) const {
  for (size_t first = 0; first < rows.count; first += points.batch_rows()) {
    const Rows batch = rows.part(first, points.batch_rows());
    encode_strips(points.pack(batch, scratch), batch.count, out + first * words());
  }
}

Buffer<Word> Screen::encode_strips(const Points& points, Rows rows, Runner& runner) const {
  Buffer<Word> codes(size_of(rows.count));
  PerWorker<Buffer<double>> scratch(runner);
  runner.ranges(rows.count, grain_for(2 * dims_, code_strip_rows), [&](const Range& range) {
    encode_strips(points, rows.part(range.begin, range.size()), &codes[range.begin * words()],
                  scratch[range.worker]);
  });
  return codes;
}

Word Screen::possible_score(Word query_first_word, double reduced) const {
  return clamped_score(-query_first_word - square(std::sqrt(reduced) * scale_ + error_) / 2 - 2);
}

Word Screen::certain_score(Word query_first_word, double reduced) const {
  const double reach = std::sqrt(reduced) * scale_ - error_;
  if (reach <= 0 || on_surface(query_first_word)) return -simd::absent_code;
  return clamped_score(-query_first_word - square(reach) / 2 + 1);
}

void Screen::lower_bounds(const Geometry& geometry, const Word* scores, Word query_first_word,
                          size_t n, double* out) const {
  simd::kernels().screen.lower_bounds(scores, query_first_word, n, error_,
                                      geometry.finished(1 / scale_ / scale_),
                                      geometry.is_quadratic(), out);
}

}  // namespace botrys
