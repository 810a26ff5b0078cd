krene_add_library(core
    SOURCES
        geometry/lattice.cpp
        neighbors/spatial_hash.cpp
        runtime.cpp
    PUBLIC Kokkos::kokkos xsimd
    PRIVATE fmt::fmt)

