#include <botrys/mean_shift.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

py::object call_estimate_bandwidth(Call& call) {
  const Data points = call.points("X");
  const BandwidthOptions options{.quantile = call.real("quantile"), .weights = call.weights()};
  return py::float_(call.run(
      [&](const Context& context) { return estimate_bandwidth(points, options, context); }));
}

py::object call_mean_shift(Call& call) {
  const Data points = call.points("X");
  const MeanShiftOptions options{
      .bandwidth = call.given("bandwidth") ? std::optional(call.real("bandwidth")) : std::nullopt,
      .kernel = call.choice<MeanShiftKernel>(
          "kernel", {{"flat", MeanShiftKernel::flat}, {"gaussian", MeanShiftKernel::gaussian}}),
      .seeds = call.points("seeds"),
      .bin_seeding = call.flag("bin_seeding"),
      .min_bin_freq = call.integer("min_bin_freq"),
      .cluster_all = call.flag("cluster_all"),
      .max_iter = call.integer("max_iter"),
      .weights = call.weights()};
  auto result =
      call.run([&](const Context& context) { return mean_shift(points, options, context); });
  return py::make_tuple(to_array(std::move(result.centers)), to_array(std::move(result.labels)),
                        result.bandwidth, result.iterations);
}

py::object call_mean_shift_predict(Call& call) {
  const Data points = call.points("X");
  const MeanShiftPredictOptions options{.centers = call.points("centers"),
                                        .radius = call.real("radius")};
  return to_array(call.run(
      [&](const Context& context) { return mean_shift_predict(points, options, context); }));
}

}  // namespace

void bind_mean_shift(py::module_& module) {
  define(module, "estimate_bandwidth", call_estimate_bandwidth);
  define(module, "mean_shift", call_mean_shift);
  define(module, "mean_shift_predict", call_mean_shift_predict);
}

}  // namespace botrys::python
