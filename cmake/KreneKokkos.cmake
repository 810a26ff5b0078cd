# Provides Kokkos::kokkos and Kokkos::kokkoskernels, from the user's installation or from Debian's source package.

# KreneGpu.cmake chooses the compiler per file. Kokkos's own launcher does so per target, and not behind ccache.
set(Kokkos_LAUNCH_COMPILER OFF)

if(KRENE_KOKKOS STREQUAL "installed" OR KRENE_KOKKOS STREQUAL "auto")
    find_package(Kokkos QUIET)
elseif(NOT KRENE_KOKKOS STREQUAL "debian")
    message(FATAL_ERROR "KRENE_KOKKOS is '${KRENE_KOKKOS}'; expected installed, debian or auto.")
endif()

if(Kokkos_FOUND)
    find_package(KokkosKernels REQUIRED HINTS ${Kokkos_DIR}/..)
elseif(KRENE_KOKKOS STREQUAL "installed")
    message(FATAL_ERROR "Kokkos was not found. Add it and Kokkos Kernels to CMAKE_PREFIX_PATH, "
                        "or pass -DKRENE_KOKKOS=debian to build them from Debian's source package.")
else()
    include(kokkos/BuildDebianKokkos)
    krene_build_debian_kokkos(prefix)
    # Plain variables hide the cache entries, so that the next configuration looks for the user's Kokkos again.
    set(Kokkos_DIR ${prefix}/lib/cmake/Kokkos)
    set(KokkosKernels_DIR ${prefix}/lib/cmake/KokkosKernels)
    find_package(Kokkos REQUIRED)
    find_package(KokkosKernels REQUIRED)
endif()

message(STATUS "Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}): ${Kokkos_DIR}")

if(KRENE_BACKEND AND NOT KRENE_BACKEND IN_LIST Kokkos_DEVICES)
    message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} has no ${KRENE_BACKEND} back end. "
                        "Point Kokkos_ROOT at one that has, or pass -DKRENE_KOKKOS=debian.")
endif()
if(KRENE_SANITIZE AND NOT "DEBUG_BOUNDS_CHECK" IN_LIST Kokkos_OPTIONS)
    message(WARNING "The Kokkos in ${Kokkos_DIR} was built without bounds checks.")
endif()
