#include <botrys/mixture.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

Covariance covariance_of(const Call& call) {
  using enum Covariance;
  // clang-format off
  return call.choice<Covariance>("covariance_type", {
      {"full", VVV}, {"tied", EEE}, {"diag", VVI}, {"spherical", VII},
      {"EII", EII}, {"VII", VII}, {"EEI", EEI}, {"VEI", VEI}, {"EVI", EVI}, {"VVI", VVI},
      {"EEE", EEE}, {"VEE", VEE}, {"EVE", EVE}, {"VVE", VVE},
      {"EEV", EEV}, {"VEV", VEV}, {"EVV", EVV}, {"VVV", VVV}});
  // clang-format on
}

MixtureOptions mixture_options(Call& call) {
  MixtureOptions options{.n_components = call.integer("n_components"),
                         .covariance = covariance_of(call),
                         .tol = call.real("tol"),
                         .reg_covar = call.real_if_given("reg_covar"),
                         .max_iter = call.integer("max_iter"),
                         .n_init = call.integer("n_init"),
                         .initial_weights = call.array<double>("weights_init"),
                         .initial_means = call.array<double>("means_init"),
                         .initial_precisions = call.array<double>("precisions_init"),
                         .seed = call.seed(),
                         .weights = call.weights()};
  if (py::isinstance<py::array>(call["init_params"])) {
    options.initial_labels = call.array<Label>("init_params");
  } else {
    options.init =
        call.choice<MixtureInit>("init_params", {{"kmeans", MixtureInit::kmeans},
                                                 {"k-means++", MixtureInit::kmeans_plusplus},
                                                 {"random", MixtureInit::random},
                                                 {"random_from_data", MixtureInit::random_rows}});
  }
  return options;
}

py::tuple gaussians_tuple(Gaussians& all) {
  return py::make_tuple(to_array(std::move(all.weights)), to_array(std::move(all.means)),
                        to_array(std::move(all.covariances)),
                        to_array(std::move(all.precision_factors)));
}

py::tuple run_tuple(MixtureResult& result) {
  return py::make_tuple(to_array(std::move(result.labels)),
                        to_array(std::move(result.lower_bounds)), result.converged);
}

py::object call_gaussian_mixture(Call& call) {
  const Data points = call.points("X");
  const MixtureOptions options = mixture_options(call);
  auto result =
      call.run([&](const Context& context) { return gaussian_mixture(points, options, context); });
  return py::make_tuple(run_tuple(result), gaussians_tuple(result.components));
}

py::object call_bayesian_mixture(Call& call) {
  const Data points = call.points("X");
  const BayesianMixtureOptions options{
      .mixture = mixture_options(call),
      .priors = {.dirichlet_process = call.choice<bool>(
                     "weight_concentration_prior_type",
                     {{"dirichlet_process", true}, {"dirichlet_distribution", false}}),
                 .weight_concentration = call.real_if_given("weight_concentration_prior"),
                 .mean_precision = call.real_if_given("mean_precision_prior").value_or(1),
                 .mean = call.vector<double>("mean_prior"),
                 .degrees_of_freedom = call.real_if_given("degrees_of_freedom_prior"),
                 .covariance = call.vector<double>("covariance_prior")},
      .initial_log_weights = call.array<double>("log_weights")};
  auto [mixture, priors, posterior] =
      call.run([&](const Context& context) { return bayesian_mixture(points, options, context); });
  return py::make_tuple(
      run_tuple(mixture), gaussians_tuple(mixture.components),
      py::make_tuple(priors.weight_concentration.value_or(0), priors.mean_precision,
                     to_array(std::move(priors.mean)), priors.degrees_of_freedom.value_or(0),
                     to_array(std::move(priors.covariance))),
      py::make_tuple(to_array(std::move(posterior.weight_concentration)),
                     to_array(std::move(posterior.mean_precision)),
                     to_array(std::move(posterior.degrees_of_freedom)),
                     to_array(std::move(posterior.log_weights))));
}

py::object call_multi_view_mixture(Call& call) {
  const Data points = call.points("X");
  const MultiViewOptions options{.mixture = mixture_options(call),
                                 .view_sizes = call.array<Index>("view_sizes"),
                                 .coupling = call.real("coupling"),
                                 .decay = call.real("decay")};
  auto result = call.run(
      [&](const Context& context) { return multi_view_mixture(points, options, context); });
  py::list views;
  for (Gaussians& each : result.views) views.append(gaussians_tuple(each));
  return py::make_tuple(run_tuple(result.mixture), views);
}

py::object call_mixture_predict(Call& call) {
  const Data points = call.points("X");
  std::vector<GaussiansView> views;
  for (const py::handle each : py::list(call["views"])) {
    const auto parts = each.cast<py::tuple>();
    views.push_back({.weights = call.borrow<double>(parts[0], "weights_"),
                     .means = call.borrow<double>(parts[1], "means_"),
                     .covariances = {},
                     .precision_factors = call.borrow<double>(parts[2], "precisions_cholesky_")});
  }
  const MixturePredictOptions options{.views = views,
                                      .log_weights = call.array<double>("log_weights"),
                                      .with_probabilities = call.flag("with_probabilities")};
  auto result =
      call.run([&](const Context& context) { return mixture_predict(points, options, context); });
  return py::make_tuple(
      to_array(std::move(result.labels)), to_array(std::move(result.log_densities)),
      to_array(std::move(result.certainties)), to_array(std::move(result.probabilities)));
}

py::object call_count_parameters(Call& call) {
  return py::int_(count_parameters(covariance_of(call), call.integer("n_components"),
                                   call.integer("n_features")));
}

}  // namespace

void bind_mixture(py::module_& module) {
  define(module, "gaussian_mixture", call_gaussian_mixture);
  define(module, "bayesian_mixture", call_bayesian_mixture);
  define(module, "multi_view_mixture", call_multi_view_mixture);
  define(module, "mixture_predict", call_mixture_predict);
  define(module, "count_parameters", call_count_parameters);
}

}  // namespace botrys::python
