#include "call.hpp"

#include <cmath>
#include <cstdint>
#include <exception>
#include <limits>

namespace botrys::python {
namespace {

constexpr long long lowest_int = std::numeric_limits<int>::min();
constexpr long long highest_int = std::numeric_limits<int>::max();

bool is_aligned(const py::array& array) {
  const auto address = reinterpret_cast<std::uintptr_t>(array.data());
  return array.size() == 0 || address % static_cast<std::uintptr_t>(array.itemsize()) == 0;
}

void require_rank(const py::array& array, const char* name, int rank) {
  if (array.ndim() == rank) return;
  throw py::value_error(std::string(name) + " must be " + std::to_string(rank) +
                        "-D, but has shape " + std::string(py::str(array.attr("shape"))));
}

/// Views a float array in place; a 1-D array is one column.
Data float_array(py::handle value, const char* name, int rank, Data::Layout layout) {
  const bool is_float32 = py::isinstance<py::array_t<float, py::array::c_style>>(value);
  if (!is_float32 && !py::isinstance<py::array_t<double, py::array::c_style>>(value)) {
    throw py::type_error(std::string(name) + " must be a C-contiguous float32 or float64 array");
  }
  const auto array = py::reinterpret_borrow<py::array>(value);
  if (!is_aligned(array)) throw py::type_error(std::string(name) + " must be aligned");
  require_rank(array, name, rank);
  return {.layout = layout,
          .is_float32 = is_float32,
          .values = array.data(),
          .rows = static_cast<std::size_t>(array.shape(0)),
          .columns = rank == 2 ? static_cast<std::size_t>(array.shape(1)) : 1};
}

Data condensed_array(py::handle value, const char* name) {
  Data data = float_array(value, name, 1, Data::Layout::condensed);
  const std::size_t pairs = data.rows;
  // n - 1 <= sqrt(n (n - 1)) < n, and the root is far from both ends once it is inexact.
  const auto n = static_cast<std::size_t>(std::sqrt(2.0 * static_cast<double>(pairs))) + 1;
  if (n * (n - 1) / 2 != pairs) {
    throw py::value_error("a 1-D array is read as a condensed distance matrix, but its length, " +
                          std::to_string(pairs) +
                          ", is not n (n - 1) / 2 for any n; for points with one coordinate, use "
                          "reshape(-1, 1)");
  }
  data.rows = data.columns = n;
  return data;
}

}  // namespace

std::string Call::complaint(const char* name, const std::string& expected, py::handle value) {
  return std::string(name) + " must be " + expected + ", not " + std::string(py::repr(value));
}

long long Call::whole_number(py::handle value, const char* name, long long low, long long high) {
  const auto index = py::reinterpret_steal<py::object>(PyNumber_Index(value.ptr()));
  if (!index || py::isinstance<py::bool_>(value)) {
    PyErr_Clear();
    throw py::type_error(complaint(name, "an integer", value));
  }
  int overflow = 0;
  const long long number = PyLong_AsLongLongAndOverflow(index.ptr(), &overflow);
  if (overflow > 0 || (overflow == 0 && number > high)) {
    throw py::value_error(complaint(name, "at most " + std::to_string(high), value));
  }
  if (overflow < 0 || number < low) {
    throw py::value_error(complaint(name, "at least " + std::to_string(low), value));
  }
  return number;
}

bool Call::flag(const char* name) const {
  const py::object value = (*this)[name];
  py::detail::make_caster<bool> caster;  // Without conversion it takes bool and numpy.bool only.
  if (!caster.load(value, false)) throw py::type_error(complaint(name, "True or False", value));
  return static_cast<bool>(caster);
}

int Call::integer(const char* name) const {
  return static_cast<int>(whole_number((*this)[name], name, lowest_int, highest_int));
}

int Call::integer_or(const char* name, int unset, int lowest) const {
  if (!given(name)) return unset;
  return static_cast<int>(whole_number((*this)[name], name, lowest, highest_int));
}

double Call::real(const char* name) const {
  const py::object value = (*this)[name];
  const double number = PyFloat_AsDouble(value.ptr());
  if (PyErr_Occurred() == nullptr) return number;
  const bool too_large = PyErr_ExceptionMatches(PyExc_OverflowError) != 0;
  PyErr_Clear();
  if (too_large) throw py::value_error(std::string(name) + " is too large for a float");
  throw py::type_error(complaint(name, "a number", value));
}

std::uint32_t Call::seed() const {
  constexpr long long highest = std::numeric_limits<std::uint32_t>::max();
  return static_cast<std::uint32_t>(whole_number((*this)["seed"], "random_state", 0, highest));
}

Data Call::points(const char* name) const {
  return given(name) ? float_array((*this)[name], name, 2, Data::Layout::dense) : Data{};
}

Data Call::rows(const char* name) {
  const py::object value = (*this)[name];
  if (py::isinstance<py::array_t<bool, py::array::c_style>>(value)) {
    const py::array& held = hold(value, name, 2);
    return flags(static_cast<const bool*>(held.data()), static_cast<std::size_t>(held.shape(0)),
                 static_cast<std::size_t>(held.shape(1)));
  }
  if (value.is_none() || py::isinstance<py::array>(value)) return points(name);
  return py::hasattr(value, "indptr") ? sparse(value, name, Data::Layout::sparse)
                                      : items(value, name);
}

Data Call::data(const char* name) {
  if (!is_precomputed()) return rows(name);
  const py::object value = (*this)[name];
  if (!py::isinstance<py::array>(value)) return sparse(value, name, Data::Layout::sparse_matrix);
  if (py::array(value).ndim() == 1) return condensed_array(value, name);
  return float_array(value, name, 2, Data::Layout::matrix);
}

Data Call::items(py::handle given, const char* name) {
  const py::array values = given.attr("values");
  const auto starts = borrow<std::int64_t>(given.attr("starts"), "starts");
  if (starts.empty() || starts.back() != values.shape(0))
    throw py::value_error(std::string(name) + " is malformed");
  const std::size_t n = starts.size() - 1;
  if (values.dtype().kind() == 'O')
    return objects(static_cast<PyObject* const*>(hold(values, name, 1).data()), n);
  if (values.dtype().kind() == 'u')
    return strings(reinterpret_cast<const char32_t*>(borrow<std::uint32_t>(values, name).data()),
                   starts.data(), n);
  Data data = float_array(values, name, 2, Data::Layout::series);
  data.row_starts = starts.data();
  if (const py::object columns = given.attr("columns"); !columns.is_none()) {
    data.layout = Data::Layout::dense;
    data.columns = columns.cast<std::size_t>();
    if (n * data.columns != data.rows) throw py::value_error(std::string(name) + " is malformed");
  }
  data.rows = n;
  return data;
}

Data Call::sparse(py::handle matrix, const char* name, Data::Layout layout) {
  Data data = float_array(matrix.attr("data"), name, 1, layout);
  const std::size_t n_values = data.rows;
  const auto columns = borrow<Index>(
      matrix.attr("indices").attr("astype")("int32", py::arg("copy") = false), "indices");
  const auto starts = borrow<std::int64_t>(matrix.attr("indptr"), "indptr");
  const py::tuple shape = matrix.attr("shape");
  data.rows = static_cast<std::size_t>(whole_number(shape[0], "the row count", 0, highest_int));
  data.columns =
      static_cast<std::size_t>(whole_number(shape[1], "the column count", 0, highest_int));
  // The core sees pointers only. It checks that the starts ascend, so the last bounds them all.
  if (starts.size() != data.rows + 1 || columns.size() != n_values ||
      std::cmp_greater(starts.back(), n_values)) {
    throw py::value_error(
        "the sparse matrix is malformed: the lengths of data, indices and indptr "
        "do not fit each other and its shape");
  }
  data.column_indices = columns.data();
  data.row_starts = starts.data();
  return data;
}

const py::array& Call::hold(py::array array, const char* name, int rank) {
  if (!array) throw py::type_error(std::string(name) + " has the wrong element type");
  require_rank(array, name, rank);
  if (!is_aligned(array)) array = array.attr("copy")();
  return held_.emplace_back(std::move(array));
}

void Call::run_void(const std::function<void(const Context&)>& work) const {
  Context context;
  if (given("n_jobs")) {
    context.n_threads = integer("n_jobs");
    if (context.n_threads == 0) {
      throw py::value_error("n_jobs must not be 0; None or -1 uses every core");
    }
  }
  // A Python function holds the GIL, and need not be safe to call from other threads.
  if (function_ != nullptr) context.n_threads = 1;

  // The callbacks may run inside a parallel region, which no exception may leave.
  std::exception_ptr raised;
  const auto in_python = [&raised](const auto& action) {
    if (raised) return;
    const py::gil_scoped_acquire gil;
    try {
      action();
    } catch (const std::exception&) {
      raised = std::current_exception();
    }
  };
  context.cancelled = [&] {
    in_python([] {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
    return static_cast<bool>(raised);
  };
  const py::object progress = (*this)["progress"];
  if (!progress.is_none()) {
    context.progress = [&](std::string_view stage, double done) {
      in_python([&] { progress(stage, done); });
    };
  }

  try {
    const py::gil_scoped_release no_gil;
    work(context);
  } catch (const std::exception&) {
    if (!raised) throw;
  }
  if (raised) std::rethrow_exception(raised);
}

void define(py::module_& module, const char* name, py::object (*function)(Call&)) {
  module.def(name, [function](const py::kwargs& keywords) {
    Call call(keywords);
    return function(call);
  });
}

}  // namespace botrys::python
