#pragma once

#include <krene/core/geometry/volume_mesh.hpp>

#include <functional>
#include <string_view>

namespace krene::io {

/// The triangles or tetrahedra of a Gmsh, MEDIT, TetGen, VTU, VTK or planar OBJ file, by the extension of `file_name`.
/// `bytes_of` gives the content of that file, and of the other of a TetGen pair. Throws InputError with the file and
/// the cause.
VolumeMesh read_volume_mesh(const std::string& file_name,
                            const std::function<std::string(const std::string&)>& bytes_of);

/// A frame of a soft body, as a run wrote it.
struct DeformedFrame {
    std::vector<Triple> positions;
    std::vector<Triple> displacements;
};

DeformedFrame read_deformed_frame(std::string_view bytes, const std::string& file_name);

/// The files that a .pvd lists, relative to it.
std::vector<std::string> read_frame_list(std::string_view text, const std::string& file_name);

} // namespace krene::io
