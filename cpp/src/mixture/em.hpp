// What the three kinds of mixture share: starts, passes over the rows, and restarts.
#pragma once

#include "base/random.hpp"
#include "iteration/loop.hpp"
#include "mixture/densities.hpp"
#include "mixture/models.hpp"

namespace botrys {

/// Checks and borrows its arguments.
class Em {
 public:
  Em(const Data& data, const MixtureOptions& given, const Context& context, Runner& loops);

  [[nodiscard]] Range all_columns() const { return {0, points.dims()}; }

  /// Chooses the labels of the next start, by `space`, which has a row for each row.
  void start(const Data& space);
  /// The regularised statistics of those labels.
  Statistics first_statistics(const Range& columns);
  /// Those of all rows together, with no regularisation.
  Statistics overall_statistics(bool full);
  /// Replaces the Gaussians' parts that the options give.
  [[nodiscard]] Gaussians with_given_parts(Statistics statistics, CovarianceModel& model);
  /// The regularised statistics of one view's columns, under posteriors that weigh_views mixes.
  Statistics expect(View<Densities> views, View<double> parts, size_t view, View<double> means);

  /// Makes the runs, and returns the best with its result. make_run() gives an object with step(),
  /// which updates it and returns its lower bound, may_stop() and densities().
  template <class MakeRun>
  auto best_run(const MakeRun& make_run) {
    std::optional<decltype(make_run())> best;
    MixtureResult result;
    const bool is_fixed = !options.initial_labels.empty() || !options.initial_means.empty();
    for (int i = 0; i < (is_fixed ? 1 : options.n_init); ++i) {
      Progress<decltype(make_run())> next{make_run()};
      runner.stage("EM");
      iterate(next, {options.max_iter, just_below(options.tol)}, runner);
      if (best && (next.bounds.empty() || !(next.bounds.back() > result.lower_bounds.back())))
        continue;
      best.emplace(std::move(next.run));
      result.lower_bounds = std::move(next.bounds);
      result.converged = next.change < options.tol;
    }
    auto& kept = best.value();  // NOLINT(bugprone-unchecked-optional-access): n_init is at least 1
    result.labels = predict_views(points, kept.densities(), false, runner).labels;
    result.regularization = regularization_;
    return std::pair(std::move(kept), std::move(result));
  }

  const MixtureOptions& options;
  Runner& runner;
  const Points points;
  const size_t k;
  const bool is_full;
  Panels panels;

 private:
  /// A run, as the centre loop takes it. An update makes its own pass over the rows.
  template <class Run>
  struct Progress {
    Run run;
    std::vector<double> bounds = {};
    double change = infinity;

    static bool assign() { return true; }
    static bool has_empty_cluster() { return false; }
    double update() {
      const double before = bounds.empty() ? -infinity : bounds.back();
      bounds.push_back(run.step());
      return change = run.may_stop() ? std::abs(bounds.back() - before) : infinity;
    }
  };

  std::vector<Label> choose_labels(const Data& space);
  void choose_regularization();

  const Context& context_;
  Random random_;
  size_t starts_ = 0;
  size_t passes_ = 0;
  std::vector<Label> labels_;
  std::vector<double> regularization_;
};

}  // namespace botrys
