#include "prediction/row_distances.hpp"

namespace botrys {

RowDistances::RowDistances(const Data& data, bool is_training, double limit, Runner& runner)
    : rows_(data.rows), limit_(limit), runner_(runner), scratch_(runner) {
  if (data.layout == Data::Layout::sparse_matrix) {
    graph_ = graph_of(data, is_training, limit, runner);
  } else {
    matrix_ = is_training ? Matrix::training(data, runner) : Matrix::queries(data, runner);
    limits_.assign(data.columns, std::nextafter(limit, infinity));
  }
}

RowDistances::RowDistances(Distances measured, View<Index> searched, double limit, Runner& runner)
    : rows_(measured.size(Side::queries)),
      limit_(limit),
      runner_(runner),
      measured_(std::move(measured)),
      searched_(searched),
      scratch_(runner) {}

size_t RowDistances::cost() const {
  if (measured_) return 100 + searched_.size() * measured_->cost();
  return matrix_ ? matrix_->columns() : 8 + 8 * graph_.targets.size() / (1 + rows_);
}

Neighborhood RowDistances::neighborhood() {
  if (measured_) {
    return [&scan = scan_.emplace(*measured_, Rows(searched_), limit_, runner_)](
               Index row, Buffer<Index>& list, size_t worker) {
      return scan.within(Side::queries, row, list, worker);
    };
  }
  return [this](Index row, Buffer<Index>& list, size_t worker) {
    if (!matrix_)
      return View<Index>(graph_.targets).subspan(graph_.starts[row], graph_.arcs(row).size());
    size_t count = 0;
    matrix_->with_row(row, {0, limits_.size()}, scratch_[worker], [&](const auto* values) {
      count = kernels_for(values).list_below(values, limits_.data(), limits_.size(),
                                             room(list, limits_.size() + simd::list_slack));
    });
    return View<Index>(list.data(), count);
  };
}

}  // namespace botrys
