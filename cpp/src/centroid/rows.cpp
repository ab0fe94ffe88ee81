#include "centroid/rows.hpp"

#include "base/weights.hpp"
#include "centroid/seeding.hpp"
#include "centroid/sparse.hpp"
#include "iteration/trials.hpp"
#include "neighbors/assignment.hpp"
#include "neighbors/sparse_centers.hpp"

namespace botrys {

KMeansRows::KMeansRows(const Data& data, Runner& runner) : runner_(runner) {
  data_ = data.layout == Data::Layout::sparse
              ? sparse_.emplace(Input{data, "X"}, false, runner).data()
              : points_.emplace(Points::training(data, squared_euclidean, runner)).data();
}

RowCopy KMeansRows::copy(View<Index> rows, Weights weights) const {
  if (points_) {
    const auto some = std::make_shared<Points>(points_->subset(rows, runner_));
    return {some->data(), weights_at(rows, weights), some};
  }
  struct Arrays {
    std::vector<double> values;
    std::vector<Index> columns;
    std::vector<std::int64_t> starts{0};
  };
  const auto some = std::make_shared<Arrays>();
  for (const Index row : rows) {
    const auto [columns, values, size] = SparseRows::row_of(data_, row);
    some->values.insert(some->values.end(), values, values + size);
    some->columns.insert(some->columns.end(), columns, columns + size);
    some->starts.push_back(std::ssize(some->values));
  }
  return {sparse(some->values.data(), some->columns.data(), some->starts.data(), rows.size(),
                 data_.columns),
          weights_at(rows, weights), some};
}

std::vector<double> KMeansRows::coordinates(View<Index> rows) const {
  if (sparse_) return coordinates_of(*sparse_, rows);
  Buffer<double> values;
  Points(data_, {}, runner_).copy(Rows(rows), values);
  return {values.begin(), values.end()};
}

double KMeansRows::variance(Weights weights) const {
  if (sparse_) return mean_variance(*sparse_, weights);
  return CodedPoints(Points(data_, {}, runner_), weights, {.variance = true}, runner_).variance();
}

std::vector<double> KMeansRows::start(const KMeansOptions& options, Random& random) const {
  if (!options.initial_centers.empty())
    return {options.initial_centers.begin(), options.initial_centers.end()};
  const auto k = static_cast<size_t>(options.n_clusters);
  if (options.init == KMeansInit::random)
    return coordinates(random.distinct_rows(k, data_.rows, options.weights));
  return coordinates(greedy_seeds(data_, options.weights, k, 0, random, runner_));
}

ClusterSizes KMeansRows::sizes(View<double> centers, View<Label> labels, Weights weights) const {
  const size_t k = centers.size() / data_.columns;
  const Points means(dense(centers.data(), k, data_.columns), squared_euclidean, runner_);
  Buffer<double> squares(labels.size());
  if (sparse_) {
    SparseCenters measured(*sparse_, runner_);
    measured.load(means, false);
    runner_.ranges(labels.size(), grain_for((8 + sparse_->mean_size()) * (1 + k / 4)),
                   [&](const Range& rows) {
                     Buffer<double> scratch;
                     for (size_t row = rows.begin; row < rows.end; ++row)
                       squares[row] = measured.distances(row, scratch)[labels[row]];
                   });
  } else {
    visit_own_distances(Points(data_, {}, runner_), means, labels, runner_,
                        [&](const Range& rows, const double* values) {
                          std::copy_n(values, rows.size(), &squares[rows.begin]);
                          return 0.0;
                        });
  }
  ClusterSizes sizes{std::vector<double>(k), std::vector<double>(k)};
  for (size_t row = 0; row < labels.size(); ++row) {
    sizes.weights[labels[row]] += weight_of(weights, row);
    sizes.inertias[labels[row]] += weight_of(weights, row) * squares[row];
  }
  return sizes;
}

}  // namespace botrys
