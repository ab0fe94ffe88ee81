#include "centroid/sparse.hpp"

#include "neighbors/sparse_centers.hpp"

namespace botrys {
namespace {

/// Measures every row against every centre.
class SparseAssigner final : public Assigner {
 public:
  SparseAssigner(const SparseRows& rows, const Points& centers, bool unit_length, Runner& runner)
      : Assigner(grain_for((8 + rows.mean_size()) * (1 + centers.size() / 4))),
        unit_length_(unit_length),
        runner_(runner),
        centers_(rows, runner),
        labels_(filled(rows.size(), none)),
        distances_(rows.size()),
        scratch_(runner) {
    centers_.load(centers, unit_length);
  }

  double move_to(const Points& centers) override { return centers_.load(centers, unit_length_); }

  void assign(const Range& block, bool /*first_time*/, Buffer<Move>& moves) override {
    moves.clear();
    for (size_t row = block.begin; row < block.end; ++row) {
      const View<double> distances = centers_.distances(row, scratch_[block.worker]);
      const auto label =
          static_cast<Label>(simd::kernels().argmin(distances.data(), distances.size()));
      if (label != labels_[row]) moves.push_back({static_cast<Index>(row), labels_[row], label});
      labels_[row] = label;
      distances_[row] = distances[label];
    }
  }

  [[nodiscard]] std::vector<Label> labels() const override { return labels_; }

  double visit_distances(const Points& /*centers*/, View<Label> /*labels*/,
                         const VisitDistances& visit) const override {
    return runner_.sum(labels_.size(), grain_for(2),
                       [&](const Range& rows) { return visit(rows, &distances_[rows.begin]); });
  }

 private:
  bool unit_length_;
  Runner& runner_;
  SparseCenters centers_;
  std::vector<Label> labels_;
  Buffer<double> distances_;
  PerWorker<Buffer<double>> scratch_;
};

}  // namespace

std::unique_ptr<Assigner> make_sparse_assigner(const SparseRows& rows, const Points& centers,
                                               bool unit_length, Runner& runner) {
  return std::make_unique<SparseAssigner>(rows, centers, unit_length, runner);
}

double mean_variance(const SparseRows& rows, Weights weights) {
  // Sums are about each column's first stored value, which keeps the digits of a full column.
  struct Column {
    double origin = 0;
    double weight = 0;
    double sum = 0;
    double squares = 0;
  };
  std::vector<Column> columns(rows.dims());
  double total = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    const double weight = weight_of(weights, row);
    const auto [numbers, values, size] = rows[row];
    total += weight;
    for (size_t i = 0; i < size; ++i) {
      Column& column = columns[numbers[i]];
      column.origin = column.weight > 0 ? column.origin : values[i];
      const double offset = values[i] - column.origin;
      column.weight += weight;
      column.sum += weight * offset;
      column.squares += weight * offset * offset;
    }
  }
  double sum = 0;
  for (const Column& column : columns) {
    const double zeros = total - column.weight;
    sum += (column.squares + zeros * square(column.origin)) / total -
           square((column.sum - zeros * column.origin) / total);
  }
  return std::max(sum, 0.0) / static_cast<double>(rows.dims());
}

std::vector<double> coordinates_of(const SparseRows& rows, View<Index> chosen) {
  std::vector<double> coordinates = filled<double>(chosen.size() * rows.dims());
  for (size_t place = 0; place < chosen.size(); ++place) {
    const auto [columns, values, size] = rows[chosen[place]];
    for (size_t i = 0; i < size; ++i) coordinates[place * rows.dims() + columns[i]] = values[i];
  }
  return coordinates;
}

}  // namespace botrys
