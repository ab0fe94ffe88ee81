#include "medoid/medoids.hpp"

#include <utility>

#include "base/random.hpp"

namespace botrys {

Medoids::Medoids(const Distances& source, Weights row_weights, Runner& runner)
    : distances(source),
      weights(row_weights),
      scan(source, runner),
      near(source.size()),
      nearest(source.size(), none),
      runner_up(nearest),
      runner_(runner),
      is_medoid_(source.size()),
      scratch_(runner) {
  for (size_t row = 0; row < size(); ++row) near[row] = weight_of(weights, row) > 0 ? infinity : -1;
  second = near;
}

void Medoids::offer(Index row, Index slot, double distance) {
  if (distance >= second[row]) return;
  if (distance < near[row]) {
    std::swap(distance, near[row]);
    std::swap(slot, nearest[row]);
  }
  second[row] = distance;
  runner_up[row] = slot;
}

View<RowScan::Hit> Medoids::add(Index row) {
  const View<RowScan::Hit> hits = scan.closer(row, second.data(), runner_);
  for (const auto& hit : hits) offer(hit.row, static_cast<Index>(rows.size()), hit.distance);
  rows.push_back(row);
  is_medoid_[row] = true;
  return hits;
}

void Medoids::fill(size_t k) {
  std::vector<Index> all = rows;
  fill_with_first_rows(all, k, size(), weights);
  while (rows.size() < k) add(all[rows.size()]);
}

void Medoids::replace(size_t slot, Index row, View<RowScan::Hit> hits) {
  is_medoid_[std::exchange(rows[slot], row)] = false;
  is_medoid_[row] = true;
  const auto changed = static_cast<Index>(slot);

  // A row that loses one of its two and is not hit does not know its next, and looks at all again.
  Buffer<Index> lost;
  auto hit = hits.begin();
  for (Index other = 0; std::cmp_less(other, size()); ++other) {
    if (nearest[other] != changed && runner_up[other] != changed) continue;
    while (hit != hits.end() && hit->row < other) ++hit;
    if (hit == hits.end() || hit->row != other) {
      lost.push_back(other);
    } else if (nearest[other] == changed) {
      near[other] = second[other];
      nearest[other] = runner_up[other];
    }
    second[other] = infinity;
  }
  for (const auto& [other, distance] : hits) offer(other, changed, distance);

  constexpr size_t run = 32;
  distances.load(Rows(rows), block_, runner_);
  runner_.ranges(lost.size(), grain_for((8 + rows.size()) * (2 + distances.cost()), run),
                 [&](const Range& range) {
                   auto& [block, tile] = scratch_[range.worker];
                   for (size_t first = range.begin; first < range.end; first += run) {
                     distances.load(Rows(lost).part(first, run), block);
                     const size_t stride = round_up(block.size(), strip_rows);
                     distances.tile(block_, block_.all(), block, block.all(),
                                    room(tile, rows.size() * stride), stride);
                     for (size_t i = 0; i < block.size(); ++i) {
                       const Index other = block.rows[i];
                       near[other] = infinity;
                       for (size_t m = 0; m < rows.size(); ++m)
                         offer(other, static_cast<Index>(m), tile[m * stride + i]);
                       double both[] = {near[other], second[other]};
                       distances.finish(both, 2);
                       near[other] = both[0];
                       second[other] = both[1];
                     }
                   }
                 });
}

}  // namespace botrys
