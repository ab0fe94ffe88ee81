#include <botrys/hierarchy.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

Connectivity connectivity(Call& call) {
  if (!call.given("connectivity")) return {};
  const py::tuple parts = call["connectivity"];
  return {call.borrow<std::int64_t>(parts[0], "indptr"), call.borrow<Index>(parts[1], "indices")};
}

py::object call_linkage(Call& call) {
  const Data data = call.data("y");
  const LinkageOptions options{
      .method = call.choice<Linkage>("method", {{"single", Linkage::single},
                                                {"complete", Linkage::complete},
                                                {"average", Linkage::average},
                                                {"weighted", Linkage::weighted},
                                                {"ward", Linkage::ward},
                                                {"centroid", Linkage::centroid},
                                                {"median", Linkage::median}}),
      .metric = call.metric(),
      .algorithm =
          call.choice<LinkageAlgorithm>("algorithm", {{"auto", LinkageAlgorithm::automatic},
                                                      {"slink", LinkageAlgorithm::slink},
                                                      {"clink", LinkageAlgorithm::clink}}),
      .weights = call.weights(),
      .connectivity = connectivity(call)};
  return to_array(call.run(
      [&](const Context& context) { return linkage_matrix(linkage(data, options, context)); }));
}

py::object call_count_components(Call& call) {
  const Connectivity graph = connectivity(call);
  const Weights weights = call.weights();
  return py::int_(call.run([&](const Context&) { return count_components(graph, weights); }));
}

py::object call_diana(Call& call) {
  const Data data = call.data("X");
  const DianaOptions options{.metric = call.metric(), .weights = call.weights()};
  return to_array(call.run(
      [&](const Context& context) { return linkage_matrix(diana(data, options, context)); }));
}

py::object call_cure(Call& call) {
  const Data points = call.points("X");
  const CureOptions options{.n_clusters = call.integer("n_clusters"),
                            .n_representatives = call.integer("n_representatives"),
                            .shrink = call.real("shrink"),
                            .weights = call.weights()};
  auto result = call.run([&](const Context& context) { return cure(points, options, context); });
  return py::make_tuple(to_array(std::move(result.labels)),
                        to_array(std::move(result.representatives)),
                        to_array(std::move(result.representative_labels)));
}

}  // namespace

void bind_hierarchy(py::module_& module) {
  define(module, "linkage", call_linkage);
  define(module, "count_components", call_count_components);
  define(module, "diana", call_diana);
  define(module, "cure", call_cure);
}

}  // namespace botrys::python
