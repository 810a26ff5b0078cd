add_subdirectory(distributed)

krene_add_library(core
    SOURCES
        ceilings.cpp
        clocked_batch.cpp
        distributed/bonds_by_id.cpp
        distributed/route.cpp
        distributed/subdomain.cpp
        geometry/detail/boundary.cpp
        geometry/detail/distance_samples.cpp
        geometry/detail/hulls.cpp
        geometry/detail/mesh_edges.cpp
        geometry/detail/nearest_triangle.cpp
        geometry/detail/triangle_tree.cpp
        geometry/distance_field.cpp
        geometry/grid_mesh.cpp
        geometry/lattice.cpp
        geometry/mass_properties.cpp
        geometry/mesh_listing.cpp
        geometry/mesh_repair.cpp
        geometry/metaballs.cpp
        geometry/outline.cpp
        geometry/sampled_mesh.cpp
        geometry/triangle_mesh.cpp
        geometry/volume_mesh.cpp
        host_loop.cpp
        in_turn.cpp
        neighbors/bonds.cpp
        neighbors/kd_tree.cpp
        neighbors/nearest.cpp
        neighbors/neighbor_search.cpp
        neighbors/sorted_points.cpp
        neighbors/spatial_hash.cpp
        neighbors/within.cpp
        parameters.cpp
        phases.cpp
        runtime.cpp
    PUBLIC krene::ranks Kokkos::kokkos xsimd
    PRIVATE fmt::fmt)

# By default GCC splits only small structs into registers, where a record of packs runs to a kilobyte, and gives up
# following a value through memory well before the end of a pair's tape.
target_compile_options(krene_core PUBLIC
    $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=4096>
    $<$<CXX_COMPILER_ID:GNU>:--param=sccvn-max-alias-queries-per-access=20000>)

# A tape is unrolled only where its length turns out to be constant, and Clang warns wherever it does not.
target_compile_options(krene_core PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)

add_subdirectory(linear)
