// Clusters as their centres.
#pragma once

#include "hierarchy/methods.hpp"

namespace botrys {

/// A centre is held as a rounded value and a remainder, so that the distances between centres keep
/// their digits far from the origin.
class Centers {
 public:
  Centers(const Points& points, const Leaves& leaves, Linkage linkage, Runner& runner)
      : method(linkage),
        sizes(leaves.size()),
        dims_(points.dims()),
        rounded_(points.embedded(leaves.rows, runner)),
        remainders_(rounded_.size()),
        points_(points.alike(rounded_.data(), leaves.size())) {
    runner.items(sizes.size(), [&](size_t i) { sizes[i] = weight_of(leaves.weights, i); });
    runner.items(remainders_.size(), [&](size_t i) { remainders_[i] = 0; });
  }
  Centers(const Centers&) = delete;
  Centers& operator=(const Centers&) = delete;
  ~Centers() = default;

  /// The rounded centres.
  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] const double* rounded(Index cluster) const { return &rounded_[cluster * dims_]; }

  /// The squared linkage of two clusters is their centres' squared distance over the sum of these.
  [[nodiscard]] double term(Index cluster) const {
    return method == Linkage::ward ? 0.5 / sizes[cluster] : 0.5;
  }

  [[nodiscard]] double between(Index a, Index b) const {
    constexpr size_t parts = 4;
    double sums[parts] = {};
    size_t j = 0;
    for (; j + parts <= dims_; j += parts) {
      for (size_t part = 0; part < parts; ++part) sums[part] += square(gap(a, b, j + part));
    }
    for (; j < dims_; ++j) sums[0] += square(gap(a, b, j));
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) / (term(a) + term(b));
  }

  /// Threads may merge different clusters at once.
  void merge(Index kept, Index gone) {
    // The step from the heavier part is the shorter, and so the more exact.
    const auto [from, to] =
        sizes[kept] >= sizes[gone] ? std::pair(kept, gone) : std::pair(gone, kept);
    const double share = share_of(method, sizes[to], sizes[from]);
    for (size_t j = 0; j < dims_; ++j) {
      const double start = rounded_[from * dims_ + j];
      const double step = remainders_[from * dims_ + j] + share * gap(to, from, j);
      rounded_[kept * dims_ + j] = start + step;
      remainders_[kept * dims_ + j] = step - ((start + step) - start);
    }
    sizes[kept] += sizes[gone];
  }

  Linkage method;
  Buffer<double> sizes;

 private:
  [[nodiscard]] double gap(Index a, Index b, size_t j) const {
    return (rounded_[a * dims_ + j] - rounded_[b * dims_ + j]) +
           (remainders_[a * dims_ + j] - remainders_[b * dims_ + j]);
  }

  size_t dims_;
  Buffer<double> rounded_;
  Buffer<double> remainders_;
  Points points_;
};

}  // namespace botrys
