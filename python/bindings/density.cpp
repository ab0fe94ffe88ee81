#include <botrys/density.hpp>

#include "predictor.hpp"

namespace botrys::python {
namespace {

py::object arrays_of(DbscanResult result) {
  return py::make_tuple(to_array(std::move(result.labels)),
                        to_array(std::move(result.core_indices)), to_dict(result.predictor));
}

py::object call_dbscan(Call& call) {
  const Data data = call.data("X");
  const DbscanOptions options{.eps = call.real("eps"),
                              .min_samples = call.integer("min_samples"),
                              .metric = call.metric(),
                              .weights = call.weights()};
  return arrays_of(
      call.run([&](const Context& context) { return dbscan(data, options, context); }));
}

py::object call_stdbscan(Call& call) {
  const Data places = call.data("X");
  const auto times = call.borrow<double>(call["times"], "times");
  const StdbscanOptions options{.eps = call.real("eps"),
                                .eps_time = call.real("eps_time"),
                                .min_samples = call.integer("min_samples"),
                                .metric = call.metric(),
                                .weights = call.weights()};
  return arrays_of(
      call.run([&](const Context& context) { return stdbscan(places, times, options, context); }));
}

py::object call_stdbscan_predict(Call& call) {
  const Data places = call.data("X");
  const auto times = call.borrow<double>(call["times"], "times");
  const PredictOptions options = predict_options(call);
  return to_array(call.run(
      [&](const Context& context) { return stdbscan_predict(places, times, options, context); }));
}

template <auto find>
auto with_k_distances(Call& call) {
  const Data data = call.data("X");
  const KDistanceOptions options{.min_samples = call.integer("min_samples"),
                                 .metric = call.metric(),
                                 .weights = call.weights()};
  return call.run([&](const Context& context) { return find(data, options, context); });
}

py::object call_k_distances(Call& call) { return to_array(with_k_distances<k_distances>(call)); }
py::object call_suggest_eps(Call& call) { return py::float_(with_k_distances<suggest_eps>(call)); }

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
  define(module, "dbscan_predict", call_predict<dbscan_predict>);
  define(module, "stdbscan", call_stdbscan);
  define(module, "stdbscan_predict", call_stdbscan_predict);
  define(module, "k_distances", call_k_distances);
  define(module, "suggest_eps", call_suggest_eps);
  define(module, "optics", call_optics);
  define(module, "cluster_optics_xi", call_cluster_optics_xi);
  define(module, "cluster_optics_dbscan", call_cluster_optics_dbscan);
}

}  // namespace botrys::python
