# The manual's examples, as a project of your own would build them on an installed Krene:
#
#   cmake -S docs/examples -B examples -DCMAKE_PREFIX_PATH=PREFIX -DCMAKE_BUILD_TYPE=Release
#   cmake --build examples && ctest --test-dir examples
cmake_minimum_required(VERSION 3.25)
project(KreneExamples LANGUAGES CXX)

find_package(krene 0.1 REQUIRED)

enable_testing()
foreach(example host_boids neighbors pair_force)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE krene::physics)
    add_test(NAME ${example} COMMAND ${example})
endforeach()
