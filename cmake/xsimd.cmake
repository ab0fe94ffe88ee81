# Sets BOTRYS_XSIMD_INCLUDE_DIR: from PyPI's pythran in a Python build, from the system or
# CMAKE_INCLUDE_PATH if a recent enough copy is there, or else from a download.

if(BOTRYS_PYTHON)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
      "import importlib.util as u; print(u.find_spec('pythran').submodule_search_locations[0])"
    OUTPUT_VARIABLE BOTRYS_XSIMD_INCLUDE_DIR
    OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  return()
endif()

function(botrys_xsimd_is_recent result folder)
  file(STRINGS ${folder}/xsimd/config/xsimd_config.hpp line REGEX "define XSIMD_VERSION_MAJOR")
  string(REGEX MATCH "[0-9]+" major "${line}")
  if(major LESS 14)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_path(BOTRYS_XSIMD_INCLUDE_DIR xsimd/xsimd.hpp
  VALIDATOR botrys_xsimd_is_recent CMAKE_FIND_ROOT_PATH_BOTH)

if(NOT BOTRYS_XSIMD_INCLUDE_DIR)
  include(FetchContent)
  # Only the headers are wanted, so SOURCE_SUBDIR names a folder with no CMakeLists.txt.
  FetchContent_Declare(botrys_xsimd
    GIT_REPOSITORY https://github.com/xtensor-stack/xsimd.git
    GIT_TAG 14.1.0
    GIT_SHALLOW ON
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(botrys_xsimd)
  set(BOTRYS_XSIMD_INCLUDE_DIR ${botrys_xsimd_SOURCE_DIR}/include)
endif()
