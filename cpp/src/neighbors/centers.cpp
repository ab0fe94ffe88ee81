#include "neighbors/centers.hpp"

namespace botrys {
namespace {

constexpr float no_bound = std::numeric_limits<float>::infinity();

/// Small groups are skipped more often, but each try has a fixed cost, which counts for more the
/// fewer the coordinates.
unsigned group_shift(size_t k, size_t dims) {
  constexpr size_t most_groups = 64;
  unsigned shift = dims <= 24 ? 6 : 5 - (dims > 96 ? 1 : 0);
  while (k > most_groups << shift) ++shift;
  return shift;
}

/// Halves the centres again and again, by which of two distant ones they are nearer.
// NOLINTNEXTLINE(misc-no-recursion): six levels at most
void group_neighbors(const Points& centers, std::span<Index> order, size_t group_size) {
  const size_t n = order.size();
  if (n <= group_size) return static_cast<void>(std::ranges::sort(order));
  Buffer<double> strips;
  centers.pack({order.data(), n}, strips);
  const auto distances_from = [&](size_t place) {
    std::vector<double> distances(round_up(n, strip_rows));
    const double* query = strip_row(strips.data(), place, centers.dims());
    centers.geometry().kernels().tile(centers.tile({&query, 1}, strips.data(), n), distances.data(),
                                      0);
    distances.resize(n);
    return distances;
  };
  const auto farthest = [](const std::vector<double>& distances) {
    return static_cast<size_t>(std::ranges::max_element(distances) - distances.begin());
  };
  const auto from_a = distances_from(farthest(distances_from(0)));
  const auto from_b = distances_from(farthest(from_a));
  std::vector<std::pair<double, Index>> line(n);
  for (size_t i = 0; i < n; ++i) line[i] = {from_a[i] - from_b[i], order[i]};
  std::ranges::sort(line);
  for (size_t i = 0; i < n; ++i) order[i] = line[i].second;
  const size_t half = ceil_div(n, group_size) / 2 * group_size;
  group_neighbors(centers, order.first(half), group_size);
  group_neighbors(centers, order.subspan(half), group_size);
}

}  // namespace

CenterSearch::CenterSearch(const Screen& screen, const Points& centers, Runner& runner)
    : screen_(screen),
      shift_(group_shift(centers.size(), centers.dims())),
      order_(centers.size()),
      strips_(strips_size(centers.size(), centers.dims()), 0),
      codes_(screen.size_of(centers.size())),
      slack_(round_up(centers.size(), code_strip_rows), no_bound),
      drift_(centers.size()),
      group_drift_(ceil_div(centers.size(), size_t{1} << shift_)),
      no_drift_(n_groups()) {
  std::iota(order_.begin(), order_.end(), 0);
  group_neighbors(centers, order_, size_t{1} << shift_);
  centers.queries(strips_.data(), 0, centers.size(), queries_);
  move_to(centers, runner);
}

double CenterSearch::move_to(const Points& centers, Runner& runner) {
  const size_t dims = centers.dims();
  PerWorker<Buffer<double>> scratch(runner);
  const double total =
      runner.sum(order_.size(), grain_for(4 * dims, code_strip_rows), [&](const Range& slots) {
        double sum = 0;
        for (size_t first = slots.begin; first < slots.end; first += code_strip_rows) {
          const Rows rows = Rows(order_).part(first, code_strip_rows);
          const double* strips = centers.pack(rows, scratch[slots.worker]);
          double moves[code_strip_rows];
          centers.geometry().kernels().paired(strips, &strips_[first * dims],
                                              ceil_div(rows.count, strip_rows), dims, 2, moves);
          std::copy_n(strips, strips_size(rows.count, dims), &strips_[first * dims]);
          Word* codes = &codes_[first * screen_.words()];
          screen_.encode_strips(strips, rows.count, codes);
          for (size_t i = 0; i < rows.count; ++i) {
            sum += moves[i];
            drift_[first + i] = screen_.above(moves[i]);
            slack_[first + i] = screen_.on_surface(codes[i]) ? no_bound : 0;
          }
        }
        return sum;
      });
  std::ranges::fill(group_drift_, 0);
  for (size_t slot = 0; slot < drift_.size(); ++slot) {
    group_drift_[slot >> shift_] = std::max(group_drift_[slot >> shift_], drift_[slot]);
  }
  return total;
}

void CenterSearch::assign(const Batch& batch, Scratch& scratch) const {
  const simd::Bounds& bounds = batch.bounds;
  std::fill_n(bounds.centers, bounds.stride, 0);
  std::fill_n(bounds.upper, bounds.stride, no_bound);
  std::fill_n(bounds.lower, bounds.stride * n_groups(), 0);
  Index* open = room(scratch.open, bounds.stride + simd::list_slack);
  std::iota(open, open + bounds.rows, 0);
  settle(batch, {open, bounds.rows}, scratch);
}

View<Index> CenterSearch::reassign(const Batch& batch, Scratch& scratch) const {
  const simd::Bounds& bounds = batch.bounds;
  Index* open = room(scratch.open, bounds.stride + simd::list_slack);
  const size_t count =
      simd::kernels().loosen(bounds, n_groups(), drift_.data(), group_drift_.data(), open);
  Index* previous = room(scratch.previous, bounds.stride);
  for (size_t i = 0; i < count; ++i) previous[i] = bounds.centers[open[i]];
  if (count > 0) settle(batch, {open, count}, scratch);
  return {open, count};
}

void CenterSearch::settle(const Batch& batch, View<Index> open, Scratch& scratch) const {
  try_groups<false>(batch, open, scratch);
  Index* doubtful = room(scratch.doubtful, batch.bounds.stride + simd::list_slack);
  const size_t count =
      simd::kernels().loosen(batch.bounds, n_groups(), nullptr, no_drift_.data(), doubtful);
  if (count > 0) try_groups<true>(batch, {doubtful, count}, scratch);
}

template <bool exact, class Take>
void CenterSearch::try_group(const Batch& batch, size_t group, View<Index> rows, Scratch& scratch,
                             const Take& take) const {
  constexpr size_t run = 64;
  const size_t first_slot = group << shift_;
  const size_t n_slots = std::min(size_t{1} << shift_, order_.size() - first_slot);
  const size_t n_strips = ceil_div(n_slots, code_strip_rows);
  const size_t words = screen_.words();
  const auto& kernels = simd::kernels().screen;
  for (size_t start = 0; start < rows.size(); start += run) {
    const size_t count = std::min(run, rows.size() - start);
    const Index* some = &rows[start];
    if constexpr (exact) {
      Index numbers[run];
      for (size_t i = 0; i < count; ++i) numbers[i] = static_cast<Index>(batch.first + some[i]);
      const Points& points = batch.points;
      Index which[run];
      double least[run];
      double second[run];
      points.geometry().kernels().nearest_two(
          points.tile({&queries_[first_slot], n_slots},
                      points.pack({numbers, count}, scratch.strips), count),
          which, least, second);
      for (size_t i = 0; i < count; ++i) {
        take(some[i],
             Offer{static_cast<Index>(first_slot + which[i]), least[i], screen_.below(least[i]),
                   screen_.above(least[i]), screen_.below(second[i])});
      }
    } else {
      const Word* codes[run];
      Word first_words[run];
      for (size_t i = 0; i < count; ++i) {
        codes[i] = batch.codes + some[i] * words;
        first_words[i] = *codes[i];
      }
      std::fill(first_words + count, first_words + round_up(count, 16), 0);
      Word* scores = room(scratch.scores, run << shift_);
      kernels.scores({codes, count, 1, &codes_[first_slot * words], n_strips, words}, scores);
      Index lane[run];
      float low[run];
      float high[run];
      float second[run];
      kernels.best_two(scores, first_words, count, n_strips, screen_.error(),
                       {lane, low, high, second});
      for (size_t i = 0; i < count; ++i) {
        const auto slot = static_cast<Index>(first_slot + lane[i]);
        const float upper = screen_.on_surface(first_words[i]) ? no_bound : high[i] + slack_[slot];
        take(some[i], Offer{slot, low[i], low[i], upper, second[i]});
      }
    }
  }
}

template <bool exact>
void CenterSearch::try_groups(const Batch& batch, View<Index> open, Scratch& scratch) const {
  const simd::Bounds bounds = batch.bounds;
  Index* slots = bounds.centers;
  float* upper = bounds.upper;
  float* lowers = bounds.lower;
  const size_t stride = bounds.stride;
  double* key = room(scratch.key, stride);
  float* floor = room(scratch.floor, stride);
  const auto accept = [&](Index row, const Offer& offer, float* lower) {
    slots[row] = offer.slot;
    upper[row] = offer.high;
    lower[row] = offer.second_low;
    key[row] = offer.key;
    floor[row] = offer.low;
  };

  // Each row's own group comes first, as that tightens its upper bound.
  Index* listed = room(scratch.listed, stride + simd::list_slack);
  Buffer<size_t>& starts = scratch.starts;
  starts.assign(n_groups() + 2, 0);
  for (const Index row : open) ++starts[(slots[row] >> shift_) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const Index row : open) listed[starts[(slots[row] >> shift_) + 1]++] = row;
  for (size_t group = 0; group < n_groups(); ++group) {
    float* lower = lowers + group * stride;
    try_group<exact>(batch, group, {listed + starts[group], listed + starts[group + 1]}, scratch,
                     [&](Index row, const Offer& offer) { accept(row, offer, lower); });
  }

  for (size_t group = 0; group < n_groups(); ++group) {
    float* lower = lowers + group * stride;
    size_t count = 0;
    if (open.size() * 16 > bounds.rows) {
      // Only open rows pass this test.
      count = simd::kernels().list_at_most(lower, upper, bounds.rows, listed);
    } else {
      for (const Index row : open) {
        listed[count] = row;
        count += lower[row] <= upper[row] ? 1 : 0;
      }
    }
    try_group<exact>(batch, group, {listed, count}, scratch, [&](Index row, const Offer& offer) {
      const Index held = slots[row];
      if (offer.key > key[row] || (offer.key == key[row] && order_[offer.slot] > order_[held])) {
        lower[row] = offer.low;
      } else if (offer.slot != held) {
        float& left_behind = lowers[(held >> shift_) * stride + row];
        left_behind = std::min(left_behind, floor[row]);
        accept(row, offer, lower);
      }
    });
  }
}

}  // namespace botrys
