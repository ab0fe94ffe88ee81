#include <botrys/prototypes.hpp>
#include <utility>

#include "distance/variables.hpp"
#include "iteration/loop.hpp"
#include "iteration/trials.hpp"
#include "neighbors/scan.hpp"
#include "prototypes/centers.hpp"

namespace botrys {
namespace {

/// Chooses the rows that the runs start from.
class Seeder {
 public:
  Seeder(const Data& table, const Metric& metric, Prototypes& centers,
         const KPrototypesOptions& options, Runner& runner)
      : centers_(centers),
        options_(options),
        runner_(runner),
        random_(options.seed),
        n_(table.rows),
        distances_(table, metric, runner),
        densities_(options.init == PrototypesInit::cao ? centers.densities() : Buffer<double>()),
        masses_(masses_of(densities_, options.weights)),
        trials_(distances_, masses_, false, runner) {}

  /// `to_centers` has the centres for training rows.
  std::vector<Index> next(const Distances& to_centers) {
    if (options_.init == PrototypesInit::random)
      return random_.distinct_rows(centers_.k, n_, options_.weights);
    if (options_.init == PrototypesInit::huang) return nearest_to_drawn(to_centers);
    // Under squared differences, the highest scores go to outliers.
    if (std::exchange(has_run_, true) || !options_.numeric_columns.empty())
      return trials_.greedy_seeds(centers_.k, 0, random_);
    return by_scores(
        [&] { return [&](size_t row, double cost) { return cost * densities_[row]; }; });
  }

 private:
  static Buffer<double> masses_of(Buffer<double> densities, Weights weights) {
    for (size_t row = 0; row < densities.size(); ++row) densities[row] *= weight_of(weights, row);
    return densities;
  }

  /// For each seed, make_score() gives a function of a row and its distance from the seeds so far,
  /// or 1 at first. The seed is the first row with the highest score, of those not at 0.
  template <class MakeScore>
  std::vector<Index> by_scores(const MakeScore& make_score) {
    std::vector<Index> seeds;
    while (seeds.size() < centers_.k) {
      const auto score = make_score();
      Index best = none;
      double highest = -infinity;
      for (size_t row = 0; row < n_; ++row) {
        const double cost = seeds.empty() ? 1 : trials_.costs()[row];
        if (score(row, cost) <= highest || cost == 0 || weight_of(options_.weights, row) == 0)
          continue;
        highest = score(row, cost);
        best = static_cast<Index>(row);
      }
      if (best == none) break;
      if (seeds.empty()) {
        trials_.restart(best);
      } else {
        trials_.take_best({&best, 1});
      }
      seeds.push_back(best);
    }
    fill_with_first_rows(seeds, centers_.k, n_, options_.weights);
    return seeds;
  }

  std::vector<Index> nearest_to_drawn(const Distances& to_centers) {
    const Buffer<double> ones(n_, 1);
    BlockLottery lottery(ones, options_.weights);
    lottery.refresh_all();
    std::vector<double> drawn(to_centers.dims());
    return by_scores([&] {
      for (size_t j = 0; j < drawn.size(); ++j)
        drawn[j] = centers_.cell(lottery.draw(random_.uniform()), j);
      centers_.place(0, drawn);
      return [gaps = nearest_by_scan(to_centers, Rows(Range{0, 1}), Side::queries,
                                     Rows(Range{0, n_}), runner_)](size_t row, double /*cost*/) {
        return -gaps[row].distance;
      };
    });
  }

  Prototypes& centers_;
  const KPrototypesOptions& options_;
  Runner& runner_;
  Random random_;
  size_t n_;
  Distances distances_;
  Buffer<double> densities_;
  Buffer<double> masses_;
  MeasuredTrials trials_;
  bool has_run_ = false;
};

std::vector<Variable> variables_of(View<Index> numeric_columns, size_t d) {
  std::vector<Variable> variables(d, {Variable::Kind::nominal});
  for (const Index column : numeric_columns) {
    require(column >= 0 && std::cmp_less(column, d), "numeric_columns names column ", column,
            " of ", d);
    variables[column].kind = Variable::Kind::numeric;
  }
  return variables;
}

}  // namespace

KPrototypesResult kprototypes(Data table, const KPrototypesOptions& options,
                              const Context& context) {
  check_cluster_count(options.n_clusters, table.rows, options.weights);
  check_row_count(table);
  require_at_least("n_init", options.n_init, 1);
  require_at_least("max_iter", options.max_iter, 1);
  const double given_gamma = options.gamma.value_or(1);
  require(given_gamma >= 0 && given_gamma <= largest_value,
          "gamma must be finite and not negative, not ", given_gamma);
  const auto k = static_cast<size_t>(options.n_clusters);
  const size_t d = table.columns;
  const View<double> given = options.initial_centers;
  require(given.empty() || given.size() == k * d, "init has ", given.size(),
          " values, not n_clusters x columns = ", k, " x ", d);

  Runner runner(context);
  std::vector<Variable> variables = variables_of(options.numeric_columns, d);
  const Metric metric{.kind = Metric::Kind::huang, .variables = variables};
  check_variables({table, "X"}, metric, runner);
  Prototypes centers(table, variables, k, options.weights, runner);
  const double variance = options.gamma ? 0 : centers.mean_variance();
  const double gamma = variance > 0 ? variance / 2 : given_gamma;
  for (Variable& variable : variables)
    variable.weight = variable.kind == Variable::Kind::numeric ? 1 : gamma;

  for (size_t cluster = 0; cluster < given.size() / d; ++cluster)
    centers.place(cluster, given.subspan(cluster * d, d));
  const Distances distances({dense(centers.values.data(), k, d), "init"}, {table, "X"}, metric,
                            runner);
  std::optional<Seeder> seeder;
  if (given.empty()) seeder.emplace(table, metric, centers, options, runner);
  KMeansResult best = best_of(seeder ? options.n_init : 1, k, [&] {
    if (seeder) centers.place_all(seeder->next(distances));
    return iterate_measured(distances, centers, options.weights, false, options.max_iter, runner);
  });
  return {std::move(best), gamma, std::move(variables)};
}

}  // namespace botrys
