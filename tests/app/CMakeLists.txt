find_package(nlohmann_json REQUIRED)

krene_add_test(app
    SOURCES command_line_test.cpp director_test.cpp elastic_test.cpp flock_test.cpp fluid_test.cpp mesh_obstacle_test.cpp override_test.cpp
            reference_test.cpp released_test.cpp restart_test.cpp runner_test.cpp scene_test.cpp training_test.cpp
    LIBRARIES krene::app krene::reduced krene_test_files fmt::fmt nlohmann_json::nlohmann_json
    LABELS app)
add_dependencies(app_test krene)
target_compile_definitions(app_test PRIVATE KRENE_PROGRAM="$<TARGET_FILE:krene>")
set_property(SOURCE director_test.cpp elastic_test.cpp flock_test.cpp fluid_test.cpp restart_test.cpp training_test.cpp PROPERTY COMPILE_DEFINITIONS
    KRENE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
set_property(SOURCE released_test.cpp PROPERTY COMPILE_DEFINITIONS KRENE_RELEASED="${CMAKE_CURRENT_SOURCE_DIR}/released")
set_property(SOURCE reference_test.cpp PROPERTY COMPILE_DEFINITIONS KRENE_MANUAL="${PROJECT_SOURCE_DIR}/docs")
set_property(SOURCE mesh_obstacle_test.cpp PROPERTY COMPILE_DEFINITIONS
    KRENE_REFERENCE_DATA="${KRENE_REFERENCE_DATA}")

krene_add_test(evolve SOURCES evolve_test.cpp LIBRARIES krene::app krene_test_files LABELS app)
add_dependencies(evolve_test krene)
target_compile_definitions(evolve_test PRIVATE KRENE_PROGRAM="$<TARGET_FILE:krene>" KRENE_SOURCE="${PROJECT_SOURCE_DIR}")

krene_add_test(study SOURCES study_analysis_test.cpp study_test.cpp LIBRARIES krene::app krene_test_files LABELS app)
add_dependencies(study_test krene)
target_compile_definitions(study_test PRIVATE KRENE_PROGRAM="$<TARGET_FILE:krene>" KRENE_SCENES="${PROJECT_SOURCE_DIR}/scenes")

if(KRENE_BUILD_VIEWER)
    find_package(X11 COMPONENTS Xtst)
    find_program(KRENE_XVFB_RUN xvfb-run)
endif()
if(TARGET X11::Xtst AND KRENE_XVFB_RUN)
    add_executable(window_test window_test.cpp)
    target_link_libraries(window_test PRIVATE krene::app krene_test_files krene_test_main X11::X11 X11::Xtst)
    target_compile_definitions(window_test PRIVATE KRENE_PROGRAM="$<TARGET_FILE:krene>" KRENE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
    add_dependencies(window_test krene)
    add_test(NAME window COMMAND ${KRENE_XVFB_RUN} -a -s "-screen 0 1600x900x24 -noreset" $<TARGET_FILE:window_test>)
    set_tests_properties(window PROPERTIES LABELS app ENVIRONMENT "OMP_WAIT_POLICY=passive;OMP_PROC_BIND=false")
endif()

if(KRENE_MPI)
    krene_add_test(cluster SOURCES cluster_test.cpp LIBRARIES krene_test_files nlohmann_json::nlohmann_json LABELS app)
    add_dependencies(cluster_test krene)
    list(JOIN KRENE_TEST_LAUNCHER " " launcher)
    target_compile_definitions(cluster_test PRIVATE KRENE_PROGRAM="$<TARGET_FILE:krene>" KRENE_LAUNCHER="${launcher}"
                                                    KRENE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
endif()

if(KRENE_PVBATCH)
    cmake_path(GET KRENE_PVBATCH PARENT_PATH paraview_folder)
    set(on_three_ranks)
    if(KRENE_MPI)
        set(on_three_ranks ${KRENE_TEST_LAUNCHER} -n 3)
    endif()
    add_test(NAME paraview
             COMMAND xvfb-run -a -s "-screen 0 1400x1024x24 -noreset" ${KRENE_PVBATCH} ${CMAKE_CURRENT_SOURCE_DIR}/paraview_test.py
                     ${paraview_folder}/paraview $<TARGET_FILE:krene> ${on_three_ranks})
    set_tests_properties(paraview PROPERTIES LABELS app)
endif()
