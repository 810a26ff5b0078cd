krene_add_library(core
    SOURCES
        geometry/lattice.cpp
        neighbors/spatial_hash.cpp
        parameters.cpp
        runtime.cpp
    PUBLIC Kokkos::kokkos xsimd
    PRIVATE fmt::fmt)

# GCC splits only small structs into registers by default, and a record of packs runs to a kilobyte.
target_compile_options(krene_core PUBLIC $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=4096>)
