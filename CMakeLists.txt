cmake_minimum_required(VERSION 3.24...4.1)
project(botrys VERSION 0.1.0 LANGUAGES CXX)

option(BOTRYS_PYTHON "Build the Python extension" OFF)
option(BOTRYS_TESTS "Build the C++ tests" OFF)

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
