#include <botrys/prototypes.hpp>

#include "centroid.hpp"

namespace botrys::python {
namespace {

py::object call_kprototypes(Call& call) {
  const Data table = call.points("X");
  KPrototypesOptions options{
      .n_clusters = call.integer("n_clusters"),
      .numeric_columns = call.borrow<Index>(call["numeric_columns"], "numeric_columns"),
      .gamma = call.given("gamma") ? std::optional(call.real("gamma")) : std::nullopt,
      .n_init = call.integer("n_init"),
      .max_iter = call.integer("max_iter"),
      .seed = call.seed(),
      .weights = call.weights()};
  if (py::isinstance<py::array>(call["init"])) {
    options.initial_centers = call.array<double>("init", 2);
  } else {
    using enum PrototypesInit;
    options.init =
        call.choice<PrototypesInit>("init", {{"cao", cao}, {"huang", huang}, {"random", random}});
  }
  auto result =
      call.run([&](const Context& context) { return kprototypes(table, options, context); });
  std::vector<std::int32_t> kinds;
  std::vector<double> weights;
  for (const auto [kind, weight] : result.variables) {
    kinds.push_back(static_cast<std::int32_t>(kind));
    weights.push_back(weight);
  }
  KMeansResult& clusters = result;
  return py::make_tuple(tuple_of(std::move(clusters)), result.gamma,
                        py::make_tuple(to_array(std::move(kinds)), to_array(std::move(weights))));
}

}  // namespace

void bind_prototypes(py::module_& module) { define(module, "kprototypes", call_kprototypes); }

}  // namespace botrys::python
