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

# Sets `prefix_variable` to the folder in which both libraries are installed.
function(krene_build_debian_kokkos prefix_variable)
    set(backend ${KRENE_BACKEND})
    if(NOT backend)
        set(backend OPENMP)
    endif()
    set(options -DKokkos_ENABLE_${backend}=ON -DKokkos_ENABLE_SERIAL=ON
                -DKokkos_ENABLE_DEBUG_BOUNDS_CHECK=${KRENE_SANITIZE})

    set(cache $ENV{HOME}/.cache/krene)
    if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
        set(cache $ENV{XDG_CACHE_HOME}/krene)
    endif()
    string(SHA256 key "${options} ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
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

    set(common -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_STANDARD=17
               -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON
               -DCMAKE_INSTALL_PREFIX=${prefix} -DCMAKE_INSTALL_LIBDIR=lib)
    _krene_install_project(${work}/source/kokkos ${work}/kokkos ${common} ${options})
    _krene_install_project(${work}/source/kokkos-kernels ${work}/kernels ${common}
        -DKokkos_DIR=${prefix}/lib/cmake/Kokkos -DKokkosKernels_ADD_DEFAULT_ETI=OFF -DKokkosKernels_ETI_ONLY=OFF
        -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF)

    file(REMOVE_RECURSE ${work})
    file(TOUCH ${prefix}/complete)
endfunction()
