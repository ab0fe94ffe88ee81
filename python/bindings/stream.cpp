#include <botrys/stream.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

py::object call_birch(Call& call) {
  const Data points = call.points("X");
  BirchTree tree{call.vector<Index>("links"), call.vector<double>("features")};
  const BirchOptions options{.threshold = call.real("threshold"),
                             .branching_factor = call.integer("branching_factor"),
                             .weights = call.weights()};
  auto result = call.run(
      [&](const Context& context) { return birch(points, std::move(tree), options, context); });
  return py::make_tuple(to_array(std::move(result.centers)), to_array(std::move(result.weights)),
                        to_array(std::move(result.tree.links)),
                        to_array(std::move(result.tree.features)));
}

CanopyOptions canopy_options(Call& call) {
  return {.radius = call.real("radius"),
          .metric = call.metric(),
          .centers = call.given("centers") ? call.rows("centers") : Data{},
          .weights = call.weights()};
}

py::object call_canopy_centers(Call& call) {
  const Data data = call.rows("X");
  const CanopyOptions options = canopy_options(call);
  return to_array(
      call.run([&](const Context& context) { return canopy_centers(data, options, context); }));
}

py::object call_canopy_members(Call& call) {
  const Data data = call.rows("X");
  const CanopyOptions options = canopy_options(call);
  auto result =
      call.run([&](const Context& context) { return canopy_members(data, options, context); });
  return py::make_tuple(to_array(std::move(result.row_starts)),
                        to_array(std::move(result.canopies)));
}

}  // namespace

void bind_stream(py::module_& module) {
  define(module, "birch", call_birch);
  define(module, "canopy_centers", call_canopy_centers);
  define(module, "canopy_members", call_canopy_members);
}

}  // namespace botrys::python
