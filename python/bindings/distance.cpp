#include <botrys/distance.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

template <class T>
py::object distances_as(Call& call) {
  const Data x = call.rows("X");
  const Data y = call["Y"].is(call["X"]) ? x : call.rows("Y");
  const PairwiseOptions options{.metric = call.metric()};
  py::array_t<T> result({static_cast<py::ssize_t>(x.rows), static_cast<py::ssize_t>(y.rows)});
  const std::span<T> out(result.mutable_data(), x.rows * y.rows);
  call.run_void([&](const Context& context) { pairwise_distances(x, y, out, options, context); });
  return result;
}

py::object call_pairwise_distances(Call& call) {
  return call.flag("float32") ? distances_as<float>(call) : distances_as<double>(call);
}

py::object call_learn_metric(Call& call) {
  const Data data = call.rows("X");
  const LearnOptions options{
      .metric = call.metric(), .given = call.array<double>("given"), .weights = call.weights()};
  return to_array(
      call.run([&](const Context& context) { return learn_metric(data, options, context); }));
}

}  // namespace

void bind_distance(py::module_& module) {
  define(module, "learn_metric", call_learn_metric);
  define(module, "pairwise_distances", call_pairwise_distances);
}

}  // namespace botrys::python
