#include "neighbors/scan.hpp"

namespace botrys {

Buffer<Neighbor> nearest_by_scan(const Distances& distances, Rows searched, Side side, Rows rows,
                                 Runner& runner) {
  constexpr size_t band = 16;
  constexpr size_t most_lanes = 256;
  const size_t width = distances.tile_width(most_lanes);
  struct Scratch {
    Block block;
    Buffer<double> tile;
    alignas(64) double least[most_lanes];
    alignas(64) double sources[most_lanes];
  };
  if (rows.count == 0) return {};
  Block targets;
  distances.load(searched, targets, runner);
  const bool rows_in_lanes = distances.chunk() == 0 && rows.count > searched.count;
  const auto& kernels = simd::kernels();

  const auto across_rows = [&](Scratch& scratch) {
    const size_t lanes = round_up(scratch.block.size(), strip_rows);
    for (size_t top = 0; top < targets.size(); top += band) {
      const Range some{top, std::min(targets.size(), top + band)};
      distances.tile(targets, some, scratch.block, scratch.block.all(), scratch.tile.data(), lanes);
      distances.finish(scratch.tile.data(), some.size() * lanes);
      for (size_t i = 0; i < some.size(); ++i) {
        kernels.relax(scratch.tile.data() + i * lanes, lanes, 0, infinity, targets.rows[top + i],
                      scratch.least, scratch.sources);
      }
    }
  };
  const auto across_targets = [&](Scratch& scratch) {
    for (size_t left = 0; left < targets.size(); left += width) {
      const Range some{left, std::min(targets.size(), left + width)};
      const size_t lanes = round_up(some.size(), strip_rows);
      distances.tile(scratch.block, scratch.block.all(), targets, some, scratch.tile.data(), lanes);
      distances.finish(scratch.tile.data(), scratch.block.size() * lanes);
      for (size_t i = 0; i < scratch.block.size(); ++i) {
        const double* values = scratch.tile.data() + i * lanes;
        const size_t place = kernels.argmin(values, some.size());
        if (values[place] >= scratch.least[i]) continue;
        scratch.least[i] = values[place];
        scratch.sources[i] = targets.rows[left + place];
      }
    }
  };

  Buffer<Neighbor> nearest(rows.count);
  PerWorker<Scratch> scratches(runner);
  const size_t cycles = (4 + searched.count) * distances.cost();
  const size_t run = !rows_in_lanes ? band : cycles < 10'000 ? most_lanes : 64;
  runner.ranges(rows.count, grain_for(cycles, run), [&](const Range& range) {
    Scratch& scratch = scratches[range.worker];
    room(scratch.tile, band * width);
    for (size_t first = range.begin; first < range.end; first += run) {
      distances.load(rows.part(first, run), scratch.block, side);
      std::fill_n(scratch.least, run, infinity);
      std::fill_n(scratch.sources, run, searched[0]);
      rows_in_lanes ? across_rows(scratch) : across_targets(scratch);
      for (size_t i = 0; i < scratch.block.size(); ++i)
        nearest[first + i] = {scratch.least[i], static_cast<Index>(scratch.sources[i])};
    }
  });
  return nearest;
}

std::pair<std::vector<Label>, double> labels_and_total(View<Neighbor> nearest, Weights weights,
                                                       bool squares, Runner& runner) {
  std::vector<Label> labels = filled<Label>(nearest.size());
  const double total = runner.sum(labels.size(), grain_for(4), [&](const Range& rows) {
    double sum = 0;
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const auto [distance, center] = nearest[row];
      labels[row] = center;
      sum += weight_of(weights, row) * (squares ? square(distance) : distance);
    }
    return sum;
  });
  return {std::move(labels), total};
}

RadiusScan::RadiusScan(const Distances& distances, Rows searched, double limit, Runner& runner)
    : distances_(distances), limit_(limit), queries_(runner), tiles_(runner) {
  distances.load(searched, searched_, runner);
}

template <class Visit>
void RadiusScan::scan(const Block& block, const Range& rows, size_t first_column, size_t worker,
                      const Visit& visit) {
  const size_t width = distances_.tile_width();
  double* tile = room(tiles_[worker], rows.size() * width);
  for (size_t left = first_column; left < searched_.size();) {
    const Range columns{left, std::min(searched_.size(), left / width * width + width)};
    distances_.tile(block, rows, searched_, columns, tile, width);
    for (size_t i = 0; i < rows.size(); ++i) {
      double* values = tile + i * width;
      distances_.finish(values, columns.size());
      for (size_t first = 0; first < columns.size(); first += 64) {
        const size_t count = std::min<size_t>(64, columns.size() - first);
        for_each_lane(simd::kernels().lanes_at_most(values + first, count, limit_),
                      [&](size_t lane) { visit(rows.begin + i, left + first + lane); });
      }
    }
    left = columns.end;
  }
}

View<Index> RadiusScan::within(Side side, Index row, Buffer<Index>& list, size_t worker) {
  distances_.load({&row, 1}, queries_[worker], side);
  Index* end = room(list, searched_.size());
  scan(queries_[worker], {0, 1}, 0, worker,
       [&](size_t /*query*/, size_t place) { *end++ = searched_.rows[place]; });
  return {list.data(), end};
}

std::optional<Groups> RadiusScan::all_lists(Runner& runner) {
  constexpr size_t band = 32;
  const size_t n = searched_.size();
  const size_t most_ends = 256 * n + (size_t{1} << 22U);
  Shared<size_t> n_ends;
  n_ends.set(0);
  runner.stage("finding neighbours");
  // Each pair, as its two ends.
  const auto parts = runner.map(n, band, [&](const Range& rows) {
    Buffer<Index> ends;
    if (n_ends.get() > most_ends) return ends;
    scan(searched_, rows, rows.begin, rows.worker, [&](size_t a, size_t b) {
      if (a >= b) return;
      ends.push_back(static_cast<Index>(a));
      ends.push_back(static_cast<Index>(b));
    });
    n_ends.add(ends.size());
    return ends;
  });
  if (n_ends.get() > most_ends) return {};

  Groups lists;
  lists.starts.assign(n + 1, 0);
  for (const auto& ends : parts) {
    for (const Index end : ends) ++lists.starts[end];
  }
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  lists.items.resize(lists.starts.back());
  for (const auto& ends : parts) {
    for (size_t i = 0; i < ends.size(); ++i)
      lists.items[--lists.starts[ends[i]]] = searched_.rows[ends[i ^ 1U]];
  }
  return lists;
}

}  // namespace botrys
