// The likeliest covariances under each of the 14 models.
#pragma once

#include <botrys/mixture.hpp>

#include "mixture/statistics.hpp"

namespace botrys {

class CovarianceModel {
 public:
  explicit CovarianceModel(Covariance model) : model_(model) {}

  /// Replaces the components' own covariances. Where the model has no closed form, it goes on from
  /// what the last call found.
  void constrain(Statistics& statistics, Runner& runner);

 private:
  void along_own_axes(Statistics& statistics, Runner& runner);
  void along_common_axes(Statistics& statistics, Runner& runner);
  /// Turns each component's variances along its axes into the model's.
  void constrain_variances(View<double> weights, std::span<double> variances);

  Covariance model_;
  /// The common axes, one after another.
  std::vector<double> axes_;
  /// The components' volumes, where they vary about one shape.
  std::vector<double> volumes_;
};

/// Throws the error that says how to keep a component from collapsing.
[[noreturn]] void refuse_collapse(size_t component);

/// The Gaussians with these moments. With `widen`, the diagonal of a full matrix is raised by a
/// trace, so that even the flattest has an inverse that rounding does not decide.
Gaussians gaussians_of(Statistics statistics, bool widen, Runner& runner);

/// The precision factors of some inverses of covariances, which it checks.
std::vector<double> factors_of_precisions(View<double> precisions, size_t k, size_t d,
                                          bool is_full);

}  // namespace botrys
