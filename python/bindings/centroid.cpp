#include "centroid.hpp"

namespace botrys::python {

std::span<const double> centers_for(Call& call, const char* name, const Data& points) {
  const auto values = call.array<double>(name, 2);
  if (values.empty()) return values;
  const auto columns = static_cast<std::size_t>(py::array(call[name]).shape(1));
  if (columns != points.columns) {
    throw py::value_error(std::string(name) + " has " + std::to_string(columns) +
                          " columns, but X has " + std::to_string(points.columns));
  }
  return values;
}

KMeansOptions kmeans_options(Call& call, const Data& points) {
  KMeansOptions options{.n_clusters = call.integer("n_clusters"),
                        .n_init = call.integer("n_init"),
                        .max_iter = call.integer("max_iter"),
                        .tol = call.real("tol"),
                        .seed = call.seed(),
                        .weights = call.weights()};
  if (py::isinstance<py::array>(call["init"])) {
    options.initial_centers = centers_for(call, "init", points);
  } else {
    options.init = kmeans_init(call);
  }
  return options;
}

namespace {

py::object call_kmeans_plusplus(Call& call) {
  const Data points = call.rows("X");
  const KMeansPlusPlusOptions options{.n_clusters = call.integer("n_clusters"),
                                      .n_local_trials = call.integer_or("n_local_trials", 0, 1),
                                      .seed = call.seed(),
                                      .weights = call.weights()};
  auto result =
      call.run([&](const Context& context) { return kmeans_plusplus(points, options, context); });
  return to_array(std::move(result.indices));
}

py::object call_kmeans(Call& call) {
  const Data points = call.rows("X");
  KMeansOptions options = kmeans_options(call, points);
  options.spherical = call.flag("spherical");
  options.algorithm = call.choice<KMeansAlgorithm>(
      "algorithm", {{"lloyd", KMeansAlgorithm::lloyd},
                    {"elkan", KMeansAlgorithm::lloyd},
                    {"hartigan-wong", KMeansAlgorithm::hartigan_wong}});
  return tuple_of(
      call.run([&](const Context& context) { return kmeans(points, options, context); }));
}

py::object call_kmeans_predict(Call& call) {
  const Data points = call.rows("X");
  const KMeansPredictOptions options{.centers = centers_for(call, "cluster_centers_", points),
                                     .spherical = call.flag("spherical"),
                                     .with_inertia = call.flag("with_inertia"),
                                     .weights = call.weights()};
  return labels_and_inertia(
      call.run([&](const Context& context) { return kmeans_predict(points, options, context); }));
}

}  // namespace

void bind_centroid(py::module_& module) {
  define(module, "kmeans_plusplus", call_kmeans_plusplus);
  define(module, "kmeans", call_kmeans);
  define(module, "kmeans_predict", call_kmeans_predict);
}

}  // namespace botrys::python
