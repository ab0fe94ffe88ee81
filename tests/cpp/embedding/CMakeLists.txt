# A project that builds botrys as a part of itself: from the git URL in REPOSITORY, or else from
# this checkout.
cmake_minimum_required(VERSION 3.25)
project(embedding LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(botrys GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(botrys)
else()
  add_subdirectory(../../.. botrys)
endif()

add_executable(app ../../../examples/cpp/main.cpp)
target_link_libraries(app PRIVATE botrys::botrys)
