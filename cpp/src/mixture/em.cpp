#include "mixture/em.hpp"

#include <botrys/centroid.hpp>

#include "base/check.hpp"

namespace botrys {
namespace {

size_t checked_components(const Data& data, const MixtureOptions& options) {
  require_at_least("n_components", options.n_components, 1);
  const size_t present = check_weights(options.weights, data.rows);
  const auto k = static_cast<size_t>(options.n_components);
  require(present >= std::max<size_t>(k, 2), "n_components=", k, " needs at least ",
          std::max<size_t>(k, 2), " rows of non-zero weight, but n_samples=", present);
  require_at_least("tol", options.tol, 0);
  require_at_least("max_iter", options.max_iter, 0);
  require_at_least("n_init", options.n_init, 1);
  const double reg_covar = options.reg_covar.value_or(0);
  require(reg_covar >= 0 && reg_covar < infinity, "reg_covar must be finite and not negative, not ",
          reg_covar);

  const View<Label> labels = options.initial_labels;
  require(labels.empty() || labels.size() == data.rows, "init_params has ", labels.size(),
          " labels for ", data.rows, " rows");
  std::vector<int> used(k, labels.empty() ? 1 : 0);
  for (size_t row = 0; row < labels.size(); ++row) {
    require(labels[row] >= 0 && labels[row] < options.n_components, "init_params has the label ",
            labels[row], " at row ", row, ", and n_components=", k, " takes 0 to ", k - 1);
    if (weight_of(options.weights, row) > 0) used[labels[row]] = 1;
  }
  require(std::ranges::min(used) == 1, "init_params gives no row to component ",
          std::ranges::min_element(used) - used.begin());
  const View<double> weights = options.initial_weights;
  require(weights.empty() ||
              (weights.size() == k && std::ranges::min(weights) >= 0 &&
               std::abs(std::accumulate(weights.begin(), weights.end(), 0.0) - 1) <= 1e-6),
          "weights_init must be ", k, " values, not negative, that add up to 1");
  require(options.initial_means.empty() || options.initial_means.size() == k * data.columns,
          "means_init has ", options.initial_means.size(),
          " values, not n_components x columns = ", k, " x ", data.columns);
  if (!is_diagonal(options.covariance)) {
    // The sums of at least two tasks, and a few copies of the components.
    require_memory(
        8 * sizeof(double) * static_cast<double>(k) * square(static_cast<double>(data.columns)),
        message(k, " covariance matrices of ", data.columns, " columns"),
        "A diagonal model needs far less");
  }
  return k;
}

}  // namespace

Em::Em(const Data& data, const MixtureOptions& given, const Context& context, Runner& loops)
    : options(given),
      runner(loops),
      points(Points::training(data, {}, loops)),
      k(checked_components(data, given)),
      is_full(!is_diagonal(given.covariance)),
      panels(points, given.weights, loops),
      context_(context),
      random_(given.seed) {}

std::vector<Label> Em::choose_labels(const Data& space) {
  if (!options.initial_labels.empty())
    return {options.initial_labels.begin(), options.initial_labels.end()};
  const std::uint32_t seed =
      starts_ == 0 ? options.seed : static_cast<std::uint32_t>(random_.uniform() * 0x1p32);
  Buffer<double> centers(options.initial_means.begin(), options.initial_means.end());
  if (!centers.empty()) {
    Points::checked(dense(centers.data(), k, space.columns), {}, runner, "means_init");
  } else if (options.init == MixtureInit::kmeans) {
    return kmeans(space,
                  {.n_clusters = options.n_components, .seed = seed, .weights = options.weights},
                  context_)
        .labels;
  } else if (options.init == MixtureInit::random) {
    std::vector<Label> labels(space.rows);
    for (Label& label : labels)
      label = static_cast<Label>(random_.uniform() * static_cast<double>(k));
    return labels;
  } else {
    const std::vector<Index> rows =
        options.init == MixtureInit::random_rows
            ? random_.distinct_rows(k, space.rows, options.weights)
            : kmeans_plusplus(
                  space,
                  {.n_clusters = options.n_components, .seed = seed, .weights = options.weights},
                  context_)
                  .indices;
    Points(space, {}, runner).copy(Rows(rows), centers);
  }
  return kmeans_predict(space, {.centers = centers}, context_).labels;
}

void Em::start(const Data& space) {
  labels_ = choose_labels(space);
  panels.sort_by(labels_, k);
  passes_ = 0;
  if (starts_++ == 0) choose_regularization();
}

void Em::choose_regularization() {
  constexpr double share = 1e-6;
  regularization_.assign(points.dims(), options.reg_covar.value_or(0));
  if (options.reg_covar) return;
  const Statistics first = statistics_of(panels, all_columns(), false, labels_, k);
  const size_t heaviest = std::ranges::max_element(first.weights) - first.weights.begin();
  for (size_t j = 0; j < first.d; ++j) {
    double within = 0;
    double between = 0;
    for (size_t c = 0; c < k; ++c) {
      const double part = first.weights[c] / panels.weight();
      within += part * first.covariance(c)[j];
      between += part * square(first.means[c * first.d + j] - first.means[heaviest * first.d + j]);
    }
    regularization_[j] = share * (within > 0 ? within : between);
  }
  // A constant column has no scale of its own.
  const double largest = std::ranges::max(regularization_);
  std::ranges::replace(regularization_, 0, largest > 0 ? largest : share);
}

Statistics Em::first_statistics(const Range& columns) {
  Statistics statistics = statistics_of(panels, columns, is_full, labels_, k);
  statistics.regularize(View<double>(regularization_).subspan(columns.begin));
  return statistics;
}

Statistics Em::overall_statistics(bool full) {
  return statistics_of(panels, all_columns(), full, std::vector<Label>(points.size()), 1);
}

Gaussians Em::with_given_parts(Statistics statistics, CovarianceModel& model) {
  Gaussians gaussians;
  if (options.initial_precisions.empty()) {
    model.constrain(statistics, runner);
    gaussians = gaussians_of(std::move(statistics), !options.reg_covar, runner);
  } else {
    for (double& weight : statistics.weights) weight /= panels.weight();
    gaussians = {std::move(statistics.weights),
                 std::move(statistics.means),
                 {},
                 factors_of_precisions(options.initial_precisions, k, points.dims(), is_full)};
  }
  std::ranges::copy(options.initial_weights, gaussians.weights.begin());
  std::ranges::copy(options.initial_means, gaussians.means.begin());
  return gaussians;
}

Statistics Em::expect(View<Densities> views, View<double> parts, size_t view, View<double> means) {
  // Rows drift from their first components, so they are sorted again at lengthening intervals.
  ++passes_;
  const bool sorts = k > 2 && passes_ >= 4 && std::has_single_bit(passes_);
  const Range columns = views[view].columns();
  Statistics statistics = gather_statistics(
      panels, columns, is_full, means, (views.size() + 1) * views[view].cost(),
      [&](const PanelView& panel, PanelScratch& scratch) {
        const simd::Shares shares = weigh_views(views, parts, panel, scratch, false);
        for (size_t i = 0; sorts && i < panel.rows.count; ++i)
          labels_[panel.rows[i]] = static_cast<Label>(shares.labels[i]);
        return shares;
      });
  if (sorts) panels.sort_by(labels_, k);
  statistics.regularize(View<double>(regularization_).subspan(columns.begin));
  return statistics;
}

}  // namespace botrys
