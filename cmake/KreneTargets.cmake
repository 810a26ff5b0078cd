# The three kinds of target that Krene's folders define.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # An installed program finds the libraries of a module or of conda.

# Headers sit beside their sources and are included as <krene/core/model.hpp>. One link per folder, not one to
# the root, which would hold the build tree and so make a cycle.
set(KRENE_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${KRENE_INCLUDE_DIR}/krene)
foreach(folder core autodiff physics search reduced app perf tests)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${KRENE_INCLUDE_DIR}/krene/${folder} SYMBOLIC)
endforeach()

# krene_add_library(NAME [SOURCES files...] [PUBLIC libraries...] [PRIVATE libraries...])
# Defines the static library krene_NAME and its alias krene::NAME.
function(krene_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
    set(target krene_${name})
    add_library(${target} STATIC ${arg_SOURCES})
    add_library(krene::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${KRENE_INCLUDE_DIR}>)
    target_link_libraries(${target} PRIVATE ${arg_PRIVATE} PUBLIC ${arg_PUBLIC})
endfunction()

# krene_add_test(NAME SOURCES files... LIBRARIES libraries... [LABELS labels...])
# Defines the GoogleTest program NAME_test, with one CTest entry per case. Label it `kernels` if it needs no VTK.
function(krene_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
    string(REGEX REPLACE "_tests?$" "" name ${name})
    add_executable(${name}_test ${arg_SOURCES})
    target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} krene_test_main)
    # gtest_discover_tests flattens a list, so each label is a property of its own. CTest adds them up.
    list(TRANSFORM arg_LABELS PREPEND "LABELS;")
    # Cases are listed when CTest runs, because a GPU build need not start on the machine that compiles it.
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ${arg_LABELS})
endfunction()

# krene_add_benchmark(NAME SOURCES files... LIBRARIES libraries...)
# Defines the Google Benchmark program bin/NAME, which brings its own main.
function(krene_add_benchmark name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} benchmark::benchmark)
    add_dependencies(benchmarks ${name})
endfunction()

add_custom_target(benchmarks)
