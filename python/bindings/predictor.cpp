#include "predictor.hpp"

#include <type_traits>

namespace botrys::python {
namespace {

py::object call_nearest_predictor(Call& call) {
  const Data data = call.data("X");
  const auto labels = call.array<Label>("labels");
  const NearestOptions options{.metric = call.metric(), .weights = call.weights()};
  auto predictor = call.run(
      [&](const Context& context) { return nearest_predictor(data, labels, options, context); });
  return to_dict(predictor);
}

}  // namespace

py::dict to_dict(Predictor& predictor) {
  py::dict arrays;
  for_each_array([&](const char* name, auto& array) { arrays[name] = to_array(std::move(array)); },
                 predictor);
  return arrays;
}

PredictOptions predict_options(Call& call) {
  PredictOptions options{.training = call.rows("training"), .metric = call.metric()};
  const py::dict arrays = call["predictor"];
  for_each_array(
      [&](const char* name, auto& array) {
        using Element = typename std::remove_reference_t<decltype(array)>::value_type;
        array = call.borrow<Element>(arrays[name], name);
      },
      options.predictor);
  return options;
}

void bind_predictor(py::module_& module) {
  define(module, "nearest_predictor", call_nearest_predictor);
  define(module, "nearest_predict", call_predict<nearest_predict>);
}

}  // namespace botrys::python
