#include <botrys/context.hpp>
#include <cstdlib>
#include <xsimd/config/xsimd_cpuid.hpp>

#include "base/check.hpp"
#include "base/team.hpp"
#include "simd/kernels.hpp"

namespace botrys {
namespace {

struct Level {
  std::string_view name;
  const simd::Kernels* kernels;
};

/// Lowest first. xsimd asks the processor with cpuid, and the operating system with xgetbv.
std::vector<Level> available_levels() {
#if defined(__aarch64__) || defined(_M_ARM64)
  return {{"neon", &simd::baseline_kernels}};
#else
  std::vector<Level> levels{{"baseline", &simd::baseline_kernels}};
#if defined(__x86_64__) || defined(_M_X64)
  const auto cpu = xsimd::available_architectures();
  if (cpu.fma3_avx2 != 0) levels.push_back({"avx2", &simd::avx2_kernels});
  if (cpu.avx512bw != 0 && cpu.avx512vnni_bw != 0) {
    levels.push_back({"avx512", &simd::avx512_kernels});
  }
#endif
  return levels;
#endif
}

Level choose_level() {
  const std::vector<Level> levels = available_levels();
  const char* setting = std::getenv("BOTRYS_SIMD");  // NOLINT(concurrency-mt-unsafe)
  const std::string_view asked = setting != nullptr ? setting : "";
  if (asked == "baseline") return levels.front();
  require(asked.empty() || asked == "avx2" || asked == "avx512" || asked == "neon",
          "BOTRYS_SIMD must be baseline, avx2, avx512 or neon, not '", asked, "'");
  const auto named = std::ranges::find(levels, asked, &Level::name);
  return named != levels.end() ? *named : levels.back();
}

const Level& level() {
  static const Level chosen = choose_level();
  return chosen;
}

}  // namespace

const simd::Kernels& simd::kernels() { return *level().kernels; }

Config config() {
  Config result{BOTRYS_VERSION, level().name, {}, Team::backend(), default_threads()};
  for (const Level& available : available_levels()) result.simd_available.push_back(available.name);
  return result;
}

}  // namespace botrys
