#include "base/check.hpp"

#include <utility>

namespace botrys {

std::string fault_of(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return "infinity";
  if (std::abs(value) <= largest_value) return {};
  return message("a value too large to square (", value, "; the limit is ", largest_value, ")");
}

size_t check_weights(Weights weights, size_t n) {
  if (weights.empty()) return n;
  require(weights.size() == n, "sample_weight has ", weights.size(), " values for ", n, " rows");
  size_t present = 0;
  for (size_t row = 0; row < n; ++row) {
    const double weight = weights[row];
    if (weight < 0) refuse("sample_weight is negative (", weight, ") at row ", row);
    if (!(weight <= largest_value)) {
      refuse("sample_weight contains ", fault_of(weight), " at row ", row);
    }
    present += weight > 0 ? 1 : 0;
  }
  require(present > 0, "every sample_weight is zero; at least one weight must be non-zero");
  return present;
}

void check_cluster_count(int n_clusters, size_t n, Weights weights) {
  require_at_least("n_clusters", n_clusters, 1);
  const size_t present = check_weights(weights, n);
  require(std::cmp_less_equal(n_clusters, present), "n_clusters=", n_clusters,
          " is more than the number of rows", present < n ? " of non-zero weight" : "",
          ", n_samples=", present);
}

}  // namespace botrys
