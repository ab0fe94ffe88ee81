// What the methods with centres share.
#pragma once

#include <botrys/centroid.hpp>

#include "call.hpp"

namespace botrys::python {

inline py::object tuple_of(KMeansResult result) {
  return py::make_tuple(to_array(std::move(result.centers)), to_array(std::move(result.labels)),
                        result.inertia, result.n_iter, result.n_clusters_found);
}

template <class Prediction>
py::object labels_and_inertia(Prediction result) {
  return py::make_tuple(to_array(std::move(result.labels)), result.inertia);
}

inline KMeansInit kmeans_init(const Call& call) {
  return call.choice<KMeansInit>(
      "init", {{"k-means++", KMeansInit::kmeans_plusplus}, {"random", KMeansInit::random}});
}

}  // namespace botrys::python
