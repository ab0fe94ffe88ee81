// What a fit keeps in order to place new points.
#pragma once

#include <botrys/distance.hpp>
#include <new>
#include <utility>
#include <vector>

namespace botrys {

namespace detail {

BOTRYS_API void* allocate(std::size_t bytes);
BOTRYS_API void release(void* memory, std::size_t bytes) noexcept;

/// Aligns to cache lines and leaves new elements unset, so that the threads that fill an array are
/// the first to touch it.
template <class T>
struct UnsetAllocator {
  using value_type = T;

  UnsetAllocator() = default;
  template <class U>
  explicit UnsetAllocator(const UnsetAllocator<U>& /*other*/) {}

  T* allocate(std::size_t n) { return static_cast<T*>(detail::allocate(n * sizeof(T))); }
  void deallocate(T* memory, std::size_t n) noexcept {
    release(static_cast<void*>(memory), n * sizeof(T));
  }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const UnsetAllocator&) const = default;
};

}  // namespace detail

template <class T>
using Buffer = std::vector<T, detail::UnsetAllocator<T>>;

template <class T>
using Vector = std::vector<T>;

template <class T>
using View = std::span<const T>;

/// A search index and its labels, as flat arrays that can be stored and used again without
/// rebuilding. Their contents are private to the library.
template <template <class> class Array>
struct PredictorArrays {
  Array<std::int32_t> axes, nodes, rows, codes, labels, node_labels;
  Array<double> boxes, coordinates, frame, radii, times, time_spans;
};

using Predictor = PredictorArrays<Buffer>;
using PredictorView = PredictorArrays<View>;

/// Calls visit(name, array...) for each array of the given predictors or views.
template <class Visit, class... Predictors>
void for_each_array(Visit&& visit, Predictors&... predictors) {
  visit("axes", predictors.axes...);
  visit("nodes", predictors.nodes...);
  visit("rows", predictors.rows...);
  visit("codes", predictors.codes...);
  visit("labels", predictors.labels...);
  visit("node_labels", predictors.node_labels...);
  visit("boxes", predictors.boxes...);
  visit("coordinates", predictors.coordinates...);
  visit("frame", predictors.frame...);
  visit("radii", predictors.radii...);
  visit("times", predictors.times...);
  visit("time_spans", predictors.time_spans...);
}

inline PredictorView view(const Predictor& predictor) {
  PredictorView result;
  for_each_array([](const char* /*name*/, auto& to, const auto& from) { to = from; }, result,
                 predictor);
  return result;
}

struct PredictOptions {
  /// The rows that were fitted; unused if the fit was on distances.
  Data training = {};
  PredictorView predictor = {};
  /// The metric of the fit.
  Metric metric = {};
};

struct NearestOptions {
  Metric metric = {};
  /// A row of weight 0 is never the nearest.
  Weights weights = {};
};

/// A predictor that gives a new point the label of its nearest row, however far that is.
BOTRYS_API Predictor nearest_predictor(Data data, std::span<const Label> labels,
                                       const NearestOptions& options = {},
                                       const Context& context = {});

/// The label of the nearest training row (the lowest, on a tie) if the query is within that row's
/// radius, or else noise. It takes the predictors of nearest_predictor, optics and hdbscan. After a
/// fit on distances, the queries are distances to the training rows.
BOTRYS_API std::vector<Label> nearest_predict(Data queries, const PredictOptions& options,
                                              const Context& context = {});

}  // namespace botrys
