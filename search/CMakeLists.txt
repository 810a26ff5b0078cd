krene_add_library(search
    SOURCES arena.cpp champions.cpp cma_es.cpp creature.cpp genetic.cpp replay.cpp
    PUBLIC krene::core krene::physics
    PRIVATE fmt::fmt)

# Kernels call GenomeLayout, which is constexpr so that its header needs no Kokkos.
if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    target_compile_options(krene_search PUBLIC -expt-relaxed-constexpr)
endif()
