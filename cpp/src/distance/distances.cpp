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
  if (is_given(data)) {
    matrix_ = Matrix::training(data, runner);
  } else if (has_coordinates(data, metric)) {
    points_.push_back(Points::training(data, metric, runner));
  } else {
    measure_ = Measure::make({{data, "X"}}, metric, runner);
  }
}

Distances::Distances(const Input& training, const Input& queries, const Metric& metric,
                     Runner& runner) {
  if (!has_coordinates(training.data, metric)) {
    measure_ = Measure::make({training, queries}, metric, runner);
    return;
  }
  const Points asked = Points::checked(queries.data, metric, runner, queries.name);
  points_ = {Points::checked(training.data, metric, runner, training.name), asked};
  asked.require_like(*points());
}

bool Distances::repays_matrix() const {
  constexpr size_t least_cost = 4;
  // From 8 to 512 MB.
  constexpr size_t small_side = 1024;
  constexpr size_t large_side = 8192;
  if (matrix_ || cost() < least_cost) return false;
  return size() <=
         std::max(measure_ ? std::clamp(256 * cost(), small_side, large_side) : small_side,
                  2 * dims());
}

Distances Distances::tabulated(size_t used, Runner& runner) const {
  return 2 * used > size() && repays_matrix() ? among(Rows(Range{0, size()}), runner) : *this;
}

Distances Distances::among(Rows rows, Runner& runner) const {
  require_memory(square(static_cast<double>(rows.count)) * sizeof(double),
                 message("the distances between ", rows.count, " rows"), "Take fewer rows");
  const auto table = std::make_shared<Buffer<double>>(rows.count * rows.count);
  fill_matrix(*this, rows, *table, runner);
  Distances result(Matrix::computed(table->data(), rows.count));
  result.table_ = table;
  return result;
}

void Distances::load_part(Rows rows, const Range& places, Block& block) const {
  for (size_t i = places.begin; i < places.end; ++i) block.rows[i] = rows[i];
  const Rows part = rows.part(places.begin, places.size());
  double* strips = block.strips.data() + places.begin * dims();
  if (measure_) measure_->pack(block.side, part, strips);
  if (!points_.empty()) points_[block.side].pack(part, strips);
}

void Distances::finish_loading(Block& block) const {
  block.is_run = matrix_ && is_run(block.rows);
  if (measure_) measure_->prepare(block);
}

void Distances::load(Rows rows, Block& block, Side side) const {
  block.side = side;
  block.rows.resize(rows.count);
  room(block.strips, strips_size(rows.count, dims()));
  load_part(rows, block.all(), block);
  finish_loading(block);
}

void Distances::load(Rows rows, Block& block, Runner& runner) const {
  block.side = Side::training;
  block.rows.resize(rows.count);
  room(block.strips, strips_size(rows.count, dims()));
  runner.ranges(rows.count, grain_for(1 + dims(), strip_rows),
                [&](const Range& range) { load_part(rows, range, block); });
  finish_loading(block);
}

void Distances::paired(Rows rows, Rows others, double* out, Buffer<double>& scratch) const {
  if (!points_.empty()) return points()->paired(rows, *points(), others, out, scratch);
  Block one;
  Block some;
  for (size_t first = 0, end = 1; first < rows.count; first = end++) {
    while (end < rows.count && rows[end] == rows[first]) ++end;
    load(rows.part(first, 1), one);
    load(others.part(first, end - first), some);
    tile(one, one.all(), some, some.all(), room(scratch, strips_size(some.size(), 1)), 0);
    std::copy_n(scratch.data(), some.size(), out + first);
  }
}

void Distances::tile(const Block& a, const Range& a_part, const Block& b, const Range& b_part,
                     double* out, size_t stride) const {
  const BlockTile tile{a, a_part, b, b_part, out, stride};
  if (measure_) return measure_->tile(tile);
  if (!points_.empty())
    return tile.by_strips(dims(), points()->geometry().p(), points()->geometry().kernels().tile);
  for (size_t i = a_part.begin; i < a_part.end; ++i)
    matrix()->gather(a.rows[i], b.part(b_part), tile.row(i));
  tile.clear_spare_lanes();
}

}  // namespace botrys
