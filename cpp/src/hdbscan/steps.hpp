// The steps of HDBSCAN.
#pragma once

#include <botrys/hdbscan.hpp>

#include "base/runner.hpp"

namespace botrys {

/// Also fills the predictor's index.
ReachabilityTree reachability_tree(const Data& data, const HdbscanOptions& options,
                                   Predictor& predictor, Runner& runner);

/// A condensed tree, with what selection needs to know of each cluster.
struct Condensed {
  CondensedTree tree;
  /// The least distance at which a row leaves it or it splits; and the least that is not 0, or else
  /// its birth.
  std::vector<double> deaths;
  std::vector<double> peaks;
};

Condensed condense(const ReachabilityView& tree, Weights weights, double min_cluster_size,
                   Runner& runner);

/// Also sets the predictor's labels and radii.
HdbscanClusters select_clusters(Condensed condensed, const HdbscanOptions& options,
                                Predictor& predictor, Runner& runner);

}  // namespace botrys
