// The assign-and-update loop, and restarts.
#pragma once

#include "base/runner.hpp"

namespace botrys {

struct Stopping {
  int max_iter;
  /// A run stops when an update changes the model by no more than this.
  double tolerance;
};

/// Alternates model.assign(), which returns whether any row moved, and model.update(), which
/// returns how much the model changed. Leaves the rows assigned to the final model, and returns the
/// number of iterations.
template <class Model>
int iterate(Model& model, const Stopping& stopping, Runner& runner) {
  int iteration = 0;
  while (iteration < stopping.max_iter) {
    runner.advance(static_cast<double>(iteration++) / stopping.max_iter);
    const bool moved = model.assign();
    if (!moved && !model.has_empty_cluster()) return iteration;
    if (model.update() <= stopping.tolerance) break;
  }
  model.assign();
  return iteration;
}

/// Whether each of the `k` clusters of `a` lies within one cluster of `b`.
inline bool same_partition(View<Label> a, View<Label> b, size_t k) {
  std::vector<Label> image(k, none);
  for (size_t row = 0; row < a.size(); ++row) {
    if (image[a[row]] == none) image[a[row]] = b[row];
    if (image[a[row]] != b[row]) return false;
  }
  return true;
}

/// The first result of lowest inertia. Rounding alone does not make a partition better than itself.
template <class Run>
auto best_of(int runs, size_t k, const Run& run) {
  auto best = run();
  for (int i = 1; i < runs; ++i) {
    auto next = run();
    if (next.inertia < best.inertia && !same_partition(next.labels, best.labels, k)) {
      best = std::move(next);
    }
  }
  return best;
}

}  // namespace botrys
