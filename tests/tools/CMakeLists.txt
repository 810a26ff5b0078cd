add_library(krene_witness SHARED witness.cpp)
target_include_directories(krene_witness PRIVATE ${KRENE_INCLUDE_DIR})

add_executable(tools_test scenes.cpp tools_test.cpp)
target_link_libraries(tools_test PRIVATE krene::elastic krene::search krene_witness GTest::gmock ${CMAKE_DL_LIBS})
add_test(NAME tools COMMAND tools_test)
set_tests_properties(tools PROPERTIES LABELS kernels)
