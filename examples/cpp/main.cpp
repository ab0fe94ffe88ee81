#include <botrys/botrys.hpp>
#include <iostream>
#include <vector>

int main() {
  const std::vector<double> values{0, 0, 0, 1, 1, 0, 9, 9, 9, 8, 8, 9};
  const auto points = botrys::dense(values.data(), 6, 2);

  const auto km = botrys::kmeans(points, {.n_clusters = 2, .seed = 1});
  std::cout << "silhouette " << botrys::silhouette(points, km.labels).mean << '\n';

  const auto tree =
      botrys::linkage(points, {.method = botrys::Linkage::complete}, {.n_threads = 2});
  std::cout << "last merge at " << tree.merges.back().height << '\n';

  const auto db = botrys::dbscan(points, {.eps = 1.5, .min_samples = 3});
  const std::vector<double> query{8.5, 8.5};
  const auto labels = botrys::dbscan_predict(botrys::dense(query.data(), 1, 2),
                                             {.training = points, .predictor = view(db.predictor)});
  std::cout << "the new point joins cluster " << labels[0] << '\n';
}
