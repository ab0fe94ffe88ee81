// DBSCAN, OPTICS and their variants, and the choice of a radius.
#pragma once

#include <botrys/distance.hpp>
#include <botrys/predictor.hpp>
#include <limits>
#include <optional>
#include <vector>

namespace botrys {

struct DbscanOptions {
  /// Rows at a distance of at most `eps` are neighbours.
  double eps = 0.5;
  /// A row is core if its neighbours, itself included, weigh at least this much.
  int min_samples = 5;
  Metric metric = {};
  Weights weights = {};
};

struct DbscanResult {
  /// Clusters are numbered by their first core row.
  std::vector<Label> labels;
  /// Ascending. A row of weight 0 is never core.
  std::vector<Index> core_indices;
  Predictor predictor;
};

/// DBSCAN (Ester et al., 1996). About O(n log n) time in few dimensions and O(n^2 d) at most;
/// linear memory at any radius. A border row joins the lowest-numbered cluster that reaches it.
BOTRYS_API DbscanResult dbscan(Data data, const DbscanOptions& options = {},
                               const Context& context = {});

/// The lowest-numbered cluster with a core row within eps of each query, or noise. After a fit on
/// distances, the queries are distances to the training rows.
BOTRYS_API std::vector<Label> dbscan_predict(Data queries, const PredictOptions& options,
                                             const Context& context = {});

struct StdbscanOptions {
  /// Rows are neighbours if they are within both radii.
  double eps = 0.5;
  double eps_time = 1;
  int min_samples = 5;
  Metric metric = {};
  Weights weights = {};
};

/// ST-DBSCAN (Birant and Kut, 2007): DBSCAN on places that each have a time, at DBSCAN's cost. The
/// paper's further test of a row against its cluster's mean, which depends on row order, is left
/// out.
BOTRYS_API DbscanResult stdbscan(Data places, std::span<const double> times,
                                 const StdbscanOptions& options = {}, const Context& context = {});

/// As dbscan_predict, for queries with times.
BOTRYS_API std::vector<Label> stdbscan_predict(Data places, std::span<const double> times,
                                               const PredictOptions& options,
                                               const Context& context = {});

struct KDistanceOptions {
  int min_samples = 5;
  Metric metric = {};
  Weights weights = {};
};

/// For each row, the least eps at which DBSCAN makes it core: the distance to its min_samples-th
/// nearest row, itself included. It is infinite if there are too few rows, or the row's weight is
/// 0.
BOTRYS_API std::vector<double> k_distances(Data data, const KDistanceOptions& options = {},
                                           const Context& context = {});

/// A radius for DBSCAN: the knee of the sorted k_distances, where the rows of clusters give way to
/// noise (Ester et al., 1996).
BOTRYS_API double suggest_eps(Data data, const KDistanceOptions& options = {},
                              const Context& context = {});

/// The cluster order. The other arrays are indexed by row.
template <template <class> class Array>
struct OpticsOrderArrays {
  Array<Index> ordering;
  /// Infinite for a row that no earlier row reaches.
  Array<double> reachability;
  /// Infinite for a row with too few neighbours within max_eps.
  Array<double> core_distances;
  /// The first row to reach each row at its reachability, or -1.
  Array<Index> predecessor;
};

using OpticsOrder = OpticsOrderArrays<Vector>;
using OpticsOrderView = OpticsOrderArrays<View>;

inline OpticsOrderView view(const OpticsOrder& order) {
  return {order.ordering, order.reachability, order.core_distances, order.predecessor};
}

struct XiOptions {
  /// A steep area may hold this many consecutive rows that are not steep.
  int min_samples = 5;
  /// 0 means min_samples.
  int min_cluster_size = 0;
  /// The relative change of reachability that counts as steep, from 0 to 1.
  double xi = 0.05;
  /// Trims rows that were reached from outside the cluster (Schubert and Gertz, 2018).
  bool predecessor_correction = true;
  Weights weights = {};
};

struct XiResult {
  /// The innermost clusters.
  std::vector<Label> labels;
  /// The first and last place in the ordering of every cluster, inner clusters first.
  std::vector<Index> hierarchy;
};

/// Clusters as the valleys between steep areas of the reachability plot. Needs no core distances.
BOTRYS_API XiResult cluster_optics_xi(const OpticsOrderView& order, const XiOptions& options = {});

/// DBSCAN's clusters at `eps`, up to border rows, in O(n) time. Needs no predecessors.
BOTRYS_API std::vector<Label> cluster_optics_dbscan(const OpticsOrderView& order, double eps);

enum class OpticsExtraction : std::uint8_t { xi, dbscan };

struct OpticsOptions {
  int min_samples = 5;
  double max_eps = std::numeric_limits<double>::infinity();
  Metric metric = {};
  OpticsExtraction extraction = OpticsExtraction::xi;
  /// The radius of the dbscan extraction; max_eps if unset.
  std::optional<double> eps = {};
  /// These three are XiOptions'.
  double xi = 0.05;
  int min_cluster_size = 0;
  bool predecessor_correction = true;
  /// Rows of weight 0 come last in the ordering, unreached, and are labelled as new points are.
  Weights weights = {};
};

struct OpticsResult {
  OpticsOrder order;
  /// Equal points get equal labels: that of their last copy in the ordering that is not noise.
  std::vector<Label> labels;
  /// As in XiResult; empty under the dbscan extraction.
  std::vector<Index> hierarchy;
  /// For nearest_predict. A row's radius is eps under the dbscan extraction, and under xi its core
  /// distance, at most max_eps.
  Predictor predictor;
};

/// OPTICS (Ankerst et al., 1999). About O(n log n) time in few dimensions and O(n^2 d) at most;
/// O(n min_samples) memory at any radius. Of equally reachable rows the lowest comes first.
BOTRYS_API OpticsResult optics(Data data, const OpticsOptions& options = {},
                               const Context& context = {});

/// DeLi-Clu (Achtert et al., 2006) is defined as OPTICS' ordering with no radius, which `optics`
/// finds from closest pairs too. So this is `optics` with max_eps ignored.
inline OpticsResult deliclu(Data data, OpticsOptions options = {}, const Context& context = {}) {
  options.max_eps = std::numeric_limits<double>::infinity();
  return optics(data, options, context);
}

}  // namespace botrys
