cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)

find_package(botrys 0.1 REQUIRED)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE botrys::botrys)
