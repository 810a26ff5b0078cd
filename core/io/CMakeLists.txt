# Every further module adds to the start-up time and the resident memory of each run.
set(modules CommonCore CommonDataModel FiltersCore IOCore IOGeometry IOLegacy IOPLY IOXML IOXMLParser)
set(krene_vtk_components ${modules} PARENT_SCOPE)
find_package(VTK 9 REQUIRED COMPONENTS ${modules})
list(TRANSFORM modules PREPEND VTK::)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

krene_add_library(io
    SOURCES collection.cpp csv.cpp csv_reader.cpp file.cpp frame_series.cpp output_folder.cpp plot.cpp restarts.cpp svg.cpp vtu.cpp
            contour.cpp mesh_reader.cpp particle_reader.cpp hdf5.cpp volume_reader.cpp
            detail/gmsh.cpp detail/medit.cpp detail/tetgen.cpp detail/tokens.cpp
            detail/plain_obj.cpp detail/plain_ply.cpp detail/plain_stl.cpp detail/text.cpp detail/vtk_input.cpp
    PUBLIC krene::ranks
    PRIVATE ${modules} Threads::Threads fmt::fmt HDF5::HDF5 krene::core)

# Conda's VTK needs conda's C++ library, which is newer than that of a site's compiler.
if(EXISTS ${VTK_PREFIX_PATH}/conda-meta)
    target_link_directories(krene_io INTERFACE ${VTK_PREFIX_PATH}/lib)
endif()
