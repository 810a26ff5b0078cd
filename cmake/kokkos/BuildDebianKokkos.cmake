# Builds Kokkos and Kokkos Kernels from Debian's source package, once per back end, compiler and set of options.
# The results live in the user's cache folder, where every checkout and build tree shares them.

# Runs a command with its output in `log`, which is shown only if the command fails.
function(_krene_run_logged log)
    execute_process(COMMAND ${ARGN} OUTPUT_FILE ${log} ERROR_FILE ${log} RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        file(READ ${log} output)
        list(JOIN ARGN " " command)
        message(NOTICE "${output}")
        message(FATAL_ERROR "Building Debian's Kokkos failed at: ${command}")
    endif()
endfunction()

function(_krene_install_project source work)
    _krene_run_logged(${work}.log ${CMAKE_COMMAND} -S ${source} -B ${work} -G ${CMAKE_GENERATOR} ${ARGN})
    _krene_run_logged(${work}.log ${CMAKE_COMMAND} --build ${work} --target install)
endfunction()

# Sets `variable` to Kokkos's name for KRENE_GPU_ARCH, or for the back end's default.
function(_krene_kokkos_architecture backend variable)
    if(backend STREQUAL "CUDA")
        set(choices sm_90 sm_86 sm_80 sm_75)
        set(names HOPPER90 AMPERE86 AMPERE80 TURING75)
    else()
        set(choices gfx908 gfx906 gfx900)
        set(names VEGA908 VEGA906 VEGA900)
    endif()
    set(index 0)
    if(KRENE_GPU_ARCH)
        list(FIND choices ${KRENE_GPU_ARCH} index)
    endif()
    if(index EQUAL -1)
        list(JOIN choices ", " choices)
        message(FATAL_ERROR "KRENE_GPU_ARCH is '${KRENE_GPU_ARCH}', but Debian's Kokkos supports only ${choices}. "
                            "For another GPU, install a newer Kokkos and add it to CMAKE_PREFIX_PATH.")
    endif()
    list(GET names ${index} name)
    set(${variable} ${name} PARENT_SCOPE)
endfunction()

# Sets `prefix_variable` to the folder in which both libraries are installed.
function(krene_build_debian_kokkos prefix_variable)
    set(backend ${KRENE_BACKEND})
    if(NOT backend)
        set(backend OPENMP)
    endif()
    set(options -DKokkos_ENABLE_${backend}=ON -DKokkos_ENABLE_SERIAL=ON
                -DKokkos_ENABLE_DEBUG_BOUNDS_CHECK=${KRENE_SANITIZE})
    set(toolchain "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
    if(backend MATCHES "CUDA|HIP")
        _krene_kokkos_architecture(${backend} architecture)
        list(APPEND options -DKokkos_ARCH_${architecture}=ON)
    endif()
    if(backend STREQUAL "CUDA")
        list(APPEND options -DKokkos_ENABLE_CUDA_LAMBDA=ON -DKokkos_ENABLE_CUDA_CONSTEXPR=ON)
        set(patch ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cuda-13.patch)
        file(SHA256 ${patch} patch_hash)
        find_package(CUDAToolkit REQUIRED)
        string(APPEND toolchain " ${CUDAToolkit_VERSION} ${patch_hash}")
    endif()

    set(cache $ENV{HOME}/.cache/krene)
    if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
        set(cache $ENV{XDG_CACHE_HOME}/krene)
    endif()
    string(SHA256 key "${options} ${toolchain}")
    string(SUBSTRING ${key} 0 8 key)
    string(TOLOWER kokkos-${backend}-${key} name)
    set(prefix ${cache}/${name})
    set(${prefix_variable} ${prefix} PARENT_SCOPE)

    file(LOCK ${prefix}.lock GUARD FUNCTION)
    if(EXISTS ${prefix}/complete)
        return()
    endif()

    message(STATUS "Building Kokkos and Kokkos Kernels from Debian's source package into ${prefix}")
    set(work ${prefix}/work)
    file(REMOVE_RECURSE ${prefix})
    file(MAKE_DIRECTORY ${work})
    _krene_run_logged(${work}/fetch.log ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fetch-source.sh ${work}/source)

    set(compiler ${CMAKE_CXX_COMPILER})
    if(backend STREQUAL "CUDA")
        _krene_run_logged(${work}/patch.log patch -p1 -d ${work}/source/kokkos -i ${patch})
        # Kokkos records its compiler's path, so the wrapper must outlive the sources.
        set(compiler ${prefix}/bin/nvcc_wrapper)
        file(COPY ${work}/source/kokkos/bin/nvcc_wrapper DESTINATION ${prefix}/bin)
        set(ENV{NVCC_WRAPPER_DEFAULT_COMPILER} ${CMAKE_CXX_COMPILER})
    endif()

    # C++17, because Debian's hipcc crashes on Kokkos's use of <regex> in C++20.
    set(common -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=${compiler} -DCMAKE_CXX_STANDARD=17
               -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON
               -DCMAKE_INSTALL_PREFIX=${prefix} -DCMAKE_INSTALL_LIBDIR=lib)
    _krene_install_project(${work}/source/kokkos ${work}/kokkos ${common} ${options})
    _krene_install_project(${work}/source/kokkos-kernels ${work}/kernels ${common}
        -DKokkos_DIR=${prefix}/lib/cmake/Kokkos -DKokkosKernels_ADD_DEFAULT_ETI=OFF -DKokkosKernels_ETI_ONLY=OFF
        -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF)

    file(REMOVE_RECURSE ${work})
    file(TOUCH ${prefix}/complete)
endfunction()
