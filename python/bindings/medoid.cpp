#include <botrys/medoid.hpp>

#include "centroid.hpp"

namespace botrys::python {
namespace {

template <auto fit, class Options>
py::object medoids_of(Call& call, const Data& data, const Options& options) {
  auto result = call.run([&](const Context& context) { return fit(data, options, context); });
  return py::make_tuple(to_array(std::move(result.medoids)), to_array(std::move(result.labels)),
                        result.inertia, result.n_iter, result.n_clusters_found);
}

py::object call_kmedoids(Call& call) {
  const Data data = call.data("X");
  KMedoidsOptions options{
      .n_clusters = call.integer("n_clusters"),
      .metric = call.metric(),
      .method = call.choice<KMedoidsMethod>(
          "method", {{"fasterpam", KMedoidsMethod::fasterpam}, {"pam", KMedoidsMethod::pam}}),
      .max_iter = call.integer_or("max_iter", -1, 0),
      .seed = call.seed(),
      .weights = call.weights()};
  if (py::isinstance<py::array>(call["init"])) {
    options.initial_medoids = call.array<Index>("init");
  } else {
    options.init = call.choice<KMedoidsInit>("init", {{"auto", KMedoidsInit::automatic},
                                                      {"build", KMedoidsInit::build},
                                                      {"k-medoids++", KMedoidsInit::plusplus},
                                                      {"random", KMedoidsInit::random}});
  }
  return medoids_of<kmedoids>(call, data, options);
}

py::object call_clara(Call& call) {
  const Data data = call.data("X");
  return medoids_of<clara>(call, data,
                           ClaraOptions{.n_clusters = call.integer("n_clusters"),
                                        .metric = call.metric(),
                                        .n_sampling = call.integer_or("n_sampling", 0, 1),
                                        .n_sampling_iter = call.integer("n_sampling_iter"),
                                        .seed = call.seed(),
                                        .weights = call.weights()});
}

py::object call_clarans(Call& call) {
  const Data data = call.data("X");
  return medoids_of<clarans>(call, data,
                             ClaransOptions{.n_clusters = call.integer("n_clusters"),
                                            .metric = call.metric(),
                                            .n_init = call.integer("n_init"),
                                            .max_neighbors = call.integer("max_neighbors"),
                                            .seed = call.seed(),
                                            .weights = call.weights()});
}

py::object call_kmedoids_predict(Call& call) {
  const Data queries = call.data("X");
  const KMedoidsPredictOptions options{.centers = call.rows("centers"),
                                       .medoids = call.array<Index>("medoids"),
                                       .metric = call.metric(),
                                       .weights = call.weights()};
  return labels_and_inertia(call.run(
      [&](const Context& context) { return kmedoids_predict(queries, options, context); }));
}

}  // namespace

void bind_medoid(py::module_& module) {
  define(module, "kmedoids", call_kmedoids);
  define(module, "clara", call_clara);
  define(module, "clarans", call_clarans);
  define(module, "kmedoids_predict", call_kmedoids_predict);
}

}  // namespace botrys::python
