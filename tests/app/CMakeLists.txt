find_package(nlohmann_json REQUIRED)

krene_add_test(app
    SOURCES command_line_test.cpp elastic_test.cpp flock_test.cpp fluid_test.cpp mesh_obstacle_test.cpp override_test.cpp
            restart_test.cpp runner_test.cpp scene_test.cpp training_test.cpp
    LIBRARIES krene::app krene::core krene_test_files fmt::fmt nlohmann_json::nlohmann_json
    LABELS app)
add_dependencies(app_test krene)
target_compile_definitions(app_test PRIVATE KRENE_PROGRAM="$<TARGET_FILE:krene>")
set_property(SOURCE elastic_test.cpp flock_test.cpp fluid_test.cpp restart_test.cpp training_test.cpp PROPERTY COMPILE_DEFINITIONS
    KRENE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
set_property(SOURCE command_line_test.cpp PROPERTY COMPILE_DEFINITIONS
    KRENE_PVBATCH="${KRENE_PVBATCH}"
    KRENE_PARAVIEW_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/describe_series.py")
set_property(SOURCE scene_test.cpp PROPERTY COMPILE_DEFINITIONS
    KRENE_SCENE_REFERENCE="${PROJECT_SOURCE_DIR}/docs/scenes.md")
set_property(SOURCE mesh_obstacle_test.cpp PROPERTY COMPILE_DEFINITIONS
    KRENE_REFERENCE_DATA="${KRENE_REFERENCE_DATA}")

krene_add_test(evolve SOURCES evolve_test.cpp LIBRARIES krene::app krene_test_files LABELS app)
add_dependencies(evolve_test krene)
target_compile_definitions(evolve_test PRIVATE KRENE_PROGRAM="$<TARGET_FILE:krene>" KRENE_SOURCE="${PROJECT_SOURCE_DIR}")

if(KRENE_MPI)
    krene_add_test(cluster SOURCES cluster_test.cpp LIBRARIES krene_test_files nlohmann_json::nlohmann_json LABELS app)
    add_dependencies(cluster_test krene)
    list(JOIN KRENE_TEST_LAUNCHER " " launcher)
    target_compile_definitions(cluster_test PRIVATE KRENE_PROGRAM="$<TARGET_FILE:krene>" KRENE_LAUNCHER="${launcher}"
                                                    KRENE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
endif()
