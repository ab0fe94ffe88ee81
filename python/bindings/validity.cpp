#include <botrys/validity.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

py::object call_silhouette(Call& call) {
  const Data data = call.data("X");
  const auto labels = call.borrow<Label>(call["labels"], "labels");
  const SilhouetteOptions options{
      .metric = call.metric(),
      .noise = call.choice<NoiseRule>(
          "noise", {{"exclude", NoiseRule::exclude}, {"cluster", NoiseRule::cluster}}),
      .weights = call.weights()};
  auto result =
      call.run([&](const Context& context) { return silhouette(data, labels, options, context); });
  return py::make_tuple(to_array(std::move(result.widths)), result.mean);
}

}  // namespace

void bind_validity(py::module_& module) { define(module, "silhouette", call_silhouette); }

}  // namespace botrys::python
