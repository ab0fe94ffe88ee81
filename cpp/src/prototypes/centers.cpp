#include "prototypes/centers.hpp"

#include "base/weights.hpp"

namespace botrys {

Prototypes::Prototypes(const Data& table, View<Variable> variables, size_t n_clusters,
                       Weights weights, Runner& runner)
    : CenterRule(n_clusters, table.columns),
      table_(table),
      variables_(variables),
      weights_(weights),
      runner_(runner),
      levels_(table, variables, runner),
      present_(present_rows(table.rows, weights, runner)),
      overall_(table.columns, std::numeric_limits<double>::quiet_NaN()),
      frequencies_(levels_.values.size()) {
  runner.ranges(table.columns, grain_for(table.rows, task_columns), [&](const Range& columns) {
    summarize(present_, columns, overall_.data(), &frequencies_[levels_.starts[columns.begin]]);
  });
}

double Prototypes::cell(size_t row, size_t column) const {
  return with_values(
      table_, [&](const auto* cells) -> double { return cells[row * table_.columns + column]; });
}

void Prototypes::place(size_t cluster, View<double> center) {
  for (size_t j = 0; j < center.size(); ++j)
    values[cluster * center.size() + j] = std::isnan(center[j]) ? overall_[j] : center[j];
}

void Prototypes::place(size_t cluster, Index row) {
  std::vector<double> center(table_.columns);
  for (size_t j = 0; j < center.size(); ++j) center[j] = cell(row, j);
  place(cluster, center);
}

template <class Term>
double Prototypes::mean_of(View<Index> rows, size_t column, const Term& term) const {
  double sum = 0;
  double weight = 0;
  for (const Index row : rows) {
    const double value = cell(row, column);
    if (std::isnan(value)) continue;
    sum += weight_of(weights_, row) * term(value);
    weight += weight_of(weights_, row);
  }
  return sum / weight;
}

void Prototypes::summarize(View<Index> rows, const Range& columns, double* center,
                           double* counts) const {
  // So many rows stay in cache while their columns are summed one by one.
  constexpr size_t run = 512;
  const size_t first_level = levels_.starts[columns.begin];
  std::fill_n(counts, levels_.starts[columns.end] - first_level, 0);
  struct Mean {
    /// The first value, which keeps the digits of the others and makes equal ones their own mean.
    double origin = std::numeric_limits<double>::quiet_NaN();
    double sum = 0;
    double weight = 0;
  };
  std::vector<Mean> means(columns.size());
  for (size_t first = 0; first < rows.size(); first += run) {
    const View<Index> some = rows.subspan(first, std::min(run, rows.size() - first));
    for (const Index row : some) {
      const double weight = weight_of(weights_, row);
      const Index* codes = &levels_.codes[row * table_.columns];
      for (size_t j = columns.begin; j < columns.end; ++j) counts[codes[j] - first_level] += weight;
    }
    for (size_t j = columns.begin; j < columns.end; ++j) {
      if (variables_[j].kind != Variable::Kind::numeric) continue;
      Mean mean = means[j - columns.begin];
      for (const Index row : some) {
        const double value = cell(row, j);
        if (std::isnan(value)) continue;
        if (mean.weight == 0) mean.origin = value;
        mean.sum += weight_of(weights_, row) * (value - mean.origin);
        mean.weight += weight_of(weights_, row);
      }
      means[j - columns.begin] = mean;
    }
  }
  for (size_t j = columns.begin; j < columns.end; ++j) {
    const double* own = counts + (levels_.starts[j] - first_level);
    const double* missing = counts + (levels_.starts[j + 1] - 1 - first_level);
    const double* mode = std::max_element(own, missing);
    if (mode != missing && *mode > 0) center[j] = levels_.values[levels_.starts[j] + (mode - own)];
    const Mean& mean = means[j - columns.begin];
    if (mean.weight > 0) center[j] = mean.origin + mean.sum / mean.weight;
  }
}

void Prototypes::update(const Groups& members, View<Label> clusters) {
  const size_t d = table_.columns;
  const size_t parts = ceil_div(d, task_columns);
  PerWorker<Buffer<double>> scratch(runner_);
  runner_.ranges(clusters.size() * parts, grain_for(2 * task_columns * table_.rows / k),
                 [&](const Range& tasks) {
                   for (size_t task = tasks.begin; task < tasks.end; ++task) {
                     const Label cluster = clusters[task / parts];
                     const size_t first = task % parts * task_columns;
                     const Range columns{first, std::min(d, first + task_columns)};
                     summarize(members[cluster], columns, &values[cluster * d],
                               room(scratch[tasks.worker],
                                    levels_.starts[columns.end] - levels_.starts[first]));
                   }
                 });
}

double Prototypes::mean_variance() const {
  std::vector<size_t> numeric;
  for (size_t j = 0; j < table_.columns; ++j) {
    if (variables_[j].kind == Variable::Kind::numeric && !std::isnan(overall_[j]))
      numeric.push_back(j);
  }
  return runner_.sum(numeric.size(), 1, [&](const Range& range) {
    const size_t j = numeric[range.begin];
    return mean_of(present_, j, [&](double value) { return square(value - overall_[j]); }) /
           static_cast<double>(numeric.size());
  });
}

Buffer<double> Prototypes::densities() const {
  const size_t d = table_.columns;
  const double total =
      std::accumulate(frequencies_.data(), frequencies_.data() + levels_.starts[1], 0.0);
  std::vector<double> counts = frequencies_;
  for (size_t j = 1; j <= d; ++j) counts[levels_.starts[j] - 1] = 0;
  const bool has_categories = std::ranges::max(counts) > 0;
  Buffer<double> densities(table_.rows, 1);
  runner_.ranges(has_categories ? table_.rows : 0, grain_for(2 * d), [&](const Range& rows) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      double sum = 0;
      int known = 0;
      for (const Index level : std::span(&levels_.codes[row * d], d)) {
        sum += counts[level];
        known += counts[level] > 0 ? 1 : 0;
      }
      densities[row] = (known > 0 ? sum / known : weight_of(weights_, row)) / total;
    }
  });
  return densities;
}

}  // namespace botrys
