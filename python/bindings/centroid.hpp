// What the methods with centres share.
#pragma once

#include <botrys/centroid.hpp>

#include "call.hpp"

namespace botrys::python {

/// Centres, labels, inertia, iterations and clusters found, and then `more`.
template <class Result, class... More>
py::object tuple_of(Result&& result, More&&... more) {
  return py::make_tuple(to_array(std::move(result.centers)), to_array(std::move(result.labels)),
                        result.inertia, result.n_iter, result.n_clusters_found,
                        std::forward<More>(more)...);
}

template <class Prediction>
py::object labels_and_inertia(Prediction result) {
  return py::make_tuple(to_array(std::move(result.labels)), result.inertia);
}

inline KMeansInit kmeans_init(const Call& call) {
  return call.choice<KMeansInit>(
      "init", {{"k-means++", KMeansInit::kmeans_plusplus}, {"random", KMeansInit::random}});
}

/// The core takes centres as one flat span, so it cannot tell k x d from d x k.
std::span<const double> centers_for(Call& call, const char* name, const Data& points);

/// From the keywords n_clusters, init, n_init, max_iter, tol, seed and sample_weight.
KMeansOptions kmeans_options(Call& call, const Data& points);

}  // namespace botrys::python
