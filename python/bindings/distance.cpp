#include <botrys/distance.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

template <class T>
py::object distances_as(Call& call) {
  const Data x = call.points("X");
  const Data y = call.points("Y");
  const PairwiseOptions options{.metric = call.metric()};
  py::array_t<T> result({static_cast<py::ssize_t>(x.rows), static_cast<py::ssize_t>(y.rows)});
  const std::span<T> out(result.mutable_data(), x.rows * y.rows);
  call.run_void([&](const Context& context) { pairwise_distances(x, y, out, options, context); });
  return result;
}

py::object call_pairwise_distances(Call& call) {
  return call.flag("float32") ? distances_as<float>(call) : distances_as<double>(call);
}

}  // namespace

void bind_distance(py::module_& module) {
  define(module, "pairwise_distances", call_pairwise_distances);
}

}  // namespace botrys::python
