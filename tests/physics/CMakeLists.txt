krene_add_test(physics
    SOURCES sph_flow_test.cpp sph_gradient_test.cpp sph_plan_test.cpp sph_reference_test.cpp sph_support.cpp
    LIBRARIES krene::physics
    LABELS kernels)
krene_add_test(linkage SOURCES linkage_test.cpp LIBRARIES krene::physics LABELS kernels)
