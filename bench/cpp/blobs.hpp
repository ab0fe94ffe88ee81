// Generated clusters, drawn as in bench/datasets.py.
#pragma once

#include <algorithm>
#include <botrys/data.hpp>
#include <random>
#include <vector>

namespace bench {

struct Blobs {
  std::size_t n = 0;
  std::size_t d = 0;
  int k = 0;
  std::vector<double> values = {};
  /// Each row's Gaussian. A row of the background has a random one.
  std::vector<botrys::Label> labels = {};
};

/// The first `rows` rows, or all of them.
inline botrys::Data points(const Blobs& blobs, std::size_t rows = SIZE_MAX) {
  return botrys::dense(blobs.values.data(), std::min(rows, blobs.n), blobs.d);
}

/// k Gaussians of unequal size and spread over 5% of uniform background, in random order.
inline Blobs make_blobs(std::size_t n, std::size_t d, int k, unsigned seed = 0) {
  std::mt19937_64 engine(seed);
  const auto draw = [&](std::size_t count, auto distribution) {
    std::vector<double> values(count);
    std::ranges::generate(values, [&] { return distribution(engine); });
    return values;
  };
  const auto groups = static_cast<std::size_t>(k);
  const auto centers = draw(groups * d, std::uniform_real_distribution(-10.0, 10.0));
  const auto spreads = draw(groups, std::uniform_real_distribution(0.5, 2.0));
  const auto shares = draw(groups, std::gamma_distribution(2.0));

  std::discrete_distribution<botrys::Label> pick(shares.begin(), shares.end());
  std::bernoulli_distribution is_background(0.05);
  std::uniform_real_distribution anywhere(-12.0, 12.0);
  Blobs blobs{n, d, k, draw(n * d, std::normal_distribution()), std::vector<botrys::Label>(n)};
  for (std::size_t i = 0; i < n; ++i) {
    blobs.labels[i] = pick(engine);
    const auto group = static_cast<std::size_t>(blobs.labels[i]);
    const bool background = is_background(engine);
    for (std::size_t j = 0; j < d; ++j) {
      double& value = blobs.values[(i * d) + j];
      value = background ? anywhere(engine) : centers[(group * d) + j] + (spreads[group] * value);
    }
  }
  return blobs;
}

}  // namespace bench
