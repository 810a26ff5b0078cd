find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(krene_test_main STATIC main.cpp)
target_link_libraries(krene_test_main PUBLIC GTest::gmock GTest::gtest PRIVATE Kokkos::kokkos)

# Tests start more ranks than there are cores, on this machine alone, and maybe as root. Other MPIs need no telling.
# The leak sanitizer cannot name the plugins that Open MPI has unloaded, so nothing could suppress their leaks.
set(KRENE_TEST_LAUNCHER env OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    OMPI_MCA_odls_base_sigkill_timeout=0 ASAN_OPTIONS=detect_leaks=0 ${MPIEXEC_EXECUTABLE})

add_subdirectory(core)
add_subdirectory(autodiff)
add_subdirectory(physics)
add_subdirectory(search)
add_subdirectory(reduced)
add_subdirectory(tools)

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

    add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
                                  "${CMAKE_PREFIX_PATH}" ${CMAKE_CXX_COMPILER})
    set_tests_properties(install PROPERTIES LABELS app)
endif()
