// Large allocations.
#pragma once

#include <string_view>

#include "base/common.hpp"

namespace botrys {

/// Asks for huge pages, which spare most page faults in fresh memory.
void prefer_huge_pages(void* memory, size_t bytes);

/// A vector for a result.
template <class T>
std::vector<T> filled(size_t n, const T& value = {}) {
  std::vector<T> values;
  values.reserve(n);
  prefer_huge_pages(values.data(), n * sizeof(T));
  values.assign(n, value);
  return values;
}

/// Makes room in a scratch buffer, whose contents are then arbitrary.
template <class T>
T* room(Buffer<T>& buffer, size_t n) {
  if (buffer.size() < n) {
    buffer.clear();
    buffer.resize(n);
  }
  return buffer.data();
}

/// Throws TooLarge unless `bytes` fit in the memory that this process may use.
void require_memory(double bytes, std::string_view job, std::string_view alternative);

}  // namespace botrys
