krene_add_test(core
    SOURCES clock_test.cpp geometry_test.cpp kd_tree_test.cpp lanes_test.cpp neighbors_test.cpp
    LIBRARIES krene::core
    LABELS kernels)
