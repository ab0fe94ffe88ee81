#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "samples.hpp"

namespace botrys::test {
namespace {

TEST_CASE("one step of mean shift is the kernel's mean") {
  for (const Sample& sample : samples()) {
    if (sample.metric.kind != Metric::Kind::euclidean || sample.n < 30) continue;
    INFO(sample.name());
    const Matrix matrix(sample);
    const double bandwidth = matrix.radius(sample.n / 3);
    const std::size_t seed = sample.n / 2;
    for (const auto kernel : {MeanShiftKernel::flat, MeanShiftKernel::gaussian}) {
      std::vector<double> step(sample.d);
      double total = 0;
      for (std::size_t i = 0; i < sample.n; ++i) {
        const double gap = matrix(seed, i) / bandwidth;
        const double flat = matrix(seed, i) <= bandwidth ? 1 : 0;
        const double weight =
            sample.weight(i) * (kernel == MeanShiftKernel::flat ? flat : std::exp(-gap * gap / 2));
        total += weight;
        for (std::size_t j = 0; j < sample.d; ++j)
          step[j] += weight * (sample.row(i)[j] - sample.row(seed)[j]);
      }
      if (total == 0) continue;
      for (std::size_t j = 0; j < sample.d; ++j) step[j] = sample.row(seed)[j] + step[j] / total;
      const MeanShiftResult result =
          mean_shift(sample.rows(), {.bandwidth = bandwidth,
                                     .kernel = kernel,
                                     .seeds = dense(sample.row(seed), 1, sample.d),
                                     .max_iter = 0,
                                     .weights = sample.weights});
      CHECK(std::sqrt(squared_distance(result.centers.data(), step.data(), sample.d)) <=
            1e-9 * bandwidth);
    }
  }
}

TEST_CASE("the bandwidth is the mean radius of a share of the rows") {
  const Sample sample({.n = 900, .d = 3});
  Matrix matrix(sample);
  double sum = 0;
  for (auto row = matrix.values.begin(); row != matrix.values.end(); row += 900) {
    std::nth_element(row, row + 224, row + 900);
    sum += row[224];
  }
  CHECK(estimate_bandwidth(sample.rows(), {.quantile = 0.25}) ==
        doctest::Approx(sum / 900).epsilon(1e-12));
}

}  // namespace
}  // namespace botrys::test
