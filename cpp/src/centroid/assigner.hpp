// Keeping each row with its nearest centre as the centres move.
#pragma once

#include <functional>

#include "centroid/coded.hpp"
#include "iteration/center_sums.hpp"

namespace botrys {

class Assigner {
 public:
  /// Whether bounds spare more than they cost. They need the codes as rows, and a plain sweep needs
  /// them as strips.
  static bool keeps_bounds(size_t k, size_t dims);
  static std::unique_ptr<Assigner> make(const CodedPoints& data, const Points& centers,
                                        Runner& runner);

  Assigner(const Assigner&) = delete;
  Assigner& operator=(const Assigner&) = delete;
  virtual ~Assigner() = default;

  /// Returns the sum of the centres' squared moves.
  virtual double move_to(const Points& centers) = 0;
  /// Assigns one block, once after each move, and lists its rows that changed centre.
  virtual void assign(const Range& block, bool first_time, Buffer<Move>& moves) = 0;
  [[nodiscard]] virtual std::vector<Label> labels() const = 0;

  using VisitDistances = std::function<double(const Range&, const double*)>;
  /// Calls visit(rows, their squared distances), given the current centres and labels, and sums
  /// what it returns.
  virtual double visit_distances(const Points& centers, View<Label> labels,
                                 const VisitDistances& visit) const = 0;
  /// The weighted sum of those distances.
  [[nodiscard]] double inertia(const Points& centers, View<Label> labels, Weights weights) const;

  const size_t block_rows;

 protected:
  explicit Assigner(size_t rows) : block_rows(rows) {}
};

}  // namespace botrys
