// The calls to time.
#pragma once

#include <algorithm>
#include <array>
#include <botrys/botrys.hpp>
#include <functional>
#include <string_view>
#include <vector>

#include "blobs.hpp"

namespace bench {

/// Returns one figure of its result, by which two builds can be compared.
using Call = std::function<double()>;

struct Job {
  std::string_view name;
  std::size_t large_n;
  std::size_t default_d;
  /// Does what is not to be timed. The call refers to the blobs.
  Call (*prepare)(const Blobs&);
};

inline constexpr int min_samples = 10;

inline std::span<const double> first_k_rows(const Blobs& x) {
  return std::span(x.values).first(static_cast<std::size_t>(x.k) * x.d);
}

/// A radius within which a typical row has twice min_samples neighbours.
inline double typical_radius(const Blobs& x) {
  const auto sample = points(x, 15);
  std::vector<double> distances(sample.rows * x.n);
  botrys::pairwise_distances(sample, points(x), std::span(distances));
  const auto nth = [](std::span<double> values, std::size_t rank) {
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>(std::min(rank, values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
  };
  std::vector<double> radii(sample.rows);
  for (std::size_t i = 0; i < radii.size(); ++i) {
    radii[i] = nth(std::span(distances).subspan(i * x.n, x.n), std::size_t{2} * min_samples);
  }
  return nth(radii, radii.size() / 2);
}

inline Call lloyd(const Blobs& x) {
  const botrys::KMeansOptions options{
      .n_clusters = x.k, .initial_centers = first_k_rows(x), .max_iter = 20, .tol = 0};
  return [&x, options] { return botrys::kmeans(points(x), options).inertia; };
}

inline Call kmeans(const Blobs& x) {
  return [&x] { return botrys::kmeans(points(x), {.n_clusters = x.k}).inertia; };
}

inline Call seeding(const Blobs& x) {
  return [&x] { return botrys::kmeans_plusplus(points(x), {.n_clusters = x.k}).indices.back(); };
}

inline Call predict(const Blobs& x) {
  return [&x] {
    return botrys::kmeans_predict(points(x), {.centers = first_k_rows(x)}).labels.back();
  };
}

inline Call dbscan(const Blobs& x) {
  const botrys::DbscanOptions options{.eps = typical_radius(x), .min_samples = min_samples};
  return [&x, options] {
    return static_cast<double>(botrys::dbscan(points(x), options).core_indices.size());
  };
}

inline Call optics(const Blobs& x) {
  return [&x] {
    return botrys::optics(points(x), {.min_samples = min_samples}).order.reachability.back();
  };
}

template <botrys::Linkage method,
          botrys::LinkageAlgorithm algorithm = botrys::LinkageAlgorithm::automatic>
Call linkage(const Blobs& x) {
  const botrys::LinkageOptions options{.method = method, .algorithm = algorithm};
  return [&x, options] { return botrys::linkage(points(x), options).merges.back().height; };
}

inline Call diana(const Blobs& x) {
  return [&x] { return botrys::diana(points(x)).merges.back().height; };
}

inline Call cure(const Blobs& x) {
  return [&x] { return botrys::cure(points(x), {.n_clusters = x.k}).representatives.back(); };
}

inline Call hdbscan(const Blobs& x) {
  return [&x] {
    return botrys::hdbscan(points(x), {.min_cluster_size = 50, .min_samples = min_samples})
        .tree.lengths.back();
  };
}

inline Call mean_shift(const Blobs& x) {
  const botrys::MeanShiftOptions options{.bandwidth = 4 * typical_radius(x), .bin_seeding = true};
  return [&x, options] { return botrys::mean_shift(points(x), options).centers.back(); };
}

inline Call kmedoids(const Blobs& x) {
  return [&x] { return botrys::kmedoids(points(x), {.n_clusters = x.k}).inertia; };
}

inline Call silhouette(const Blobs& x) {
  return [&x] { return botrys::silhouette(points(x), x.labels).mean; };
}

inline Call pairwise(const Blobs& x) {
  return [&x, out = std::vector<double>(x.n * x.n)]() mutable {
    botrys::pairwise_distances(points(x), points(x), std::span(out));
    return out[1];
  };
}

inline constexpr auto jobs = std::to_array<Job>({
    {"lloyd", 500'000, 32, lloyd},
    {"kmeans", 100'000, 32, kmeans},
    {"kmeans++", 200'000, 32, seeding},
    {"kmeans-predict", 1'000'000, 32, predict},
    {"dbscan", 1'000'000, 3, dbscan},
    {"optics", 100'000, 2, optics},
    {"single", 250'000, 2, linkage<botrys::Linkage::single>},
    {"slink", 15'000, 10, linkage<botrys::Linkage::single, botrys::LinkageAlgorithm::slink>},
    {"complete", 15'000, 10, linkage<botrys::Linkage::complete>},
    {"clink", 15'000, 10, linkage<botrys::Linkage::complete, botrys::LinkageAlgorithm::clink>},
    {"average", 15'000, 50, linkage<botrys::Linkage::average>},
    {"ward", 250'000, 2, linkage<botrys::Linkage::ward>},
    {"centroid", 250'000, 2, linkage<botrys::Linkage::centroid>},
    {"diana", 15'000, 10, diana},
    {"cure", 50'000, 2, cure},
    {"hdbscan", 250'000, 2, hdbscan},
    {"mean-shift", 50'000, 3, mean_shift},
    {"kmedoids", 15'000, 50, kmedoids},
    {"silhouette", 30'000, 50, silhouette},
    {"pairwise", 5'000, 50, pairwise},
});

}  // namespace bench
