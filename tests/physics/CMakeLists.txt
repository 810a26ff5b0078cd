krene_add_test(physics
    SOURCES fixtures_test.cpp flock_test.cpp sph_flow_test.cpp sph_gradient_test.cpp sph_plan_test.cpp
            sph_reference_test.cpp sph_support.cpp viscoelastic_test.cpp
    LIBRARIES krene::physics
    LABELS kernels)
krene_add_test(linkage SOURCES linkage_test.cpp LIBRARIES krene::physics LABELS kernels)
krene_add_test(elastic SOURCES elastic_test.cpp LIBRARIES krene::elastic LABELS kernels)
