// Placing rows by their nearest training rows.
//
// A predictor's `rows` are the training rows that are searched. Its `labels` and `radii` are by
// row, and the radii end with their greatest; where there is only that, all rows share it. After a
// fit without coordinates it has no index, and its rows ascend.
#pragma once

#include "base/weights.hpp"
#include "neighbors/nearest.hpp"
#include "prediction/row_distances.hpp"

namespace botrys {

// These give each query's nearest row, the lowest of equals, with its finished distance; or the row
// `none` if no row is within the limit. Lists of rows to search ascend.

Buffer<Neighbor> nearest_in(const NeighborIndex& index, const Points& queries, Rows rows,
                            double limit, Runner& runner);
Buffer<Neighbor> nearest_among(const RowDistances& given, View<Index> searched, Rows rows,
                               Runner& runner);
Buffer<Neighbor> nearest_among(const Distances& distances, View<Index> searched, Rows rows,
                               Runner& runner);

/// New rows, as they are or as their distances to the training rows, bound to a predictor.
class Queries {
 public:
  /// Nothing beyond the limit is looked for.
  Queries(const Data& data, const PredictOptions& options, double limit, Runner& runner,
          const Timeline& timeline = {});
  Queries(const Queries&) = delete;
  Queries& operator=(const Queries&) = delete;
  ~Queries() = default;

  /// Either the first two or the last is null.
  [[nodiscard]] const Points* points() const { return points_ ? &*points_ : nullptr; }
  [[nodiscard]] const NeighborIndex* index() const { return index_ ? &*index_ : nullptr; }
  RowDistances* given() { return given_ ? &*given_ : nullptr; }

  [[nodiscard]] Buffer<Neighbor> nearest() const;
  Buffer<Neighbor> nearest_among(View<Index> searched);

 private:
  const Points& bind_training();

  const PredictOptions& options_;
  Rows all_;
  double limit_;
  Runner& runner_;
  std::optional<Points> points_;
  std::optional<Points> training_;
  std::optional<NeighborIndex> index_;
  std::optional<RowDistances> given_;
};

void require_fit(bool fits);

/// Stores each row's label, and radius(row), within which it takes a new point.
template <class Radius>
void keep_labels(View<Label> labels, Predictor& predictor, Runner& runner, const Radius& radius) {
  predictor.labels.assign(labels.begin(), labels.end());
  predictor.radii.resize(labels.size() + 1);
  runner.items(labels.size(), [&](size_t row) { predictor.radii[row] = radius(row); });
  predictor.radii.back() = *std::max_element(predictor.radii.begin(), predictor.radii.end() - 1);
}

inline Label label_by(const Neighbor& nearest, const PredictorView& predictor) {
  if (nearest.point == none) return noise;
  const double radius = predictor.radii[predictor.radii.size() > 1 ? nearest.point : 0];
  return nearest.distance <= radius ? predictor.labels[nearest.point] : noise;
}

}  // namespace botrys
