#include "distance/distances.hpp"

#include "distance/pairwise.hpp"

namespace botrys {
namespace {

bool is_run(View<Index> rows) {
  return !rows.empty() && std::ranges::adjacent_find(
                              rows, [](Index a, Index b) { return b != a + 1; }) == rows.end();
}

}  // namespace

Distances::Distances(const Data& data, const Metric& metric, Runner& runner) {
  if (data.layout == Data::Layout::dense) {
    points_ = Points::training(data, metric, runner);
  } else {
    matrix_ = Matrix::training(data, runner);
  }
}

Distances Distances::tabulated(Runner& runner) const {
  constexpr size_t most_rows = 1024;
  constexpr size_t least_cost = 4;
  const size_t n = size();
  if (!points_ || n > std::max(most_rows, 2 * points_->dims()) || cost() < least_cost) return *this;
  const auto table = std::make_shared<Buffer<double>>(n * n);
  fill_matrix(*points_, *table, runner);
  Distances result(Matrix::computed(table->data(), n));
  result.table_ = table;
  return result;
}

void Distances::load(Rows rows, Block& block) const {
  block.rows.resize(rows.count);
  for (size_t i = 0; i < rows.count; ++i) block.rows[i] = rows[i];
  if (points_) points_->pack(rows, block.strips);
  block.is_run = matrix_ && is_run(block.rows);
}

void Distances::load(Rows rows, Block& block, Runner& runner) const {
  const size_t dims = points_ ? points_->dims() : 0;
  block.rows.resize(rows.count);
  double* strips = room(block.strips, strips_size(rows.count, dims));
  runner.ranges(rows.count, grain_for(1 + dims, strip_rows), [&](const Range& range) {
    for (size_t i = range.begin; i < range.end; ++i) block.rows[i] = rows[i];
    if (points_) points_->pack(rows.part(range.begin, range.size()), strips + range.begin * dims);
  });
  block.is_run = matrix_ && is_run(block.rows);
}

void Distances::paired(Rows rows, Rows others, double* out, Buffer<double>& scratch) const {
  if (points_) return points_->paired(rows, *points_, others, out, scratch);
  for (size_t i = 0; i < rows.count; ++i) matrix()->gather(rows[i], others.part(i, 1), out + i);
}

void Distances::tile(const Block& a, const Range& a_part, const Block& b, const Range& b_part,
                     double* out, size_t stride) const {
  if (matrix_) {
    for (size_t i = a_part.begin; i < a_part.end; ++i, out += stride) {
      matrix_->gather(a.rows[i], b.part(b_part), out);
      std::fill(out + b_part.size(), out + round_up(b_part.size(), strip_rows), 0);
    }
    return;
  }
  constexpr size_t batch = 128;
  const double* queries[batch];
  const size_t dims = points()->dims();
  for (size_t first = a_part.begin; first < a_part.end; first += batch, out += batch * stride) {
    const size_t count = std::min(batch, a_part.end - first);
    for (size_t i = 0; i < count; ++i) queries[i] = strip_row(a.strips.data(), first + i, dims);
    points()->geometry().kernels().tile(
        points()->tile({queries, count}, b.strips.data() + b_part.begin * dims, b_part.size()), out,
        stride);
  }
}

}  // namespace botrys
