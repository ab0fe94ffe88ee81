// Refusing bad input.
#pragma once

#include <sstream>
#include <stdexcept>

#include "base/common.hpp"

namespace botrys {

template <class... Parts>
std::string message(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::invalid_argument(message(parts...));
}

template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) refuse(parts...);
}

/// Also refuses NaN.
template <class T>
void require_at_least(const char* name, T value, std::type_identity_t<T> lowest) {
  require(value >= lowest, name, " must be at least ", lowest, ", not ", value);
}

/// Beyond this, squares and their sums could overflow.
inline constexpr double largest_value = 1e150;

/// Why a value is unusable, as a phrase such as "NaN", or an empty string.
std::string fault_of(double value);

/// Checks the weights of `n` rows and returns the number of rows that are present.
size_t check_weights(Weights weights, size_t n);

void check_cluster_count(int n_clusters, size_t n, Weights weights);

}  // namespace botrys
