#include <botrys/density.hpp>
#include <type_traits>

#include "call.hpp"

namespace botrys::python {
namespace {

py::dict to_dict(Predictor& predictor) {
  py::dict arrays;
  for_each_array([&](const char* name, auto& array) { arrays[name] = to_array(std::move(array)); },
                 predictor);
  return arrays;
}

PredictorView predictor_view(Call& call) {
  const py::dict arrays = call["predictor"];
  PredictorView predictor;
  for_each_array(
      [&](const char* name, auto& array) {
        using Element = typename std::remove_reference_t<decltype(array)>::value_type;
        array = call.borrow<Element>(arrays[name], name);
      },
      predictor);
  return predictor;
}

template <auto predict>
py::object call_density_predict(Call& call) {
  const Data queries = call.data("X");
  const DensityPredictOptions options{.training = call.points("training"),
                                      .predictor = predictor_view(call),
                                      .metric = call.metric()};
  return to_array(
      call.run([&](const Context& context) { return predict(queries, options, context); }));
}

py::object call_dbscan(Call& call) {
  const Data data = call.data("X");
  const DbscanOptions options{.eps = call.real("eps"),
                              .min_samples = call.integer("min_samples"),
                              .metric = call.metric(),
                              .weights = call.weights()};
  auto result = call.run([&](const Context& context) { return dbscan(data, options, context); });
  return py::make_tuple(to_array(std::move(result.labels)),
                        to_array(std::move(result.core_indices)), to_dict(result.predictor));
}

py::object call_optics(Call& call) {
  const Data data = call.data("X");
  const OpticsOptions options{
      .min_samples = call.integer("min_samples"),
      .max_eps = call.real("max_eps"),
      .metric = call.metric(),
      .extraction = call.choice<OpticsExtraction>(
          "cluster_method", {{"xi", OpticsExtraction::xi}, {"dbscan", OpticsExtraction::dbscan}}),
      .eps = call.given("eps") ? std::optional(call.real("eps")) : std::nullopt,
      .xi = call.real("xi"),
      .min_cluster_size = call.integer_or("min_cluster_size", 0, 1),
      .predecessor_correction = call.flag("predecessor_correction"),
      .weights = call.weights()};
  auto result = call.run([&](const Context& context) { return optics(data, options, context); });
  OpticsOrder& order = result.order;
  return py::make_tuple(
      py::make_tuple(to_array(std::move(order.ordering)), to_array(std::move(order.reachability)),
                     to_array(std::move(order.core_distances)),
                     to_array(std::move(order.predecessor))),
      to_array(std::move(result.labels)), to_array(std::move(result.hierarchy)),
      to_dict(result.predictor));
}

py::object call_cluster_optics_xi(Call& call) {
  const OpticsOrderView order{.ordering = call.array<Index>("ordering"),
                              .reachability = call.array<double>("reachability"),
                              .core_distances = {},
                              .predecessor = call.array<Index>("predecessor")};
  const XiOptions options{.min_samples = call.integer("min_samples"),
                          .min_cluster_size = call.integer_or("min_cluster_size", 0, 1),
                          .xi = call.real("xi"),
                          .predecessor_correction = call.flag("predecessor_correction"),
                          .weights = call.weights()};
  auto result = call.run([&](const Context&) { return cluster_optics_xi(order, options); });
  return py::make_tuple(to_array(std::move(result.labels)), to_array(std::move(result.hierarchy)));
}

py::object call_cluster_optics_dbscan(Call& call) {
  const OpticsOrderView order{.ordering = call.array<Index>("ordering"),
                              .reachability = call.array<double>("reachability"),
                              .core_distances = call.array<double>("core_distances"),
                              .predecessor = {}};
  const double eps = call.real("eps");
  return to_array(call.run([&](const Context&) { return cluster_optics_dbscan(order, eps); }));
}

}  // namespace

void bind_density(py::module_& module) {
  define(module, "dbscan", call_dbscan);
  define(module, "dbscan_predict", call_density_predict<dbscan_predict>);
  define(module, "optics", call_optics);
  define(module, "optics_predict", call_density_predict<optics_predict>);
  define(module, "cluster_optics_xi", call_cluster_optics_xi);
  define(module, "cluster_optics_dbscan", call_cluster_optics_dbscan);
}

}  // namespace botrys::python
