# Every further module adds to the start-up time and the resident memory of each run.
find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOCore IOGeometry IOLegacy IOPLY IOXML
                                       IOXMLParser)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

krene_add_library(io
    SOURCES collection.cpp csv.cpp csv_reader.cpp file.cpp frame_series.cpp output_folder.cpp plot.cpp restarts.cpp svg.cpp vtu.cpp
            contour.cpp mesh_reader.cpp particle_reader.cpp hdf5.cpp volume_reader.cpp
            detail/gmsh.cpp detail/medit.cpp detail/tetgen.cpp detail/tokens.cpp
            detail/plain_obj.cpp detail/plain_ply.cpp detail/plain_stl.cpp detail/text.cpp detail/vtk_input.cpp
    PUBLIC krene::ranks
    PRIVATE VTK::CommonCore VTK::CommonDataModel VTK::IOCore VTK::IOXML Threads::Threads fmt::fmt
            VTK::FiltersCore VTK::IOGeometry VTK::IOLegacy VTK::IOPLY VTK::IOXMLParser HDF5::HDF5 krene::core)
