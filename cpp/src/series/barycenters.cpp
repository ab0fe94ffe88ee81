#include "series/barycenters.hpp"

#include <utility>

namespace botrys {

Barycenters::Barycenters(const SeriesSet& series, size_t length, const SeriesKMeansOptions& options,
                         Runner& runner)
    : CenterRule(static_cast<size_t>(options.n_clusters), length * series.channels()),
      series_(series),
      length_(length),
      channels_(series.channels()),
      options_(options),
      runner_(runner) {}

void Barycenters::place(size_t cluster, const SeriesSet& source, size_t row) {
  Buffer<double> scratch;
  const simd::Series own = source.read(row, scratch);
  for (size_t i = 0; i < length_; ++i) {
    std::copy_n(own.values + i * own.length / length_ * channels_, channels_,
                &values[(cluster * length_ + i) * channels_]);
  }
}

Barycenters::Sums Barycenters::align(Label cluster, Rows rows, Warper& warper) const {
  const size_t channels = channels_;
  const simd::Series own = center(cluster);
  Sums sums{0, std::vector<double>(length_ * (channels + 1))};
  for (size_t first = 0; first < rows.count; first += strip_rows) {
    const Rows lanes = rows.part(first, strip_rows);
    warper.load(series_, lanes);
    const double* squares = warper.align(own);
    for (size_t lane = 0; lane < lanes.count; ++lane) {
      const double weight = weight_of(options_.weights, lanes[lane]);
      const double* steps = warper.values(lane);
      const Index* spans = warper.spans(lane);
      sums.inertia += weight * squares[lane];
      for (size_t i = 0; i < length_; ++i) {
        double* out = &sums.steps[i * (channels + 1)];
        for (size_t c = 0; c < channels; ++c) {
          double offset = 0;
          for (Index j = spans[2 * i]; j <= spans[2 * i + 1]; ++j)
            offset += steps[(j * channels + c) * strip_rows] - own.values[i * channels + c];
          out[c] += weight * offset;
        }
        out[channels] += weight * (spans[2 * i + 1] - spans[2 * i] + 1);
      }
    }
  }
  return sums;
}

void Barycenters::move(Label cluster, const Sums& sums) {
  double* own = &values[cluster * length_ * channels_];
  for (size_t i = 0; i < length_; ++i) {
    const double* step = &sums.steps[i * (channels_ + 1)];
    for (size_t c = 0; c < channels_; ++c) *own++ += step[c] / step[channels_];
  }
}

void Barycenters::update(const Groups& members, View<Label> clusters) {
  // A strip takes as long as its longest series, so like lengths go together.
  Groups sorted = members;
  for (const Label cluster : clusters) {
    std::ranges::stable_sort(
        std::span(sorted.items).subspan(sorted.starts[cluster], sorted[cluster].size()), {},
        [&](Index row) { return series_.length(row); });
  }
  constexpr size_t most_parts = 256;
  const size_t task_rows = std::max(grain_for(length_ * series_.mean_length() / 4, strip_rows),
                                    round_up(ceil_div(series_.size(), most_parts), strip_rows));
  std::vector<Warper> warpers(runner_.workers(), Warper(options_.window));
  std::vector<Label> moving(clusters.begin(), clusters.end());
  std::vector<double> inertias(k, infinity);
  for (int round = 0; round < options_.max_iter_barycenter && !moving.empty(); ++round) {
    std::vector<std::pair<Label, Rows>> tasks;
    for (const Label cluster : moving) {
      for (size_t first = 0; first < sorted[cluster].size(); first += task_rows)
        tasks.emplace_back(cluster, Rows(sorted[cluster]).part(first, task_rows));
    }
    auto parts = runner_.map(tasks.size(), 1, [&](const Range& task) {
      return align(tasks[task.begin].first, tasks[task.begin].second, warpers[task.worker]);
    });
    moving.clear();
    for (size_t task = 0; task < tasks.size();) {
      const Label cluster = tasks[task].first;
      Sums& sums = parts[task];
      for (++task; task < tasks.size() && tasks[task].first == cluster; ++task) {
        sums.inertia += parts[task].inertia;
        std::ranges::transform(sums.steps, parts[task].steps, sums.steps.begin(), std::plus());
      }
      move(cluster, sums);
      if (sums.inertia < (1 - options_.tol) * std::exchange(inertias[cluster], sums.inertia))
        moving.push_back(cluster);
    }
  }
}

}  // namespace botrys
