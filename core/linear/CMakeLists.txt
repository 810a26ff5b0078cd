find_package(Eigen3 3.4 REQUIRED NO_MODULE)

krene_add_library(linear
    SOURCES coarse_space.cpp conjugate_gradients.cpp dense.cpp
    PUBLIC krene::core Eigen3::Eigen
    PRIVATE Kokkos::kokkoskernels)

# Eigen's own threads would make a product's bits depend on their number.
target_compile_definitions(krene_linear PUBLIC EIGEN_DONT_PARALLELIZE)

find_library(KRENE_CHOLMOD_LIBRARY cholmod)
find_path(KRENE_CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse)
if(KRENE_CHOLMOD AND KRENE_CHOLMOD_LIBRARY AND KRENE_CHOLMOD_INCLUDE_DIR)
    target_sources(krene_linear PRIVATE cholesky_by_cholmod.cpp)
    target_include_directories(krene_linear SYSTEM PRIVATE ${KRENE_CHOLMOD_INCLUDE_DIR})
    target_link_libraries(krene_linear PRIVATE ${KRENE_CHOLMOD_LIBRARY})
else()
    target_sources(krene_linear PRIVATE cholesky_by_eigen.cpp)
endif()
