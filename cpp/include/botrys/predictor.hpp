// What a fitted density method keeps in order to place new points.
#pragma once

#include <botrys/data.hpp>
#include <botrys/export.hpp>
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
using View = std::span<const T>;

/// A search index and its labels, as flat arrays that can be stored and used again without
/// rebuilding. Their contents are private to the library.
template <template <class> class Array>
struct PredictorArrays {
  Array<std::int32_t> axes, nodes, rows, codes, labels, node_labels;
  Array<double> boxes, coordinates, frame, radii;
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
}

inline PredictorView view(const Predictor& predictor) {
  PredictorView result;
  for_each_array([](const char* /*name*/, auto& to, const auto& from) { to = from; }, result,
                 predictor);
  return result;
}

}  // namespace botrys
