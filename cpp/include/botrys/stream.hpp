// Methods that see each row once, so that data may come in parts.
#pragma once

#include <botrys/distance.hpp>
#include <vector>

namespace botrys {

/// BIRCH's tree, as flat arrays that can be stored. Their contents are private to the library.
struct BirchTree {
  std::vector<Index> links;
  std::vector<double> features;
};

struct BirchOptions {
  /// The greatest root mean squared distance of a subcluster's rows from their mean.
  double threshold = 0.5;
  /// The most entries in a node.
  int branching_factor = 50;
  Weights weights = {};
};

struct BirchResult {
  BirchTree tree;
  /// The subclusters' means, row after row, and their weights.
  std::vector<double> centers;
  std::vector<double> weights;
};

/// Adds dense points to a tree, which may be empty (Zhang et al., 1996). An entry holds a mean and
/// the squared deviations from it, which keep their digits (Lang and Schubert, 2020). O(d log n)
/// time a row, on one thread.
BOTRYS_API BirchResult birch(Data points, BirchTree tree = {}, const BirchOptions& options = {},
                             const Context& context = {});

struct CanopyOptions {
  /// The tight radius for canopy_centers, and the loose one for canopy_members.
  double radius = 1;
  Metric metric = {};
  /// The centres so far, if there are any, as data of the rows' kind.
  Data centers = {};
  /// A row of weight 0 is never a centre.
  Weights weights = {};
};

/// The rows that become centres of canopies (McCallum et al., 2000): in order, each that is not
/// within the radius of a centre. O(n k) distances.
BOTRYS_API std::vector<Index> canopy_centers(Data data, const CanopyOptions& options = {},
                                             const Context& context = {});

/// Compressed sparse rows.
struct CanopyMembers {
  std::vector<std::int64_t> row_starts;
  std::vector<Index> canopies;
};

/// For each row, the centres within the radius, ascending.
BOTRYS_API CanopyMembers canopy_members(Data data, const CanopyOptions& options,
                                        const Context& context = {});

}  // namespace botrys
