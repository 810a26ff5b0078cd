add_subdirectory(training)

krene_add_test(autodiff SOURCES scalars_test.cpp LIBRARIES krene::core LABELS kernels)

add_executable(pair_force ${PROJECT_SOURCE_DIR}/docs/examples/pair_force.cpp)
target_link_libraries(pair_force PRIVATE krene::core)
add_test(NAME example.pair_force COMMAND pair_force)
set_tests_properties(example.pair_force PROPERTIES LABELS kernels)
