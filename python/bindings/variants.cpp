#include <botrys/variants.hpp>

#include "centroid.hpp"

namespace botrys::python {
namespace {

MiniBatchOptions minibatch_options(Call& call, const Data& points) {
  return {.kmeans = kmeans_options(call, points),
          .batch_size = call.integer("batch_size"),
          .max_no_improvement = call.integer_or("max_no_improvement", 0, 0),
          .init_size = call.integer_or("init_size", 0, 1),
          .reassignment_ratio = call.real("reassignment_ratio"),
          .with_labels = call.flag("compute_labels")};
}

py::object minibatch_tuple(MiniBatchResult result) {
  MiniBatchState& state = result.state;
  return py::make_tuple(to_array(std::move(state.centers)),
                        to_array(std::move(result.placed.labels)), result.placed.inertia,
                        to_array(std::move(state.counts)), state.n_steps,
                        state.rows_since_reassignment);
}

py::object call_minibatch_kmeans(Call& call) {
  const Data points = call.rows("X");
  const MiniBatchOptions options = minibatch_options(call, points);
  return minibatch_tuple(
      call.run([&](const Context& context) { return minibatch_kmeans(points, options, context); }));
}

py::object call_minibatch_step(Call& call) {
  const Data points = call.rows("X");
  const MiniBatchOptions options = minibatch_options(call, points);
  const auto centers = centers_for(call, "cluster_centers_", points);
  const MiniBatchState state{.centers = {centers.begin(), centers.end()},
                             .counts = call.vector<double>("counts"),
                             .n_steps = call["n_steps"].cast<std::int64_t>(),
                             .rows_since_reassignment = call["waited"].cast<std::int64_t>()};
  return minibatch_tuple(call.run(
      [&](const Context& context) { return minibatch_step(points, state, options, context); }));
}

py::object call_bisecting_kmeans(Call& call) {
  const Data points = call.rows("X");
  const BisectingOptions options{
      .kmeans = kmeans_options(call, points),
      .by_weight = call.choice<bool>("bisecting_strategy",
                                     {{"biggest_inertia", false}, {"largest_cluster", true}})};
  auto result =
      call.run([&](const Context& context) { return bisecting_kmeans(points, options, context); });
  return tuple_of(result, to_array(std::move(result.splits.centers)),
                  to_array(std::move(result.splits.next)));
}

py::object call_bisecting_predict(Call& call) {
  const Data points = call.rows("X");
  const BisectingPredictOptions options{
      .splits = {call.borrow<double>(call["split_centers"], "split_centers"),
                 call.borrow<Index>(call["split_next"], "split_next")},
      .centers = centers_for(call, "cluster_centers_", points),
      .weights = call.weights()};
  return labels_and_inertia(call.run(
      [&](const Context& context) { return bisecting_predict(points, options, context); }));
}

template <auto grow>
py::object call_growing(Call& call) {
  const Data points = call.points("X");
  GrowingOptions options{.kmeans = kmeans_options(call, points),
                         .max_clusters = call.integer("max_clusters")};
  options.alpha = call.real_if_given("alpha").value_or(options.alpha);
  return tuple_of(call.run([&](const Context& context) { return grow(points, options, context); }));
}

py::object call_kmedians(Call& call) {
  const Data points = call.points("X");
  const KMeansOptions options = kmeans_options(call, points);
  return tuple_of(
      call.run([&](const Context& context) { return kmedians(points, options, context); }));
}

py::object call_cop_kmeans(Call& call) {
  const Data points = call.points("X");
  const ConstrainedOptions options{.kmeans = kmeans_options(call, points),
                                   .must_link = call.array<Index>("must_link", 2),
                                   .cannot_link = call.array<Index>("cannot_link", 2)};
  return tuple_of(
      call.run([&](const Context& context) { return cop_kmeans(points, options, context); }));
}

py::object call_fuzzy_cmeans(Call& call) {
  const Data points = call.points("X");
  const FuzzyOptions options{.kmeans = kmeans_options(call, points), .m = call.real("m")};
  auto result =
      call.run([&](const Context& context) { return fuzzy_cmeans(points, options, context); });
  return tuple_of(result, to_array(std::move(result.memberships)));
}

py::object call_fuzzy_predict(Call& call) {
  const Data points = call.points("X");
  const FuzzyPredictOptions options{.centers = centers_for(call, "cluster_centers_", points),
                                    .m = call.real("m"),
                                    .weights = call.weights()};
  auto result =
      call.run([&](const Context& context) { return fuzzy_predict(points, options, context); });
  return py::make_tuple(to_array(std::move(result.memberships)), result.inertia);
}

py::object call_self_organizing_map(Call& call) {
  const Data points = call.points("X");
  const MapOptions options{
      .rows = call.integer("n_rows"),
      .columns = call.integer("n_columns"),
      .hexagonal = call.choice<bool>("topology", {{"rectangular", false}, {"hexagonal", true}}),
      .initial_sigma = call.real_if_given("initial_sigma"),
      .final_sigma = call.real("final_sigma"),
      .n_epochs = call.integer("n_epochs"),
      .random_start = call.choice<bool>("init", {{"pca", false}, {"random", true}}),
      .seed = call.seed(),
      .weights = call.weights()};
  auto result = call.run(
      [&](const Context& context) { return self_organizing_map(points, options, context); });
  return tuple_of(result, to_array(std::move(result.positions)),
                  to_array(std::move(result.u_matrix)));
}

}  // namespace

void bind_variants(py::module_& module) {
  define(module, "minibatch_kmeans", call_minibatch_kmeans);
  define(module, "minibatch_step", call_minibatch_step);
  define(module, "bisecting_kmeans", call_bisecting_kmeans);
  define(module, "bisecting_predict", call_bisecting_predict);
  define(module, "xmeans", call_growing<xmeans>);
  define(module, "gmeans", call_growing<gmeans>);
  define(module, "kmedians", call_kmedians);
  define(module, "cop_kmeans", call_cop_kmeans);
  define(module, "fuzzy_cmeans", call_fuzzy_cmeans);
  define(module, "fuzzy_predict", call_fuzzy_predict);
  define(module, "self_organizing_map", call_self_organizing_map);
}

}  // namespace botrys::python
