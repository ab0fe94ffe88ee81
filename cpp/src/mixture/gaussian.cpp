// Mixtures of the greatest likelihood, on one view or several.
#include "base/check.hpp"
#include "mixture/em.hpp"

namespace botrys {
namespace {

class Run {
 public:
  /// Starts each view from the labels of the last start.
  Run(Em& em, View<Range> views, double coupling, double decay)
      : em_(em),
        models_(views.size(), CovarianceModel(em.options.covariance)),
        coupling_(coupling),
        decay_(decay) {
    for (size_t view = 0; view < views.size(); ++view) {
      gaussians.push_back(em.with_given_parts(em.first_statistics(views[view]), models_[view]));
      densities_.emplace_back(botrys::view(gaussians.back()), views[view].begin);
    }
  }

  double step() {
    const size_t n_views = gaussians.size();
    double bound = 0;
    for (size_t view = 0; view < n_views; ++view) {
      std::vector<double> parts(n_views,
                                coupling_ / static_cast<double>(std::max<size_t>(n_views - 1, 1)));
      parts[view] = 1 - coupling_;
      Statistics statistics = em_.expect(densities_, parts, view, gaussians[view].means);
      if (view == 0) bound = statistics.score / em_.panels.weight();
      models_[view].constrain(statistics, em_.runner);
      gaussians[view] = gaussians_of(std::move(statistics), !em_.options.reg_covar, em_.runner);
      densities_[view] = Densities(botrys::view(gaussians[view]), densities_[view].columns().begin);
    }
    coupling_ *= decay_;
    return bound;
  }

  /// A coupling that is still falling would change the mixtures yet.
  [[nodiscard]] bool may_stop() const { return decay_ == 1 || coupling_ < 0.01; }
  [[nodiscard]] View<Densities> densities() const { return densities_; }

  std::vector<Gaussians> gaussians;

 private:
  Em& em_;
  std::vector<CovarianceModel> models_;
  std::vector<Densities> densities_;
  double coupling_;
  double decay_;
};

/// The rows, with each view centred and scaled to a total variance of 1.
Buffer<double> balanced(Em& em, View<Range> views) {
  const Statistics all = em.overall_statistics(false);
  std::vector<double> scales;
  for (const Range& view : views) {
    const double variance = std::accumulate(&all.covariances[view.begin],
                                            &all.covariances[view.begin] + view.size(), 0.0);
    scales.resize(view.end, variance > 0 ? 1 / std::sqrt(variance) : 0);
  }
  Buffer<double> rows = em.points.embedded(em.points.all(), em.runner);
  em.runner.items(em.points.size(), [&](size_t row) {
    for (size_t j = 0; j < all.d; ++j)
      rows[row * all.d + j] = (rows[row * all.d + j] - all.means[j]) * scales[j];
  });
  return rows;
}

}  // namespace

MixtureResult gaussian_mixture(Data points, const MixtureOptions& options, const Context& context) {
  Runner runner(context);
  Em em(points, options, context, runner);
  const Range columns = em.all_columns();
  auto [run, result] = em.best_run([&] {
    em.start(points);
    return Run(em, {&columns, 1}, 0, 1);
  });
  result.components = std::move(run.gaussians[0]);
  return std::move(result);
}

MultiViewResult multi_view_mixture(Data points, const MultiViewOptions& options,
                                   const Context& context) {
  const MixtureOptions& mixture = options.mixture;
  require(mixture.initial_weights.empty() && mixture.initial_means.empty() &&
              mixture.initial_precisions.empty(),
          "a mixture of several views takes no initial weights, means or precisions");
  require(options.coupling >= 0 && options.coupling <= 1, "coupling must be from 0 to 1, not ",
          options.coupling);
  require(options.decay >= 0 && options.decay <= 1, "decay must be from 0 to 1, not ",
          options.decay);
  std::vector<Range> views;
  size_t end = 0;
  for (const Index size : options.view_sizes) {
    require(size > 0, "view ", views.size(), " has no columns");
    end = views.emplace_back(Range{end, end + size}).end;
  }
  require(end == points.columns, "the views have ", end, " columns, but X has ", points.columns);

  Runner runner(context);
  Em em(points, mixture, context, runner);
  const Buffer<double> space = balanced(em, views);
  auto [run, result] = em.best_run([&] {
    em.start(dense(space.data(), points.rows, points.columns));
    return Run(em, views, views.size() > 1 ? options.coupling : 0, options.decay);
  });
  return {std::move(result), std::move(run.gaussians)};
}

}  // namespace botrys
