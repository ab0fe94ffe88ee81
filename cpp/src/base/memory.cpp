#include "base/memory.hpp"

#include <botrys/context.hpp>
#include <fstream>
#include <memory>

#include "base/check.hpp"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace botrys {
namespace {

constexpr size_t cache_line = 64;
constexpr size_t huge_page = size_t{2} << 20U;

/// From half a huge page, clearing a whole one costs less than faulting in small ones.
size_t alignment_for(size_t bytes) { return bytes >= huge_page / 2 ? huge_page : cache_line; }

double memory_limit() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
#else
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0) {
    limit = std::min(limit, static_cast<double>(address_space.rlim_cur));
  }
  // Linux grants more than it has, and then kills the process.
  for (const char* container :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(container) >> bytes) limit = std::min(limit, bytes);
  }
  std::ifstream counts("/proc/meminfo");
  for (std::string word; counts >> word;) {
    if (double kib = 0; word == "MemAvailable:" && counts >> kib)
      return std::min(limit, kib * 1024);
  }
  return limit;
#endif
}

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

void* detail::allocate(size_t bytes) {
  const size_t alignment = alignment_for(bytes);
  bytes = round_up(bytes, alignment);
  void* memory = ::operator new(bytes, std::align_val_t{alignment});
  prefer_huge_pages(memory, bytes);
  return memory;
}

void detail::release(void* memory, size_t bytes) noexcept {
  ::operator delete(memory, std::align_val_t{alignment_for(bytes)});
}

void require_memory(double bytes, std::string_view job, std::string_view alternative) {
  constexpr double not_worth_asking = 1e8;
  if (bytes < not_worth_asking) return;
  const double limit = memory_limit();
  if (bytes <= limit) return;
  const auto gigabytes = [](double size) { return std::round(size / 1e8) / 10; };
  throw TooLarge(message(job, " needs at least ", gigabytes(bytes), " GB of memory, and ",
                         gigabytes(limit), " GB is available. ", alternative));
}

}  // namespace botrys
