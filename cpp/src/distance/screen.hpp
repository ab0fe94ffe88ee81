// 16-bit codes whose distances bound Euclidean ones, at an eighth of the cost.
#pragma once

#include "distance/points.hpp"

namespace botrys {

using simd::code_strip_rows;
using Word = std::int32_t;

/// A point's code is (point - origin) * scale, rounded. A point outside the ball of radius
/// simd::code_radius is first moved to its surface, which brings no two points further apart. So
/// the distance between two codes, less error(), is never more than the scaled true distance; plus
/// error(), it is never less, unless one of the codes is on the surface.
class Screen {
 public:
  /// From this many coordinates, screening pairs and rechecking beats computing them all.
  static constexpr size_t paying_dims = 12;
  static bool pays(const Points& points) {
    return points.geometry().is_euclidean() && points.dims() >= paying_dims;
  }

  /// The origin and then the scale, from a sample, so that a few outliers do not coarsen the codes.
  static Buffer<double> frame_for(const Points& points);

  /// Borrows the frame.
  explicit Screen(View<double> frame);

  [[nodiscard]] size_t words() const { return 1 + ceil_div(dims_, 2); }
  /// The words that `rows` rows take, in either layout.
  [[nodiscard]] size_t size_of(size_t rows) const {
    return round_up(rows, code_strip_rows) * words();
  }
  [[nodiscard]] const double* origin() const { return origin_; }
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] float error() const { return error_; }
  [[nodiscard]] Word surface_word() const { return surface_word_; }
  [[nodiscard]] bool on_surface(Word first_word) const { return first_word <= surface_word_; }

  /// Codes strips of points as code strips, whose spare lanes hold no row.
  void encode_strips(const double* strips, size_t count, Word* out) const;
  /// Packs and codes as code strips.
  void encode_strips(const Points& points, Rows rows, Word* out, Buffer<double>& scratch) const;
  [[nodiscard]] Buffer<Word> encode_strips(const Points& points, Rows rows, Runner& runner) const;

  /// A row's first word in code strips. The others follow code_strip_rows apart.
  template <class T>
  [[nodiscard]] T* strip_row(T* strips, size_t row) const {
    return strips + row / code_strip_rows * code_strip_rows * words() + row % code_strip_rows;
  }

  /// Copies some rows of code strips, row after row.
  void copy_rows(const Word* strips, Rows rows, Word* out) const;

  /// Every row within `reduced` of the query scores at least this.
  [[nodiscard]] Word possible_score(Word query_first_word, double reduced) const;
  /// Every row that scores at least this is within `reduced` of the query, or on the surface.
  [[nodiscard]] Word certain_score(Word query_first_word, double reduced) const;

  /// Turns one query's scores into lower bounds on the finished distances. Writes whole strips.
  void lower_bounds(const Geometry& geometry, const Word* scores, Word query_first_word, size_t n,
                    double* out) const;

  /// A reduced distance in the codes' units, rounded down or up.
  [[nodiscard]] float below(double reduced) const {
    return static_cast<float>(std::min(std::sqrt(reduced) * scale_ * (1 - slack) - tiny, huge));
  }
  [[nodiscard]] float above(double reduced) const {
    const double distance = std::sqrt(reduced) * scale_ * (1 + slack) + tiny;
    return distance < huge ? static_cast<float>(distance) : std::numeric_limits<float>::infinity();
  }

 private:
  static constexpr double slack = 1e-6;
  static constexpr double tiny = 1e-12;
  static constexpr double huge = 1e18;

  size_t dims_;
  const double* origin_;
  double scale_;
  float error_;
  Word surface_word_;
};

}  // namespace botrys
