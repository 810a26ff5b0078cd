find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(krene_test_main STATIC main.cpp)
target_link_libraries(krene_test_main PUBLIC GTest::gmock GTest::gtest PRIVATE Kokkos::kokkos)

add_subdirectory(core)
add_subdirectory(autodiff)
add_subdirectory(physics)
add_subdirectory(search)
add_subdirectory(reduced)

# The manual's examples check their own results.
foreach(example host_boids neighbors pair_force)
    add_executable(${example} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.cpp)
    target_link_libraries(${example} PRIVATE krene::physics)
    add_test(NAME example.${example} COMMAND ${example})
    set_tests_properties(example.${example} PROPERTIES LABELS kernels)
endforeach()

if(KRENE_BUILD_APP)
    add_subdirectory(core/io)
    add_subdirectory(app)
    add_subdirectory(validation)
endif()
