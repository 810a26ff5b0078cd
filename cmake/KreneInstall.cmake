# What `cmake --install` puts under its prefix. The component `program` is all that the Debian package holds.

include(CMakePackageConfigHelpers)

set(libraries krene_ranks krene_core krene_linear krene_autodiff krene_physics krene_elastic krene_search krene_reduced)
if(KRENE_BUILD_APP)
    list(APPEND libraries krene_io)
    install(TARGETS krene DESTINATION bin COMPONENT program)
    install(DIRECTORY scenes DESTINATION share/krene COMPONENT program)
    install(FILES README.md CHANGELOG.md DESTINATION share/doc/krene COMPONENT program)
    install(DIRECTORY docs DESTINATION share/doc/krene COMPONENT program)
    if(KRENE_BUILD_VIEWER)
        install(TARGETS krene_window DESTINATION lib/krene COMPONENT program)
    endif()
    include(package/Package)
endif()

target_compile_options(krene_ranks INTERFACE "$<INSTALL_INTERFACE:${krene_compile_options}>")
target_compile_definitions(krene_ranks INTERFACE "$<INSTALL_INTERFACE:${krene_definitions}>")
target_link_options(krene_ranks INTERFACE "$<INSTALL_INTERFACE:${krene_link_options}>")
install(TARGETS ${libraries} EXPORT krene-targets DESTINATION lib COMPONENT library INCLUDES DESTINATION include)
install(DIRECTORY core autodiff physics search reduced DESTINATION include/krene COMPONENT library
        FILES_MATCHING PATTERN *.hpp)

configure_file(cmake/krene-config.cmake.in package/krene-config.cmake @ONLY)
write_basic_package_version_file(package/krene-config-version.cmake COMPATIBILITY SameMinorVersion)
set(destination DESTINATION lib/cmake/krene COMPONENT library)
install(EXPORT krene-targets NAMESPACE krene:: ${destination})
install(FILES ${PROJECT_BINARY_DIR}/package/krene-config.cmake ${PROJECT_BINARY_DIR}/package/krene-config-version.cmake
              cmake/KreneGpu.cmake ${destination})
install(PROGRAMS cmake/gpu-compile.sh ${destination})
install(DIRECTORY cmake/hip-clang-15 ${destination})
