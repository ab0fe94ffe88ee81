#include "distance/distinct.hpp"

#include <array>

#include "base/weights.hpp"

namespace botrys {
namespace {

using Hash = std::uint64_t;

constexpr Hash odd = 0x9E3779B97F4A7C15;

/// Rows as their stored bytes.
struct StoredRows {
  const Data& data;

  [[nodiscard]] size_t size() const { return data.rows; }

  /// The row's values, and their columns if it is sparse.
  std::array<std::string_view, 2> operator[](size_t row) const {
    using enum Data::Layout;
    const bool is_ragged = data.layout != dense && data.layout != flags;
    const size_t first = is_ragged ? data.row_starts[row] : row;
    const size_t count = is_ragged ? data.row_starts[row + 1] - first : 1;
    const auto bytes = [&](const void* items, size_t width) {
      return std::string_view(static_cast<const char*>(items) + first * width, count * width);
    };
    const size_t cell = data.layout == flags                        ? 1
                        : data.is_float32 || data.layout == strings ? 4
                                                                    : 8;
    if (data.layout != sparse) return {bytes(data.values, cell * data.columns), {}};
    return {bytes(data.values, cell), bytes(data.column_indices, sizeof(Index))};
  }

  bool equal(Index a, Index b, Buffer<double>& /*scratch*/) const {
    return (*this)[a] == (*this)[b];
  }
};

void hash_rows(const StoredRows& stored, Rows rows, Hash* out, Buffer<double>& /*scratch*/) {
  const std::hash<std::string_view> hash;
  for (size_t i = 0; i < rows.count; ++i) {
    const auto [values, columns] = stored[rows[i]];
    out[i] = (hash(values) * odd + hash(columns)) * odd;
  }
}

/// Writes whole strips.
void hash_rows(const Points& points, Rows rows, Hash* out, Buffer<double>& scratch) {
  const size_t dims = points.dims();
  for (size_t start = 0; start < rows.count; start += points.batch_rows()) {
    const Rows batch = rows.part(start, points.batch_rows());
    const double* values = points.pack(batch, scratch);
    for (size_t first = 0; first < batch.count; first += strip_rows) {
      Hash hashes[strip_rows] = {};
      for (size_t i = 0; !points.timeline.empty() && i < batch.part(first, strip_rows).count; ++i) {
        hashes[i] = std::bit_cast<Hash>(points.timeline.times[batch[first + i]] + 0.0);
        hashes[i] = (hashes[i] ^ (hashes[i] >> 32U)) * odd;
      }
      for (size_t j = 0; j < dims; ++j) {
        for (Hash& hash : hashes) {
          // Adding 0 makes the two zeros one.
          hash ^= std::bit_cast<Hash>(*values++ + 0.0);
          hash = (hash ^ (hash >> 32U)) * odd;
        }
      }
      for (size_t i = 0; i < strip_rows; ++i) {
        out[start + first + i] = (hashes[i] ^ (hashes[i] >> 29U)) * odd;
      }
    }
  }
}

/// An open-addressing table of each point's lowest row so far, under some bits of its hash.
template <class Source>
class FirstRows {
 public:
  FirstRows(const Source& points, Runner& runner)
      : points_(points), entries_(std::min<size_t>(2 * points.size() + 1, 0xFFFFFFFF)) {
    runner.items(entries_.size(), [&](size_t slot) { entries_[slot].set(empty); });
  }

  [[nodiscard]] size_t home(Hash hash) const { return (hash >> 32U) * entries_.size() >> 32U; }
  [[nodiscard]] Hash entry(size_t slot) const { return entries_[slot].get(); }
  [[nodiscard]] Index row(size_t slot) const { return row_of(entry(slot)); }

  /// Returns the slot of the row's point, and the row that is thereby known to be a repeat, if any.
  std::pair<size_t, Index> insert(Index row, Hash hash, Buffer<double>& scratch) {
    const Hash mine = (hash >> 8U << 32U) | static_cast<Hash>(row);
    for (size_t slot = home(hash);; slot = slot + 1 < entries_.size() ? slot + 1 : 0) {
      Hash seen = entry(slot);
      if (seen == empty && entries_[slot].replace(seen, mine)) return {slot, none};
      if ((seen ^ mine) >> 32U != 0 || !points_.equal(row, row_of(seen), scratch)) continue;
      while (mine < seen) {
        if (entries_[slot].replace(seen, mine)) return {slot, row_of(seen)};
      }
      return {slot, row};
    }
  }

 private:
  static constexpr Hash empty = ~Hash{0};
  static Index row_of(Hash entry) { return static_cast<Index>(entry & 0xFFFFFFFF); }

  const Source& points_;
  Buffer<Shared<Hash>> entries_;
};

}  // namespace

Distinct::Distinct(const Points& points, Weights weights, Runner& runner)
    : point_of(points.size()) {
  find(points, 2 * points.dims(), weights, runner);
}

Distinct::Distinct(const Distances& distances, Weights weights, Runner& runner)
    : point_of(distances.size()) {
  const Measure* measure = distances.measure();
  if (const Points* points = distances.points()) {
    find(*points, 2 * points->dims(), weights, runner);
  } else if (measure != nullptr && measure->inputs.front().data.layout != Data::Layout::objects) {
    find(StoredRows{measure->inputs.front().data}, 200, weights, runner);
  } else {
    take_all(weights, runner);
  }
}

Distinct::Distinct(size_t n, Weights weights, Runner& runner) : point_of(n) {
  take_all(weights, runner);
}

void Distinct::take_all(Weights weights, Runner& runner) {
  rows = present_rows(point_of.size(), weights, runner);
  std::ranges::fill(point_of, none);
  runner.items(size(), [&](size_t point) { point_of[rows[point]] = static_cast<Index>(point); });
}

template <class Source>
void Distinct::find(const Source& points, size_t cycles, Weights weights, Runner& runner) {
  const size_t n = points.size();
  FirstRows table(points, runner);
  Buffer<std::uint8_t> is_first(n);
  runner.items(n, [&](size_t row) { is_first[row] = weight_of(weights, row) > 0 ? 1 : 0; });

  struct Scratch {
    Buffer<double> strips;
    Buffer<Hash> hashes;
  };
  PerWorker<Scratch> scratch(runner);
  runner.ranges(n, grain_for(40 + cycles, strip_rows), [&](const Range& range) {
    auto& [strips, hashes] = scratch[range.worker];
    hash_rows(points, Rows(range), room(hashes, strips_size(range.size(), 1)), strips);
    // Touching the slots first lets their cache misses overlap.
    for (size_t i = 0; i < range.size(); ++i) static_cast<void>(table.entry(table.home(hashes[i])));
    for (size_t row = range.begin; row < range.end; ++row) {
      if (weight_of(weights, row) == 0) continue;
      const auto [slot, repeat] =
          table.insert(static_cast<Index>(row), hashes[row - range.begin], strips);
      point_of[row] = static_cast<Index>(slot);
      if (repeat != none) is_first[repeat] = 0;
    }
  });

  rows = indices_where(n, runner, [&](size_t row) { return is_first[row] != 0; });
  runner.items(size(), [&](size_t point) { point_of[rows[point]] = static_cast<Index>(point); });
  if (size() == n) return;
  runner.items(n, [&](size_t row) {
    if (is_first[row] != 0) return;
    point_of[row] = weight_of(weights, row) > 0
                        ? point_of[table.row(static_cast<std::uint32_t>(point_of[row]))]
                        : none;
  });
}

bool Distinct::common(const Points& points) {
  constexpr size_t fewest_rows = 2048;
  constexpr size_t prime = 2'654'435'761;
  const size_t n = points.size();
  if (n < fewest_rows) return false;
  const auto count = static_cast<size_t>(4 * std::sqrt(static_cast<double>(n)));
  Buffer<Index> sample(count);
  // One row from each of `count` runs, so that none is taken twice.
  for (size_t i = 0; i < count; ++i) {
    sample[i] = static_cast<Index>(i * (n / count) + (i * i * prime >> 16U) % (n / count));
  }
  Buffer<Hash> hashes(strips_size(count, 1));
  Buffer<double> scratch;
  hash_rows(points, Rows(sample), hashes.data(), scratch);
  hashes.resize(count);
  std::ranges::sort(hashes);
  size_t repeats = 0;
  size_t repeated_points = 0;
  for (size_t i = 1; i < count; ++i) {
    if (hashes[i] != hashes[i - 1]) continue;
    ++repeats;
    if (i == 1 || hashes[i] != hashes[i - 2]) ++repeated_points;
  }
  // If every point had three rows, count^2 / n of them would be met twice.
  return 2 * repeats > count || repeated_points > count * count / n;
}

Buffer<double> Distinct::totals(Weights weights, View<Index> order, Runner& runner) const {
  if (weights.empty() && size() == point_of.size()) return {};
  const auto parts =
      runner.map(point_of.size(), std::max(4 * size(), grain_for(1)), [&](const Range& range) {
        Buffer<double> sums(size(), 0);
        for (size_t row = range.begin; row < range.end; ++row) {
          if (point_of[row] != none) sums[point_of[row]] += weight_of(weights, row);
        }
        return sums;
      });
  Buffer<double> sums(size());
  runner.items(size(), [&](size_t i) {
    sums[i] = 0;
    for (const auto& part : parts) sums[i] += part[point_of[order[i]]];
  });
  return sums;
}

}  // namespace botrys
