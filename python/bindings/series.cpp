#include <botrys/series.hpp>

#include "centroid.hpp"

namespace botrys::python {
namespace {

py::object call_series_kmeans(Call& call) {
  const Data data = call.rows("X");
  SeriesKMeansOptions options{.n_clusters = call.integer("n_clusters"),
                              .window = call.metric().window,
                              .n_init = call.integer("n_init"),
                              .max_iter = call.integer("max_iter"),
                              .max_iter_barycenter = call.integer("max_iter_barycenter"),
                              .tol = call.real("tol"),
                              .seed = call.seed(),
                              .weights = call.weights()};
  if (py::isinstance<py::str>(call["init"])) {
    options.init = kmeans_init(call);
  } else {
    options.initial_centers = call.rows("init");
    if (options.initial_centers.rows == 0) throw py::value_error("init is empty");
  }
  return tuple_of(
      call.run([&](const Context& context) { return series_kmeans(data, options, context); }));
}

py::object call_series_kmeans_predict(Call& call) {
  const Data data = call.rows("X");
  const SeriesPredictOptions options{
      .centers = call.rows("centers"), .window = call.metric().window, .weights = call.weights()};
  return labels_and_inertia(call.run(
      [&](const Context& context) { return series_kmeans_predict(data, options, context); }));
}

}  // namespace

void bind_series(py::module_& module) {
  define(module, "series_kmeans", call_series_kmeans);
  define(module, "series_kmeans_predict", call_series_kmeans_predict);
}

}  // namespace botrys::python
