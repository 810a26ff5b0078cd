krene_add_test(physics
    SOURCES cost_test.cpp fixtures_test.cpp flock_test.cpp sph_flow_test.cpp sph_gradient_test.cpp sph_plan_test.cpp
            sph_reference_test.cpp sph_support.cpp viscoelastic_test.cpp
    LIBRARIES krene::physics
    LABELS kernels)
krene_add_test(linkage SOURCES linkage_test.cpp LIBRARIES krene::physics LABELS kernels)
krene_add_test(elastic SOURCES elastic_test.cpp LIBRARIES krene::elastic LABELS kernels)

add_executable(ranks_test ranks_test.cpp)
target_link_libraries(ranks_test PRIVATE krene::physics GTest::gtest)
add_test(NAME ranks.1 COMMAND ranks_test)
set_tests_properties(ranks.1 PROPERTIES LABELS kernels)
if(KRENE_MPI)
    foreach(ranks 2 3 4)
        add_test(NAME ranks.${ranks} COMMAND ${KRENE_TEST_LAUNCHER} -n ${ranks} $<TARGET_FILE:ranks_test>)
        set_tests_properties(ranks.${ranks} PROPERTIES LABELS kernels TIMEOUT 600)
    endforeach()
endif()
