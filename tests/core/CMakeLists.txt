krene_add_test(core
    SOURCES clock_test.cpp distributed_test.cpp geometry_test.cpp kd_tree_test.cpp lanes_test.cpp neighbors_test.cpp
    LIBRARIES krene::core
    LABELS kernels)

krene_add_test(mesh
    SOURCES distance_field_test.cpp triangle_mesh_test.cpp
    LIBRARIES krene::core
    LABELS kernels)
