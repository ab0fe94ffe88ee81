#include <botrys/medoid.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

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
  auto result = call.run([&](const Context& context) { return kmedoids(data, options, context); });
  return py::make_tuple(to_array(std::move(result.medoids)), to_array(std::move(result.labels)),
                        result.inertia, result.n_iter, result.n_clusters_found);
}

py::object call_kmedoids_predict(Call& call) {
  const Data queries = call.data("X");
  const KMedoidsPredictOptions options{.centers = call.points("centers"),
                                       .medoids = call.array<Index>("medoids"),
                                       .metric = call.metric(),
                                       .weights = call.weights()};
  auto result =
      call.run([&](const Context& context) { return kmedoids_predict(queries, options, context); });
  return py::make_tuple(to_array(std::move(result.labels)), result.inertia);
}

}  // namespace

void bind_medoid(py::module_& module) {
  define(module, "kmedoids", call_kmedoids);
  define(module, "kmedoids_predict", call_kmedoids_predict);
}

}  // namespace botrys::python
