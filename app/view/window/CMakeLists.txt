find_package(VTK 9.1 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore FiltersGeometry FiltersSources IOImage
                                         IOOggTheora RenderingCore RenderingFreeType RenderingOpenGL2)
find_package(Eigen3 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

add_library(krene_imgui_backends OBJECT
    ${KRENE_IMGUI_BACKENDS}/imgui_impl_glfw.cpp ${KRENE_IMGUI_BACKENDS}/imgui_impl_opengl3.cpp)
target_include_directories(krene_imgui_backends SYSTEM PUBLIC ${KRENE_IMGUI_BACKENDS} ${imgui_INCLUDEDIR}/backends)
target_link_libraries(krene_imgui_backends PUBLIC PkgConfig::imgui glfw ${CMAKE_DL_LIBS})
target_compile_options(krene_imgui_backends PRIVATE -w)
set_target_properties(krene_imgui_backends PROPERTIES POSITION_INDEPENDENT_CODE ON)

# It links none of Krene's libraries, and knows the simulation only through the plain types of desk.hpp.
add_library(krene_window MODULE canvas.cpp mouse.cpp palette.cpp panel.cpp recorder.cpp shapes.cpp viewpoint.cpp window.cpp)
target_include_directories(krene_window PRIVATE ${KRENE_INCLUDE_DIR})
target_link_libraries(krene_window PRIVATE krene_imgui_backends Eigen3::Eigen fmt::fmt ${VTK_LIBRARIES})
set_target_properties(krene_window PROPERTIES OUTPUT_NAME window PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/krene)
vtk_module_autoinit(TARGETS krene_window MODULES ${VTK_LIBRARIES})
