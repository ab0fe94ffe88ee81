#include <botrys/hierarchy.hpp>

#include "call.hpp"

namespace botrys::python {
namespace {

py::object call_linkage(Call& call) {
  const Data data = call.data("y");
  const LinkageOptions options{
      .method = call.choice<Linkage>(
          "method", {{"single", Linkage::single}, {"complete", Linkage::complete}}),
      .metric = call.metric(),
      .algorithm =
          call.choice<LinkageAlgorithm>("algorithm", {{"auto", LinkageAlgorithm::automatic},
                                                      {"slink", LinkageAlgorithm::slink},
                                                      {"clink", LinkageAlgorithm::clink}})};
  return to_array(call.run(
      [&](const Context& context) { return linkage_matrix(linkage(data, options, context)); }));
}

}  // namespace

void bind_hierarchy(py::module_& module) { define(module, "linkage", call_linkage); }

}  // namespace botrys::python
