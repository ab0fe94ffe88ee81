#include "mixture/densities.hpp"

#include <numbers>

#include "base/check.hpp"

namespace botrys {
namespace {

/// The means less the first, times a factor; or nothing if they lie so far apart that differences
/// from them would lose digits.
std::vector<double> whitened_means(View<double> means, View<double> factor, size_t d) {
  std::vector<double> products(means.size());
  for (size_t first = d; first < means.size(); first += d) {
    for (size_t i = 0; i < d; ++i) {
      const double offset = means[first + i] - means[i];
      for (size_t j = i; j < d; ++j) products[first + j] += offset * factor[i * d + j];
    }
  }
  if (std::ranges::all_of(products, [](double value) { return std::abs(value) < 1e4; }))
    return products;
  return {};
}

}  // namespace

Densities::Densities(const GaussiansView& gaussians, size_t first_column, View<double> log_weights)
    : means_(gaussians.means.begin(), gaussians.means.end()) {
  const size_t k = gaussians.weights.size();
  const size_t d = means_.size() / std::max<size_t>(k, 1);
  const View<double> given = gaussians.precision_factors;
  const auto is_finite = [](double value) { return std::isfinite(value); };
  require(d > 0 && means_.size() == k * d && (given.size() == k * d || given.size() == k * d * d) &&
              (log_weights.empty() || log_weights.size() == k),
          "the weights, means and precision factors are not of one mixture");
  require(std::ranges::all_of(means_, is_finite) && std::ranges::all_of(given, is_finite),
          "the means and precision factors must be finite");
  columns_ = {first_column, first_column + d};
  const bool is_full = given.size() > k * d;
  order_ = is_full ? simd::Order::full : simd::Order::diagonal;
  const size_t width = round_up(d, 4);
  if (is_full && k > 1 && std::ranges::equal(given.subspan(d * d), given.first((k - 1) * d * d)))
    whitened_means_ = whitened_means(means_, given, d);
  const size_t n_factors = whitened_means_.empty() ? k : 1;
  factors_ = is_full ? std::vector<double>(n_factors * d * width)
                     : std::vector(given.begin(), given.end());
  for (size_t c = 0; c < k; ++c) {
    double offset = (log_weights.empty() ? std::log(gaussians.weights[c]) : log_weights[c]) -
                    static_cast<double>(d) / 2 * std::log(2 * std::numbers::pi);
    for (size_t j = 0; j < d; ++j) {
      const double* diagonal = &given[is_full ? (c * d + j) * d + j : c * d + j];
      offset += std::log(*diagonal);
      if (is_full && c < n_factors)
        std::copy_n(diagonal, d - j, &factors_[(c * d + j) * width + j]);
    }
    require(offset < infinity, "component ", c, " has a negative weight or precision factor");
    offsets_.push_back(std::max(offset, -1e305));
  }
}

void Densities::weigh(const PanelView& panel, const simd::Shares& shares, PanelScratch& scratch,
                      bool exact) const {
  const auto& kernels = simd::kernels().soft;
  const size_t d = columns_.size();
  simd::Panel rows = panel.columns(columns_);
  const bool is_shared = !whitened_means_.empty();
  if (is_shared) {
    double* products = room(scratch.whitened, round_up(d, 4) * rows.stride);
    kernels.whitened_squares(rows, {means_.data(), factors_.data(), order_, products},
                             scratch.for_kernels(d), shares.values);
    rows.values = products;
  }
  for (size_t c = is_shared ? 1 : 0; c < k(); ++c) {
    const simd::Whitener whitener =
        is_shared ? simd::Whitener{&whitened_means_[c * d], nullptr, simd::Order::first}
                  : simd::Whitener{&means_[c * d], &factors_[c * (factors_.size() / k())], order_};
    kernels.whitened_squares(rows, whitener, scratch.for_kernels(d),
                             shares.values + c * shares.stride);
  }
  kernels.posteriors(shares, offsets_.data(), exact ? -1000 : -64, scratch.entropies);
}

simd::Shares weigh_views(View<Densities> views, View<double> parts, const PanelView& panel,
                         PanelScratch& scratch, bool exact) {
  const size_t k = views[0].k();
  const simd::Shares shares = scratch.shares(k, panel);
  if (views.size() == 1) {
    views[0].weigh(panel, shares, scratch, exact);
    return shares;
  }
  const size_t size = k * shares.stride;
  double* own = room(scratch.more_values, size + 2 * shares.stride);
  const simd::Shares one{own,         shares.stride, k,
                         shares.rows, own + size,    own + size + shares.stride};
  std::fill_n(shares.values, size, 0);
  std::fill_n(shares.scores, shares.rows, 0);
  const auto add = [&](const double* values, double part, double* sums) {
    simd::kernels().merges.fold_rows(values, 1, 0, shares.rows, &part, sums);
  };
  for (size_t view = 0; view < views.size(); ++view) {
    views[view].weigh(panel, one, scratch, exact);
    add(one.scores, 1, shares.scores);
    for (size_t first = 0; first < size; first += shares.stride)
      add(own + first, parts[view], shares.values + first);
  }
  for (size_t i = 0; i < shares.rows; ++i) {
    size_t best = 0;
    for (size_t c = 1; c < k; ++c)
      best =
          shares.values[c * shares.stride + i] > shares.values[best * shares.stride + i] ? c : best;
    shares.labels[i] = static_cast<double>(best);
  }
  return shares;
}

MixturePrediction predict_views(const Points& points, View<Densities> views,
                                bool with_probabilities, Runner& runner) {
  const size_t n = points.size();
  const size_t k = views[0].k();
  const size_t cells = with_probabilities ? n * k : 0;
  require_memory(static_cast<double>(cells) * sizeof(double),
                 message("the posteriors of ", n, " rows in ", k, " components"),
                 "Ask for fewer rows at a time");
  MixturePrediction result{filled<Label>(n), filled<double>(n), filled<double>(n),
                           filled<double>(cells)};
  const std::vector<double> parts(views.size(), 1 / static_cast<double>(views.size()));
  runner.stage("predicting");
  for_each_panel(points, views.size() * views[0].cost(), runner,
                 [&](const PanelView& panel, PanelScratch& scratch) {
                   const simd::Shares shares =
                       weigh_views(views, parts, panel, scratch, with_probabilities);
                   for (size_t i = 0; i < panel.rows.count; ++i) {
                     const auto row = static_cast<size_t>(panel.rows[i]);
                     const Label label = result.labels[row] = static_cast<Label>(shares.labels[i]);
                     result.log_densities[row] = shares.scores[i];
                     result.certainties[row] = shares.values[label * shares.stride + i];
                     for (size_t c = 0; with_probabilities && c < k; ++c)
                       result.probabilities[row * k + c] = shares.values[c * shares.stride + i];
                   }
                 });
  return result;
}

MixturePrediction mixture_predict(Data points, const MixturePredictOptions& options,
                                  const Context& context) {
  std::vector<Densities> views;
  size_t columns = 0;
  for (const GaussiansView& view : options.views) {
    columns = views.emplace_back(view, columns, options.log_weights).columns().end;
    require(views.back().k() == views.front().k(),
            "the views have different numbers of components");
  }
  require(columns == points.columns, "X has ", points.columns, " columns, but the mixture has ",
          columns);
  Runner runner(context);
  return predict_views(Points::checked(points, {}, runner), views, options.with_probabilities,
                       runner);
}

}  // namespace botrys
