#include "distance/variables.hpp"
#include "distance/whitening.hpp"

namespace botrys {

std::vector<double> learn_metric(Data training, const LearnOptions& options,
                                 const Context& context) {
  using enum Metric::Kind;
  const Metric::Kind kind = options.metric.kind;
  if (kind != gower && kind != seuclidean && kind != mahalanobis) return {};
  require_rows(training);
  check_weights(options.weights, training.rows);
  Runner runner(context);
  if (kind != gower)
    return learn_whitening(Points::training(training, {}, runner), options, runner);
  check_variables({training, "X"}, options.metric, runner);
  return ranges_of(training, options.weights, runner);
}

}  // namespace botrys
