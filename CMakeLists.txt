cmake_minimum_required(VERSION 3.25)
project(Krene VERSION 0.1.0 LANGUAGES C CXX) # VTK's package configuration needs C.

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(KreneOptions)
include(KreneCompiler)
include(KreneKokkos)
include(KreneGpu)
include(KreneTargets)

find_package(fmt REQUIRED)
find_package(xsimd REQUIRED)
# Debian's xsimd names the library xtl, which its package does not install and Krene does not need.
set_property(TARGET xsimd PROPERTY INTERFACE_LINK_LIBRARIES "")

add_subdirectory(core)
add_subdirectory(autodiff)
add_subdirectory(physics)
add_subdirectory(search)
add_subdirectory(reduced)

if(KRENE_BUILD_APP)
    add_subdirectory(core/io)
    add_subdirectory(app)
endif()

include(KreneInstall)

if(KRENE_BUILD_BENCHMARKS)
    find_package(benchmark REQUIRED)
    add_subdirectory(perf)
endif()

if(KRENE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
