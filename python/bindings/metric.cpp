// Reading botrys._types.Metric.
#include "call.hpp"

namespace botrys::python {
namespace {

double call_function(const void* function, const void* a, const void* b) {
  const py::gil_scoped_acquire gil;
  const auto object = [](const void* slot) {
    return py::handle(*static_cast<PyObject* const*>(slot));
  };
  const py::object value = object(function)(object(a), object(b));
  const double distance = PyFloat_AsDouble(value.ptr());
  if (PyErr_Occurred() == nullptr) return distance;
  PyErr_Clear();
  throw py::type_error("the metric must return a number, not " + std::string(py::repr(value)));
}

}  // namespace

bool Call::is_precomputed() const {
  return std::string(py::str((*this)["metric"].attr("kind"))) == "precomputed";
}

Metric Call::metric() {
  using enum Metric::Kind;
  if (is_precomputed()) return {};
  const py::object fields = (*this)["metric"];
  Metric result{.kind = choose<Metric::Kind>(fields.attr("kind"), "metric",
                                             {{"euclidean", euclidean},
                                              {"sqeuclidean", sqeuclidean},
                                              {"manhattan", manhattan},
                                              {"chebyshev", chebyshev},
                                              {"minkowski", minkowski},
                                              {"cosine", cosine},
                                              {"haversine", haversine},
                                              {"correlation", correlation},
                                              {"seuclidean", seuclidean},
                                              {"mahalanobis", mahalanobis},
                                              {"canberra", canberra},
                                              {"braycurtis", braycurtis},
                                              {"chisquare", chisquare},
                                              {"phisquare", phisquare},
                                              {"hamming", hamming},
                                              {"jaccard", jaccard},
                                              {"dice", dice},
                                              {"gower", gower},
                                              {"huang", huang},
                                              {"dtw", dtw},
                                              {"levenshtein", levenshtein},
                                              {"custom", custom}}),
                .p = fields.attr("p").cast<double>(),
                .radius = fields.attr("radius").cast<double>(),
                .degrees = fields.attr("degrees").cast<bool>(),
                .window = fields.attr("window").cast<int>()};
  if (const py::object learned = fields.attr("learned"); !learned.is_none())
    result.learned = borrow<double>(learned, "learned");
  if (const py::object pair = fields.attr("variables"); !pair.is_none()) {
    const auto kinds = borrow<std::int32_t>(py::tuple(pair)[0], "kinds");
    const auto weights = borrow<double>(py::tuple(pair)[1], "weights");
    for (std::size_t j = 0; j < std::min(kinds.size(), weights.size()); ++j)
      variables_.push_back({static_cast<Variable::Kind>(kinds[j]), weights[j]});
    result.variables = variables_;
  }
  if (result.kind == custom) {
    // The keywords keep the function alive.
    function_ = fields.attr("function").ptr();
    result.function = call_function;
    result.context = static_cast<const void*>(&function_);
  }
  return result;
}

}  // namespace botrys::python
