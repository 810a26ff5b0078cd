find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel IOXML IOXMLParser)

add_library(krene_test_files STATIC files.cpp)
target_link_libraries(krene_test_files PUBLIC krene::io
                      PRIVATE VTK::CommonCore VTK::CommonDataModel VTK::IOXML VTK::IOXMLParser)

krene_add_test(io SOURCES csv_reader_test.cpp output_folder_test.cpp plot_test.cpp writers_test.cpp
               LIBRARIES krene_test_files VTK::IOXMLParser LABELS io)

krene_add_test(mesh_io SOURCES contour_test.cpp mesh_reader_test.cpp particle_reader_test.cpp volume_reader_test.cpp
               LIBRARIES krene::core krene_test_files LABELS io)
target_compile_definitions(mesh_io_test PRIVATE KRENE_REFERENCE_DATA="${KRENE_REFERENCE_DATA}")
