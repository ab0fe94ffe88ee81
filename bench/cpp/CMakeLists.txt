add_executable(botrys_bench main.cpp)
target_link_libraries(botrys_bench PRIVATE botrys::botrys)
target_compile_features(botrys_bench PRIVATE cxx_std_20)
