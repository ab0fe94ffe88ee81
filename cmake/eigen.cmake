# Sets BOTRYS_EIGEN_INCLUDE_DIR: from PyPI's cmeel-eigen in a Python build, from the system or
# CMAKE_INCLUDE_PATH if a copy is there, or else from a download.

if(BOTRYS_PYTHON)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
      "import importlib.metadata as m; print(m.distribution('cmeel-eigen').locate_file('cmeel.prefix/include/eigen3').as_posix())"
    OUTPUT_VARIABLE BOTRYS_EIGEN_INCLUDE_DIR
    OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  return()
endif()

find_path(BOTRYS_EIGEN_INCLUDE_DIR signature_of_eigen3_matrix_library
  PATH_SUFFIXES eigen3 CMAKE_FIND_ROOT_PATH_BOTH)

if(NOT BOTRYS_EIGEN_INCLUDE_DIR)
  include(FetchContent)
  # Only the headers are wanted, so SOURCE_SUBDIR names a folder with no CMakeLists.txt.
  FetchContent_Declare(botrys_eigen
    GIT_REPOSITORY https://gitlab.com/libeigen/eigen.git
    GIT_TAG 3.4.1
    GIT_SHALLOW ON
    SOURCE_SUBDIR Eigen/src)
  FetchContent_MakeAvailable(botrys_eigen)
  set(BOTRYS_EIGEN_INCLUDE_DIR ${botrys_eigen_SOURCE_DIR})
endif()
