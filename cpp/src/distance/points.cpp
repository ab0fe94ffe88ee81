#include "distance/points.hpp"

#include <array>
#include <numbers>

#include "distance/input.hpp"
#include "distance/whitening.hpp"

namespace botrys {
namespace {

/// Finds the first fault again, so that the message does not depend on which thread met one.
[[noreturn]] void refuse_values(const Data& data, const char* name) {
  with_values(data, [&](const auto* values) {
    for (size_t i = 0; i < data.rows * data.columns; ++i) {
      if (std::abs(static_cast<double>(values[i])) <= largest_value) continue;
      refuse(name, " contains ", fault_of(values[i]), " at row ", i / data.columns, ", column ",
             i % data.columns);
    }
  });
  refuse(name, " changed during the call");
}

[[noreturn]] void refuse_latitude(double latitude, size_t row, bool degrees) {
  if (degrees) {
    refuse("row ", row, " has latitude ", latitude,
           ", which is not between -90 and 90. Give the columns as latitude, then longitude");
  }
  refuse("row ", row, " has latitude ", latitude,
         ", but metric=\"haversine\" takes latitude and longitude in radians. For degrees, use "
         "botrys.distances.Haversine");
}

}  // namespace

Points::Points(const Data& data, const Metric& metric, Runner& runner, const char* name)
    : data_(data),
      geometry_(metric),
      centered_(metric.kind == Metric::Kind::correlation),
      unit_length_(centered_ || metric.kind == Metric::Kind::cosine),
      name_(name) {
  require(data.layout == Data::Layout::dense, name,
          is_given(data) ? " must be points, not distances" : " must be dense points here");
  require(data.columns > 0, name, " has 0 columns, and at least 1 is needed");
  check_row_count(data);
  require(geometry_.is_convex() || std::pow(data.columns, 1 / metric.p) <= largest_value,
          "p=", metric.p, " is so small that distances over ", data.columns, " columns overflow");
  if (metric.kind == Metric::Kind::haversine) embed_on_sphere(metric, runner);
  if (metric.kind == Metric::Kind::seuclidean || metric.kind == Metric::Kind::mahalanobis) {
    check_all(runner);
    auto [values, dims] = whiten(data, metric, runner);
    const auto whitened = std::make_shared<Buffer<double>>(std::move(values));
    data_ = dense(whitened->data(), size(), dims);
    owned_ = whitened;
  }
}

Points Points::checked(const Data& data, const Metric& metric, Runner& runner, const char* name) {
  Points points(data, metric, runner, name);
  points.check_all(runner);
  return points;
}

Points Points::training(const Data& data, const Metric& metric, Runner& runner) {
  Points points(data, metric, runner);
  const double magnitude = points.check_all(runner);
  require(!points.has_squares() || magnitude == 0 || magnitude >= 1 / largest_value,
          "X's largest value is ", magnitude, ", which is too small to square. Rescale X");
  return points;
}

double Points::check(const Range& rows) const {
  Extent extent;
  with_values(data_, [&](const auto* values) {
    extent.add(values + rows.begin * data_.columns, rows.size() * data_.columns);
  });
  if (!extent.usable()) refuse_values(data_, name_);
  return extent.magnitude();
}

double Points::check_all(Runner& runner) const {
  const auto magnitudes =
      runner.map(size(), grain_for(data_.columns), [&](const Range& rows) { return check(rows); });
  return magnitudes.empty() ? 0 : std::ranges::max(magnitudes);
}

void Points::require_like(const Points& other) const {
  require(data_.columns == other.data_.columns, name_, " has ", data_.columns, " columns, but ",
          other.name_, " has ", other.data_.columns);
}

void Points::embed_on_sphere(const Metric& metric, Runner& runner) {
  require(data_.columns == 2, "haversine needs 2 columns, latitude and longitude, but ", name_,
          " has ", data_.columns);
  check_all(runner);
  const double quarter = metric.degrees ? 90 : std::numbers::pi / 2;
  // A pole in float32 radians is rounded upwards.
  const double pole = metric.degrees ? quarter : static_cast<float>(quarter);
  // Whole quarter turns come off exactly, so that the poles and both signs of the antimeridian each
  // have one embedding.
  const auto sine_and_cosine = [&](double angle) {
    if (std::abs(angle) > 4 * quarter) angle = std::fmod(angle, 4 * quarter);
    const int turns = static_cast<int>(angle / quarter + 4.5) - 4;
    const double rest = (angle - turns * quarter) * (std::numbers::pi / 2 / quarter);
    const double sine = std::sin(rest);
    const double cosine = std::sqrt(1 - sine * sine);
    const double circle[] = {sine, cosine, -sine, -cosine};
    return std::pair(circle[(turns + 4) % 4], circle[(turns + 5) % 4]);
  };
  const auto sphere = std::make_shared<Buffer<double>>(3 * size());
  with_values(data_, [&](const auto* places) {
    runner.ranges(size(), grain_for(60), [&](const Range& rows) {
      for (size_t row = rows.begin; row < rows.end; ++row) {
        if (std::abs(places[2 * row]) > pole) {
          size_t first = 0;
          while (std::abs(places[2 * first]) <= pole) ++first;
          refuse_latitude(places[2 * first], first, metric.degrees);
        }
        const auto [height, ring] = sine_and_cosine(places[2 * row]);
        const auto [east, front] = sine_and_cosine(places[2 * row + 1]);
        std::ranges::copy(std::array{ring * front, ring * east, height}, &(*sphere)[3 * row]);
      }
    });
  });
  data_ = dense(sphere->data(), size(), 3);
  owned_ = sphere;
}

Points Points::subset(View<Index> rows, Runner& runner) const {
  Points result = *this;
  const size_t columns = data_.columns;
  with_values(data_, [&]<class T>(const T* values) {
    const auto kept = std::make_shared<Buffer<T>>(rows.size() * columns);
    runner.ranges(rows.size(), grain_for(columns + 8), [&](const Range& range) {
      for (size_t i = range.begin; i < range.end; ++i) {
        std::copy_n(values + rows[i] * columns, columns, &(*kept)[i * columns]);
      }
    });
    result.data_ = dense(kept->data(), rows.size(), columns);
    result.owned_ = kept;
  });
  return result;
}

Points Points::alike(const double* embedded, size_t n) const {
  Points result = *this;
  result.data_ = dense(embedded, n, dims());
  result.unit_length_ = false;
  return result;
}

Buffer<double> Points::embedded(Rows rows, Runner& runner) const {
  const size_t width = dims();
  Buffer<double> values(rows.count * width);
  PerWorker<Buffer<double>> scratch(runner);
  runner.ranges(rows.count, batch_rows(), [&](const Range& range) {
    const double* strips = pack(rows.part(range.begin, range.size()), scratch[range.worker]);
    double* out = &values[range.begin * width];
    for (size_t i = 0; i < range.size(); ++i) {
      const double* row = strip_row(strips, i, width);
      for (size_t j = 0; j < width; ++j) *out++ = row[j * strip_rows];
    }
  });
  return values;
}

void pack_rows(const Data& data, Rows rows, size_t dims, double* strips) {
  with_values(data, [&](const auto* values) {
    kernels_for(values).pack(values + rows.first * data.columns, data.columns, rows.list,
                             rows.count, dims, strips);
  });
}

void Points::pack(Rows rows, double* strips) const {
  if (!unit_length_) return pack_rows(data_, rows, dims(), strips);
  for (size_t start = 0; start < rows.count; start += batch_rows()) {
    const Rows batch = rows.part(start, batch_rows());
    const size_t n_strips = ceil_div(batch.count, strip_rows);
    double* out = strips + start * dims();
    pack_rows(data_, batch, dims(), out);
    if (centered_) simd::kernels().center(out, n_strips, dims());
    simd::kernels().normalize(out, n_strips, dims());
  }
}

bool Points::equal(Index a, Index b, Buffer<double>& scratch) const {
  if (!timeline.empty() && timeline.times[a] != timeline.times[b]) return false;
  const size_t columns = data_.columns;
  const bool same = with_values(data_, [&](const auto* values) {
    return std::equal(values + a * columns, values + (a + 1) * columns, values + b * columns);
  });
  if (same || !unit_length_) return same;
  const Index both[] = {a, b};
  const double* strip = pack(Rows(both), scratch);
  for (size_t j = 0; j < dims(); ++j) {
    if (strip[j * strip_rows] != strip[j * strip_rows + 1]) return false;
  }
  return true;
}

void Points::paired(Rows rows, const Points& others, Rows other_rows, double* out,
                    Buffer<double>& scratch) const {
  const size_t batch = batch_rows() / 2;
  double* a = room(scratch, 2 * batch * dims());
  double* b = a + batch * dims();
  for (size_t start = 0; start < rows.count; start += batch) {
    const Rows some = rows.part(start, batch);
    pack(some, a);
    others.pack(other_rows.part(start, batch), b);
    geometry_.kernels().paired(a, b, ceil_div(some.count, strip_rows), dims(), geometry_.p(),
                               out + start);
  }
}

void Points::squares(Rows rows, const double* targets, const Index* target_rows,
                     double* out) const {
  with_values(data_, [&](const auto* values) {
    kernels_for(values).squares(values + rows.first * data_.columns, data_.columns, rows.list,
                                rows.count, targets, target_rows, out);
  });
}

const double* Points::copy(Rows rows, Buffer<double>& out) const {
  const size_t columns = data_.columns;
  room(out, rows.count * columns);
  with_values(data_, [&](const auto* values) {
    for (size_t i = 0; i < rows.count; ++i) {
      std::copy_n(values + rows[i] * columns, columns, &out[i * columns]);
    }
  });
  return out.data();
}

View<const double*> Points::queries(const double* strips, size_t first, size_t count,
                                    Buffer<const double*>& pointers) const {
  const double** list = room(pointers, count);
  for (size_t i = 0; i < count; ++i) list[i] = strip_row(strips, first + i, dims());
  return {list, count};
}

}  // namespace botrys
