cmake_minimum_required(VERSION 3.25...4.1)
project(botrys VERSION 0.1.0 LANGUAGES CXX)

include(CMakeDependentOption)
# On macOS, a second copy of libomp crashes a process that has PyTorch's.
cmake_dependent_option(BOTRYS_OPENMP "Run threads on OpenMP rather than std::thread" ON
  "NOT APPLE" OFF)
option(BOTRYS_INSTALL "Install the C++ library" ${PROJECT_IS_TOP_LEVEL})
option(BOTRYS_PYTHON "Build the Python extension" OFF)
option(BOTRYS_TESTS "Build the C++ tests" OFF)
option(BOTRYS_BENCH "Build the C++ benchmark" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(BOTRYS_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
endif()

add_subdirectory(cpp)
if(BOTRYS_PYTHON)
  add_subdirectory(python/bindings)
endif()
if(BOTRYS_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
if(BOTRYS_BENCH)
  add_subdirectory(bench/cpp)
endif()
