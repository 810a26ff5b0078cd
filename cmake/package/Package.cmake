# The Debian package. It must run on any x86-64 machine, so CPack leaves this tree's own program aside, and has
# build-levels.cmake build one for each width of vector.

if(NOT (CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
        AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12))
    return()
endif()

add_executable(krene_chooser ${CMAKE_CURRENT_LIST_DIR}/chooser.cpp)

configure_file(${CMAKE_CURRENT_LIST_DIR}/build-levels.cmake.in package/build-levels.cmake @ONLY)
set(CPACK_INSTALL_SCRIPTS ${PROJECT_BINARY_DIR}/package/build-levels.cmake)
set(CPACK_INSTALL_CMAKE_PROJECTS "")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME krene)
set(CPACK_PACKAGE_CONTACT "The Krene project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulates and optimises fluids, flocks, creatures and soft bodies")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A scene is a short TOML file. It plays live in a window, and results open in ParaView.
The scenes are in /usr/share/krene/scenes, and the manual is in /usr/share/doc/krene.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenblas0-serial, openmpi-bin")
include(CPack)
