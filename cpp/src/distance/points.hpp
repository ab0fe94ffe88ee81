// Points bound to a metric.
#pragma once

#include <memory>

#include "base/memory.hpp"
#include "base/runner.hpp"
#include "distance/geometry.hpp"

namespace botrys {

using simd::strip_rows;

/// The doubles that `rows` rows take as strips.
constexpr size_t strips_size(size_t rows, size_t dims) { return round_up(rows, strip_rows) * dims; }

/// A row's first coordinate in strips. The others follow strip_rows apart.
template <class T>
T* strip_row(T* strips, size_t row, size_t dims) {
  return strips + row / strip_rows * strip_rows * dims + row % strip_rows;
}

/// A list of rows, or a run of them.
struct Rows {
  const Index* list = nullptr;
  size_t first = 0;
  size_t count = 0;

  Rows(const Index* rows, size_t n) : list(rows), count(n) {}
  explicit Rows(View<Index> rows) : Rows(rows.data(), rows.size()) {}
  explicit Rows(const Range& range) : first(range.begin), count(range.size()) {}

  Index operator[](size_t i) const {
    return list != nullptr ? list[i] : static_cast<Index>(first + i);
  }
  /// Up to `n` of them, from `start`.
  [[nodiscard]] Rows part(size_t start, size_t n) const {
    n = std::min(n, count - start);
    return list != nullptr ? Rows(list + start, n) : Rows(Range{first + start, first + start + n});
  }
};

/// A time for each row. Rows further apart in time than the radius are never neighbours.
struct Timeline {
  View<double> times;
  double radius = 0;
  /// The length in space that a unit of time is worth, for shaping a tree.
  double scale = 1;

  [[nodiscard]] bool empty() const { return times.empty(); }
};

/// Copies rows of dense data into strips of at least as many coordinates.
void pack_rows(const Data& data, Rows rows, size_t dims, double* strips);

/// The rows of a dense view, embedded so that the metric is a norm: cosine's and correlation's as
/// unit vectors, with one more coordinate for zero rows; haversine's on the unit sphere; and those
/// of the learned metrics whitened. Copies share the data.
class Points {
 public:
  /// Reads no values, except those of haversine and the learned metrics, which it embeds.
  Points(const Data& data, const Metric& metric, Runner& runner, const char* name = "X");

  /// Points whose values have been checked.
  static Points checked(const Data& data, const Metric& metric, Runner& runner,
                        const char* name = "X");
  /// The same, and not all so small that their squares vanish.
  static Points training(const Data& data, const Metric& metric, Runner& runner);

  /// Throws if one of these rows holds an unusable value. Returns their largest magnitude.
  double check(const Range& rows) const;  // NOLINT(modernize-use-nodiscard)
  /// Throws unless `other` has as many columns.
  void require_like(const Points& other) const;

  /// A copy of the listed rows.
  [[nodiscard]] Points subset(View<Index> rows, Runner& runner) const;

  /// Borrows `n` other points of the same space, which are given as they are embedded.
  [[nodiscard]] Points alike(const double* embedded, size_t n) const;

  [[nodiscard]] size_t size() const { return data_.rows; }
  [[nodiscard]] Rows all() const { return Rows(Range{0, size()}); }
  /// The coordinates of an embedded row.
  [[nodiscard]] size_t dims() const { return data_.columns + (unit_length_ ? 1 : 0); }
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  /// What `pack` reads: the embedded rows, unless those are unit vectors.
  [[nodiscard]] const Data& data() const { return data_; }
  /// Rows that make a strip buffer of about 16 kB, in whole code strips.
  [[nodiscard]] size_t batch_rows() const { return round_up(ceil_div(2048, dims()), 16); }

  void pack(Rows rows, double* strips) const;
  double* pack(Rows rows, Buffer<double>& strips) const {
    pack(rows, room(strips, strips_size(rows.count, dims())));
    return strips.data();
  }
  /// The embedded rows, row after row.
  [[nodiscard]] Buffer<double> embedded(Rows rows, Runner& runner) const;
  /// Whether two rows have one embedding and one time.
  [[nodiscard]] bool equal(Index a, Index b, Buffer<double>& scratch) const;

  /// The reduced distance from each of `rows` to the matching one of `others`' rows. Writes whole
  /// strips.
  void paired(Rows rows, const Points& others, Rows other_rows, double* out,
              Buffer<double>& scratch) const;

  /// Whether the reduced distance is the squared Euclidean one between rows of data().
  [[nodiscard]] bool has_squares() const { return geometry_.is_euclidean() && !unit_length_; }
  /// Those distances, from each row to the listed row of `targets`, or without a list to the first.
  /// Quicker than `paired`, and the same on every processor, but the last bits are not canonical.
  /// Writes whole strips.
  void squares(Rows rows, const double* targets, const Index* target_rows, double* out) const;
  /// Rows of data() as doubles, row after row.
  const double* copy(Rows rows, Buffer<double>& out) const;

  /// A tile of `n_rows` rows in strips against the given queries.
  [[nodiscard]] simd::Tile tile(View<const double*> queries, const double* strips,
                                size_t n_rows) const {
    return {queries.data(), queries.size(), strips, ceil_div(n_rows, strip_rows),
            dims(),         geometry_.p()};
  }
  /// Pointers to `count` rows of strips, from `first`.
  View<const double*> queries(const double* strips, size_t first, size_t count,
                              Buffer<const double*>& pointers) const;

  Timeline timeline;

 private:
  void embed_on_sphere(const Metric& metric, Runner& runner);
  double check_all(Runner& runner) const;

  Data data_;
  Geometry geometry_;
  bool centered_;
  bool unit_length_;
  const char* name_;
  std::shared_ptr<void> owned_;
};

}  // namespace botrys
