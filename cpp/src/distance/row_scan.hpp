// Finding the rows that are closer to a source than their own limits.
#pragma once

#include "distance/distances.hpp"
#include "distance/screen.hpp"

namespace botrys {

class RowScan {
 public:
  /// Enough sources at once to hide the cost of reading the rows.
  static constexpr size_t most_sources = 16;

  struct Hit {
    Index row;
    double distance;
  };

  RowScan(const Distances& distances, Runner& runner);

  /// Whether `estimate` gives true distances.
  [[nodiscard]] bool is_exact() const { return codes_.empty(); }
  /// Roughly, the cycles that a source takes.
  [[nodiscard]] size_t cost() const {
    return distances_.size() * (is_exact() ? distances_.cost() : 1 + distances_.cost() / 8);
  }

  /// Calls work(some of the sources, their Range) for batches that `estimate` can take.
  template <class Work>
  void for_each_batch(View<Index> sources, Runner& runner, const Work& work) const {
    runner.ranges(sources.size(), grain_for(cost(), most_sources), [&](const Range& range) {
      for (size_t first = range.begin; first < range.end; first += most_sources) {
        const Range batch{first, std::min(range.end, first + most_sources), range.task,
                          range.worker};
        work(sources.subspan(first, batch.size()), batch);
      }
    });
  }

  /// For each source and each run of rows, calls visit(source's place, first row, list, bounds).
  /// bounds[i] is at most the distance to row first + i, and the list has every i where that is
  /// below the row's limit.
  template <class Visit>
  void estimate(View<Index> sources, const double* limits, size_t worker, const Visit& visit) {
    Scratch& scratch = scratch_[worker];
    load(sources, scratch);
    scan(scratch, {0, distances_.size()}, limits, scratch, visit);
  }

  /// The rows whose distance from `source` is below their limits, ascending.
  const Buffer<Hit>& closer(Index source, const double* limits, Runner& runner);

 private:
  struct Scratch {
    Block sources;
    Buffer<Word> codes;
    Buffer<Word> scores;
    Buffer<double> tile;
    Buffer<Index> list;
    Buffer<Index> rows;
    Buffer<double> strips;
    Buffer<double> exact;
  };

  /// A tile of this many distances stays in the first cache.
  static constexpr size_t tile_size = 4096;

  void load(View<Index> sources, Scratch& scratch) const;
  /// Leaves the bounds from the loaded sources in scratch.tile, and returns their stride.
  size_t fill_tile(const Scratch& loaded, const Range& rows, Scratch& scratch) const;

  template <class Visit>
  void scan(const Scratch& loaded, const Range& rows, const double* limits, Scratch& scratch,
            const Visit& visit) const {
    const Matrix* matrix = distances_.matrix();
    const size_t count = loaded.sources.size();
    const size_t run =
        matrix != nullptr ? tile_size : round_up(tile_size / count, distances_.tile_width(64));
    Index* list = room(scratch.list, run + simd::list_slack);
    for (size_t first = rows.begin; first < rows.end; first += run) {
      const Range part{first, std::min(first + run, rows.end)};
      const size_t stride = matrix != nullptr ? 0 : fill_tile(loaded, part, scratch);
      for (size_t i = 0; i < count; ++i) {
        const auto report = [&](const auto* bounds) {
          const size_t n =
              kernels_for(bounds).list_below(bounds, limits + first, part.size(), list);
          if (n > 0) visit(i, first, View<Index>(list, n), bounds);
        };
        if (matrix != nullptr) {
          matrix->with_row(loaded.sources.rows[i], part, scratch.tile, report);
        } else {
          report(static_cast<const double*>(&scratch.tile[i * stride]));
        }
      }
    }
  }

  const Distances& distances_;
  /// Points are held as strips or as codes.
  Block all_;
  Buffer<double> frame_;
  Buffer<Word> codes_;
  PerWorker<Scratch> scratch_;
  Scratch source_;
  std::vector<Buffer<Hit>> parts_;
  Buffer<Hit> hits_;
};

}  // namespace botrys
