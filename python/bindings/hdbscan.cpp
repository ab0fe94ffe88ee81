#include <botrys/centers.hpp>
#include <botrys/hdbscan.hpp>

#include "predictor.hpp"

namespace botrys::python {
namespace {

HdbscanOptions selection_options(Call& call) {
  return {.min_cluster_size = call.integer("min_cluster_size"),
          .selection = call.choice<ClusterSelection>(
              "cluster_selection_method",
              {{"eom", ClusterSelection::excess_of_mass}, {"leaf", ClusterSelection::leaf}}),
          .selection_epsilon = call.real("cluster_selection_epsilon"),
          .max_cluster_size = call.integer_or("max_cluster_size", 0, 1),
          .allow_single_cluster = call.flag("allow_single_cluster"),
          .weights = call.weights()};
}

ReachabilityView tree_view(Call& call) {
  const py::tuple arrays = call["tree"];
  return {call.borrow<Index>(arrays[0], "ends"), call.borrow<double>(arrays[1], "lengths"),
          call.borrow<double>(arrays[2], "core_distances")};
}

py::dict arrays_of(HdbscanClusters& clusters) {
  CondensedTree& tree = clusters.condensed;
  py::dict arrays;
  const auto add = [&](const char* name, auto& array) {
    arrays[name] = to_array(std::move(array));
  };
  add("labels", clusters.labels);
  add("probabilities", clusters.probabilities);
  add("outlier_scores", clusters.outlier_scores);
  add("peaks", clusters.peaks);
  add("parents", tree.parents);
  add("births", tree.births);
  add("sizes", tree.sizes);
  add("stabilities", tree.stabilities);
  add("cluster_labels", tree.labels);
  add("row_clusters", tree.row_clusters);
  add("row_distances", tree.row_distances);
  return arrays;
}

py::object call_hdbscan(Call& call) {
  const Data data = call.data("X");
  HdbscanOptions options = selection_options(call);
  options.min_samples = call.integer_or("min_samples", 0, 1);
  options.metric = call.metric();
  options.alpha = call.real("alpha");
  auto result = call.run([&](const Context& context) { return hdbscan(data, options, context); });
  ReachabilityTree& tree = result.tree;
  return py::make_tuple(
      py::make_tuple(to_array(std::move(tree.ends)), to_array(std::move(tree.lengths)),
                     to_array(std::move(tree.core_distances))),
      arrays_of(result.clusters), to_dict(result.predictor));
}

py::object call_hdbscan_extract(Call& call) {
  const ReachabilityView tree = tree_view(call);
  const HdbscanOptions options = selection_options(call);
  Predictor predictor;
  auto clusters = call.run(
      [&](const Context& context) { return hdbscan_extract(tree, options, predictor, context); });
  return py::make_tuple(arrays_of(clusters), to_array(std::move(predictor.labels)),
                        to_array(std::move(predictor.radii)));
}

py::object call_hdbscan_cut(Call& call) {
  const ReachabilityView tree = tree_view(call);
  const DbscanCutOptions options{.eps = call.real("cut_distance"),
                                 .min_cluster_size = call.integer("min_cluster_size"),
                                 .weights = call.weights()};
  return to_array(
      call.run([&](const Context& context) { return hdbscan_cut(tree, options, context); }));
}

py::object call_hdbscan_membership(Call& call) {
  const Data queries = call.data("X");
  const PredictOptions fit = predict_options(call);
  const MembershipOptions options{.training = fit.training,
                                  .predictor = fit.predictor,
                                  .metric = fit.metric,
                                  .core_distances = call.array<double>("core_distances"),
                                  .row_distances = call.array<double>("row_distances"),
                                  .peaks = call.borrow<double>(call["peaks"], "peaks")};
  return to_array(call.run(
      [&](const Context& context) { return hdbscan_membership(queries, options, context); }));
}

template <auto find>
py::object call_centers(Call& call) {
  const Data data = call.data("X");
  const auto labels = call.array<Label>("labels");
  const CenterOptions options{.metric = call.metric(), .weights = call.weights()};
  return to_array(
      call.run([&](const Context& context) { return find(data, labels, options, context); }));
}

}  // namespace

void bind_hdbscan(py::module_& module) {
  define(module, "hdbscan", call_hdbscan);
  define(module, "hdbscan_extract", call_hdbscan_extract);
  define(module, "hdbscan_cut", call_hdbscan_cut);
  define(module, "hdbscan_membership", call_hdbscan_membership);
  define(module, "cluster_means", call_centers<cluster_means>);
  define(module, "cluster_medoids", call_centers<cluster_medoids>);
}

}  // namespace botrys::python
