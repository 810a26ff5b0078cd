# Sends the files that include Kokkos through the GPU's compiler, and the others through the host's alone.
# A project that uses an installed Krene gets the same.

set(gpu_compile ${CMAKE_CURRENT_LIST_DIR}/gpu-compile.sh)

if("CUDA" IN_LIST Kokkos_DEVICES AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    if(NOT CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
        # The command that CMake appends starts with the host compiler, which becomes the value of -ccbin.
        find_program(nvcc_wrapper nvcc_wrapper HINTS ${Kokkos_DIR}/../../../bin NO_CACHE REQUIRED)
        set(CMAKE_CXX_COMPILER_LAUNCHER ${gpu_compile} cuda ${CMAKE_CXX_COMPILER_LAUNCHER} ${nvcc_wrapper} -ccbin)
        set(CMAKE_CXX_LINKER_LAUNCHER ${nvcc_wrapper} -ccbin)
    endif()

    set(CMAKE_CXX_EXTENSIONS OFF) # nvcc has no gnu++20.
    # nvcc only warns when device code calls a host function, and the kernel then fails at run time.
    add_compile_options("SHELL:-Xcudafe --diag_error=20011" "SHELL:-Xcudafe --diag_error=20014")
    # fmt 9 turns constexpr off for nvcc, and then relies on it in C++20.
    add_compile_definitions(FMT_USE_CONSTEXPR=1)
elseif("HIP" IN_LIST Kokkos_DEVICES)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${gpu_compile} hip ${CMAKE_CXX_COMPILER_LAUNCHER})
    # Without a target, hipcc probes for a GPU even to link, which is noisy where there is none.
    set(CMAKE_CXX_LINKER_LAUNCHER env HCC_AMDGPU_TARGET=gfx908)
    if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
        include_directories(SYSTEM ${CMAKE_CURRENT_LIST_DIR}/hip-clang-15)
    endif()
endif()
