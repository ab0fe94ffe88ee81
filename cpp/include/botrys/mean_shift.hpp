// Mean shift: clusters as the peaks of a kernel density estimate.
#pragma once

#include <botrys/context.hpp>
#include <botrys/data.hpp>
#include <limits>
#include <optional>
#include <vector>

namespace botrys {

struct BandwidthOptions {
  double quantile = 0.3;
  Weights weights = {};
};

/// The mean over the rows of the radius that holds this share of them. O(n^2 d) time.
BOTRYS_API double estimate_bandwidth(Data points, const BandwidthOptions& options = {},
                                     const Context& context = {});

enum class MeanShiftKernel : std::uint8_t {
  /// Rows within the bandwidth count alike.
  flat,
  /// The bandwidth is the standard deviation.
  gaussian,
};

struct MeanShiftOptions {
  /// If unset, estimate_bandwidth, or for the Gaussian kernel half of it.
  std::optional<double> bandwidth = {};
  MeanShiftKernel kernel = MeanShiftKernel::flat;
  /// The points to start from; if empty, the rows or the bins.
  Data seeds = {};
  /// Starts from the centres of the cells of a grid, a bandwidth wide, that weigh at least
  /// min_bin_freq. If a centre has no row in reach, the cell's first row takes its place.
  bool bin_seeding = false;
  int min_bin_freq = 1;
  /// If false, a row with no centre within the bandwidth is noise.
  bool cluster_all = true;
  int max_iter = 300;
  Weights weights = {};
};

struct MeanShiftResult {
  /// Row after row, densest first.
  std::vector<double> centers;
  /// The first nearest centre of each row.
  std::vector<Label> labels;
  double bandwidth = 0;
  /// The most steps that a seed took after its first.
  int iterations = 0;
};

/// Mean shift (Comaniciu and Meer, 2002), under the Euclidean metric. Each seed moves to the mean
/// around it until it moves by no more than a thousandth of the bandwidth. An end point within the
/// bandwidth of a denser centre is dropped. A step takes a radius search; memory is linear.
BOTRYS_API MeanShiftResult mean_shift(Data data, const MeanShiftOptions& options = {},
                                      const Context& context = {});

struct MeanShiftPredictOptions {
  Data centers = {};
  /// A point with no centre within this is noise.
  double radius = std::numeric_limits<double>::infinity();
};

/// The first nearest centre of each point.
BOTRYS_API std::vector<Label> mean_shift_predict(Data data, const MeanShiftPredictOptions& options,
                                                 const Context& context = {});

}  // namespace botrys
