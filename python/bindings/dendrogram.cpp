#include <botrys/dendrogram.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

/// Returns work(tree, context), for the linkage matrix Z.
template <class Work>
auto with_tree(Call& call, const Work& work) {
  const auto matrix = call.borrow<double>(call["Z"], "Z", 2);
  return call.run(
      [&](const Context& context) { return work(from_linkage_matrix(matrix), context); });
}

py::object call_check_tree(Call& call) {
  with_tree(call, [](const Dendrogram& tree, const Context&) { return tree.merges.size(); });
  return py::none();
}

py::object call_cut(Call& call) {
  const int n_clusters = call.integer("n_clusters");
  const Numbering numbering = call.flag("by_heap") ? Numbering::by_heap : Numbering::by_first_rows;
  return to_array(with_tree(call, [&](const Dendrogram& tree, const Context&) {
    return cut(tree, n_clusters, numbering);
  }));
}

py::object call_cut_at_height(Call& call) {
  const double height = call.real("height");
  return to_array(with_tree(
      call, [&](const Dendrogram& tree, const Context&) { return cut_at_height(tree, height); }));
}

py::object call_fcluster(Call& call) {
  const FclusterOptions options{.t = call.real("t"),
                                .criterion = call.choice<CutCriterion>(
                                    "criterion", {{"inconsistent", CutCriterion::inconsistent},
                                                  {"distance", CutCriterion::distance},
                                                  {"maxclust", CutCriterion::maxclust}}),
                                .depth = call.integer("depth")};
  return to_array(with_tree(
      call, [&](const Dendrogram& tree, const Context&) { return fcluster(tree, options); }));
}

py::object call_leaf_order(Call& call) {
  return to_array(
      with_tree(call, [](const Dendrogram& tree, const Context&) { return leaf_order(tree); }));
}

py::object call_optimal_leaf_ordering(Call& call) {
  const Data data = call.data("X");
  const PairwiseOptions options{call.metric()};
  return to_array(with_tree(call, [&](const Dendrogram& tree, const Context& context) {
    return linkage_matrix(optimal_leaf_ordering(tree, data, options, context));
  }));
}

py::object call_cophenetic_distances(Call& call) {
  const auto merges = static_cast<py::ssize_t>(py::len(call["Z"]));
  py::array_t<double> out(merges * (merges + 1) / 2);
  const std::span values(out.mutable_data(), static_cast<std::size_t>(out.size()));
  with_tree(call, [&](const Dendrogram& tree, const Context& context) {
    cophenetic_distances(tree, values, context);
    return values.size();
  });
  return out;
}

py::object call_cophenetic_correlation(Call& call) {
  const Data data = call.data("X");
  const PairwiseOptions options{call.metric()};
  return py::float_(with_tree(call, [&](const Dendrogram& tree, const Context& context) {
    return cophenetic_correlation(tree, data, options, context);
  }));
}

py::object call_agglomerative_coefficient(Call& call) {
  return py::float_(with_tree(call, [](const Dendrogram& tree, const Context&) {
    return agglomerative_coefficient(tree);
  }));
}

py::object call_newick(Call& call) {
  std::vector<std::string> names;
  for (const py::handle name : call["names"]) names.emplace_back(py::str(name));
  return py::str(
      with_tree(call, [&](const Dendrogram& tree, const Context&) { return newick(tree, names); }));
}

}  // namespace

void bind_dendrogram(py::module_& module) {
  define(module, "check_tree", call_check_tree);
  define(module, "cut", call_cut);
  define(module, "cut_at_height", call_cut_at_height);
  define(module, "fcluster", call_fcluster);
  define(module, "leaf_order", call_leaf_order);
  define(module, "optimal_leaf_ordering", call_optimal_leaf_ordering);
  define(module, "cophenetic_distances", call_cophenetic_distances);
  define(module, "cophenetic_correlation", call_cophenetic_correlation);
  define(module, "agglomerative_coefficient", call_agglomerative_coefficient);
  define(module, "newick", call_newick);
}

}  // namespace botrys::python
