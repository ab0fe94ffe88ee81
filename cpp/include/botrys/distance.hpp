// Metrics and matrices of distances.
#pragma once

#include <botrys/context.hpp>
#include <botrys/data.hpp>
#include <vector>

namespace botrys {

/// A column of a mixed table, which is dense data with NaN for a missing value.
struct Variable {
  enum class Kind : std::uint8_t {
    numeric,
    /// The level's number. Infinity stands for an unknown level, which matches no other.
    ordinal,
    /// Any number for each category.
    nominal,
    /// 0 or 1, where two rows that both have 0 are not compared.
    asymmetric,
  };

  Kind kind = Kind::numeric;
  double weight = 1;
};

/// The distance between two rows. It is computed in float64, summed in coordinate order without
/// fused multiply-add, so a pair has one value in every algorithm and in either order.
struct Metric {
  /// Up to mahalanobis, dense rows are searched through an index.
  enum class Kind : std::uint8_t {
    euclidean,
    sqeuclidean,
    manhattan,
    chebyshev,
    minkowski,
    /// One minus the cosine. A zero row is at 0 from other zero rows and at 1 from all else.
    cosine,
    /// The great circle between (latitude, longitude) pairs.
    haversine,
    /// One minus Pearson's correlation. Constant rows are as zero rows are under cosine.
    correlation,
    /// Euclidean, with each column in units of its standard deviation. Needs `learned`.
    seuclidean,
    /// Euclidean, once the columns' covariance is undone. Needs `learned`.
    mahalanobis,
    /// The sum of |x - y| / (|x| + |y|), with 0 for 0 / 0.
    canberra,
    /// The sum of |x - y| over the sum of |x + y|, with 0 for two zero rows.
    braycurtis,
    /// The root of Pearson's statistic for the table of two rows of counts.
    chisquare,
    /// The same, over the root of the table's total. A zero row is at 1 from all but its like.
    phisquare,
    /// The share of columns that differ.
    hamming,
    /// These two read every value but 0 as true. Two rows with no true value are at 0.
    jaccard,
    dice,
    /// The weighted mean of `variables`' differences, where both rows have a value (Gower, 1971).
    /// Numbers and levels differ by a share of their range. Needs `learned`.
    gower,
    /// The weighted sum of numeric `variables`' squared differences and the others' mismatches,
    /// where both rows have a value (Huang, 1998).
    huang,
    /// Dynamic time warping: the root of the least sum of squares along a warping path.
    dtw,
    /// The fewest insertions, deletions and substitutions.
    levenshtein,
    /// See custom_metric.
    custom,
  };

  Kind kind = Kind::euclidean;
  /// Minkowski's exponent: positive, or infinite.
  double p = 2;
  /// Haversine: the radius of the sphere, in the unit of the result.
  double radius = 1;
  /// Haversine: whether coordinates are degrees rather than radians.
  bool degrees = false;
  /// DTW: how many steps a path may stray from the diagonal (Sakoe and Chiba, 1978), beyond the
  /// difference in length. Negative for no limit.
  int window = -1;
  /// Gower and Huang: one a column, or empty if all are numeric.
  std::span<const Variable> variables = {};
  /// What learn_metric returned for the training data.
  std::span<const double> learned = {};
  /// Custom: function(context, one object, another).
  double (*function)(const void*, const void*, const void*) = nullptr;
  const void* context = nullptr;
};

/// Borrows distance(const T&, const T&), for data made by `objects`. It must be symmetric, not
/// negative, and safe to call from several threads. What it throws is passed on.
template <class T, class Distance>
Metric custom_metric(const Distance& distance) {
  const auto function = [](const void* context, const void* a, const void* b) -> double {
    return (*static_cast<const Distance*>(context))(*static_cast<const T*>(a),
                                                    *static_cast<const T*>(b));
  };
  return {.kind = Metric::Kind::custom, .function = function, .context = &distance};
}
template <class T, class Distance>
Metric custom_metric(const Distance&&) = delete;

struct LearnOptions {
  Metric metric = {};
  /// If given, these are not estimated: d variances for seuclidean, or for mahalanobis the d x d
  /// inverse of the covariance.
  std::span<const double> given = {};
  Weights weights = {};
};

/// What seuclidean, mahalanobis and gower take from the training data, for Metric::learned; nothing
/// for other metrics. The first two leave out a constant column, and mahalanobis also one that is a
/// linear function of others. O(n d) time, or O(n d^2) for mahalanobis.
BOTRYS_API std::vector<double> learn_metric(Data training, const LearnOptions& options,
                                            const Context& context = {});

/// The mean radius of the Earth (IUGG).
inline constexpr double earth_radius_km = 6371.0088;

struct PairwiseOptions {
  Metric metric = {};
};

/// Writes the distance from every row of `x` to every row of `y` into `out`, row after row.
/// Passing the same view twice halves the work. O(n m d) time.
BOTRYS_API void pairwise_distances(Data x, Data y, std::span<double> out,
                                   const PairwiseOptions& options = {},
                                   const Context& context = {});
BOTRYS_API void pairwise_distances(Data x, Data y, std::span<float> out,
                                   const PairwiseOptions& options = {},
                                   const Context& context = {});

}  // namespace botrys
