// A predictor as a dict of arrays.
#pragma once

#include <botrys/predictor.hpp>

#include "call.hpp"

namespace botrys::python {

py::dict to_dict(Predictor& predictor);
/// From the keywords training, predictor and metric.
PredictOptions predict_options(Call& call);

template <auto predict>
py::object call_predict(Call& call) {
  const Data queries = call.data("X");
  const PredictOptions options = predict_options(call);
  return to_array(
      call.run([&](const Context& context) { return predict(queries, options, context); }));
}

}  // namespace botrys::python
