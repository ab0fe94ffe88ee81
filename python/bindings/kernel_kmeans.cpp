#include <botrys/kernel_kmeans.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

Kernel kernel_of(const Call& call) {
  using enum Kernel::Kind;
  return {.kind = call.choice<Kernel::Kind>("kernel", {{"rbf", rbf},
                                                       {"laplacian", laplacian},
                                                       {"polynomial", polynomial},
                                                       {"precomputed", precomputed}}),
          .gamma = call.real_if_given("gamma"),
          .degree = call.integer("degree"),
          .coef0 = call.real("coef0")};
}

py::object call_kernel_kmeans(Call& call) {
  const Data points = call.points("X");
  const KernelKMeansOptions options{.n_clusters = call.integer("n_clusters"),
                                    .kernel = kernel_of(call),
                                    .initial_labels = call.array<Label>("init"),
                                    .n_init = call.integer("n_init"),
                                    .max_iter = call.integer("max_iter"),
                                    .seed = call.seed(),
                                    .weights = call.weights()};
  auto result =
      call.run([&](const Context& context) { return kernel_kmeans(points, options, context); });
  py::dict centers;
  centers["members"] = to_array(std::move(result.members));
  centers["parts"] = to_array(std::move(result.parts));
  centers["squared_lengths"] = to_array(std::move(result.squared_lengths));
  return py::make_tuple(centers, to_array(std::move(result.labels)), result.inertia, result.n_iter,
                        result.n_clusters_found, result.gamma);
}

py::object call_kernel_kmeans_predict(Call& call) {
  const Data queries = call.points("X");
  const KernelPredictOptions options{.training = call.points("training"),
                                     .kernel = kernel_of(call),
                                     .members = call.array<Label>("members"),
                                     .parts = call.array<double>("parts"),
                                     .squared_lengths = call.array<double>("squared_lengths")};
  return to_array(call.run(
      [&](const Context& context) { return kernel_kmeans_predict(queries, options, context); }));
}

}  // namespace

void bind_kernel_kmeans(py::module_& module) {
  define(module, "kernel_kmeans", call_kernel_kmeans);
  define(module, "kernel_kmeans_predict", call_kernel_kmeans_predict);
}

}  // namespace botrys::python
