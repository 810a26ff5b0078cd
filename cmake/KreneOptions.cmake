# Every setting of the build. docs/building.md describes them for users.

find_package(GTest CONFIG QUIET)
find_package(MPI 3 QUIET COMPONENTS C)
find_package(benchmark QUIET)
find_package(nanoflann QUIET)
find_package(glfw3 QUIET)
find_path(KRENE_IMGUI_BACKENDS imgui_impl_glfw.cpp PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
          PATH_SUFFIXES share/doc/libimgui-dev/examples/backends DOC "Dear ImGui's backends folder, with its sources")
set(can_view OFF)
if(glfw3_FOUND AND KRENE_IMGUI_BACKENDS)
    set(can_view ON)
endif()
set(can_benchmark OFF)
if(benchmark_FOUND AND nanoflann_FOUND)
    set(can_benchmark ON)
endif()

option(KRENE_BUILD_APP "Build the krene program and its file output, which need VTK" ON)
option(KRENE_BUILD_VIEWER "Build the window of krene view (default: if GLFW and Dear ImGui are found)" ${can_view})
option(KRENE_BUILD_TESTS "Build the tests (default: if GoogleTest is found)" ${GTest_FOUND})
option(KRENE_BUILD_BENCHMARKS "Build the benchmarks (default: if Google Benchmark and nanoflann are found)" ${can_benchmark})
option(KRENE_MPI "Run across ranks (default: if MPI is found)" ${MPI_FOUND})
option(KRENE_CHOLMOD "Factorise with CHOLMOD where it is found. Its supernodal part is under the GPL" ON)
option(KRENE_GPU_PATH "On the host, use one lane and the traversal that GPUs take" OFF)
option(KRENE_SANITIZE "Build with the address and undefined-behaviour sanitizers and Kokkos's bounds checks" OFF)
option(KRENE_WERROR "Treat warnings as errors" OFF)

set(KRENE_KOKKOS installed CACHE STRING
    "Where Kokkos comes from: installed, debian (built from Debian's source package), or auto (the first that exists)")
set_property(CACHE KRENE_KOKKOS PROPERTY STRINGS installed debian auto)
set(KRENE_BACKEND "" CACHE STRING "Kokkos back end: OPENMP, CUDA or HIP. Empty takes what the installed Kokkos has")
set(KRENE_CPU_ARCH native CACHE STRING "Value of -march. Empty leaves the compiler's default")
set(KRENE_GPU_ARCH "" CACHE STRING "GPU that Debian's Kokkos is built for. Empty means sm_90 for CUDA, gfx908 for HIP")

set(KRENE_REFERENCE_DATA "" CACHE PATH "Folder of reference measurements. Without it, tests that read it are skipped")
set(KRENE_PVBATCH "" CACHE FILEPATH "ParaView's pvbatch. Without it, the test that opens the output is skipped")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
