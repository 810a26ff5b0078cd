find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(krene_test_main STATIC main.cpp)
target_link_libraries(krene_test_main PUBLIC GTest::gmock GTest::gtest PRIVATE Kokkos::kokkos)

add_subdirectory(core)
add_subdirectory(autodiff)
add_subdirectory(physics)
add_subdirectory(search)

if(KRENE_BUILD_APP)
    add_subdirectory(core/io)
    add_subdirectory(app)
    add_subdirectory(validation)
endif()
