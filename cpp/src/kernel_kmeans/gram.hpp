// The values of a kernel between training rows and other rows.
#pragma once

#include <botrys/kernel_kmeans.hpp>
#include <optional>

#include "distance/distances.hpp"

namespace botrys {

/// A training row's values, times a factor, are to be added to a cluster's sums.
struct Contribution {
  Label cluster;
  Index row;
  double factor;
};

/// Checks and borrows the data. The other rows are the queries, or without any the training rows.
class Gram {
 public:
  Gram(const Data& training, const Data* queries, const Kernel& kernel, Weights weights,
       Runner& runner);

  /// The number of other rows.
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] double gamma() const { return gamma_; }
  /// A training row's value with itself.
  [[nodiscard]] double own(size_t row) const;

  /// Keeps all values between the training rows, if there are few.
  void tabulate();
  /// Adds to sums[cluster * size() + other row], in the order given, which is by cluster.
  void add(View<Contribution> contributions, double* sums) const;

 private:
  /// The values between loaded training rows and some of the others.
  void tile(const Block& rows, const Range& part, const Range& others, double* out,
            size_t stride) const;
  [[nodiscard]] double polynomial(double product) const;
  void load(Rows rows, Block& block) const;

  Kernel kernel_;
  double gamma_ = 0;
  Runner& runner_;
  size_t size_;
  /// The values, if they are given or kept.
  std::optional<Data> table_;
  bool is_symmetric_;
  Buffer<double> kept_;
  std::optional<Distances> distances_;
  Block others_;
  /// For a polynomial, the rows' squared lengths.
  BySide<Buffer<double>> lengths_;
};

}  // namespace botrys
