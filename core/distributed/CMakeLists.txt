# What needs no Kokkos. The kernels beside it belong to krene::core.
krene_add_library(ranks SOURCES bisection.cpp ranks.cpp seat.cpp PRIVATE fmt::fmt)

if(KRENE_MPI)
    find_package(MPI 3 REQUIRED COMPONENTS C)
    target_sources(krene_ranks PRIVATE detail/mpi.cpp)
    target_compile_definitions(krene_ranks PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    target_link_libraries(krene_ranks PRIVATE MPI::MPI_C)
else()
    target_sources(krene_ranks PRIVATE detail/without_mpi.cpp)
endif()
