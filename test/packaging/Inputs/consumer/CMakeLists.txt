cmake_minimum_required(VERSION 3.20)
project(consumer CXX)
enable_testing()
find_package(cuvet 0.1 REQUIRED)

add_library(frames OBJECT frames.cpp)
target_include_directories(frames SYSTEM PRIVATE ${CUDA_HEADERS})
target_compile_definitions(frames PRIVATE FROM_CMAKE)

cuvet_add_lint(lint TARGETS frames OPTIONS --no-fold)
cuvet_add_test(NAME greeting COMMAND ${CMAKE_COMMAND} -E echo "two words")
