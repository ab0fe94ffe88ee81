// Runs the tests under the instruction set that BOTRYS_SIMD names, if the processor has it.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <algorithm>
#include <botrys/context.hpp>
#include <cstdlib>

namespace {

constexpr int skipped = 77;

TEST_CASE("the instruction set is the one asked for, or else the best") {
  const botrys::Config config = botrys::config();
  const char* asked = std::getenv("BOTRYS_SIMD");
  CHECK(config.simd == (asked != nullptr ? asked : config.simd_available.back()));
}

}  // namespace

int main(int argc, char** argv) {
  if (const char* asked = std::getenv("BOTRYS_SIMD")) {
    if (std::ranges::count(botrys::config().simd_available, asked) == 0) return skipped;
  }
  return doctest::Context(argc, argv).run();
}
