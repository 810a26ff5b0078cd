#pragma once

#include <krene/core/geometry/triangle_mesh.hpp>

#include <string>
#include <string_view>

namespace krene::io {

/// The faces of an STL, OBJ or PLY file, by the extension of `file_name`, as triangles that are not yet repaired.
/// Throws InputError with the file and the cause.
TriangleMesh read_mesh(std::string_view bytes, const std::string& file_name);

} // namespace krene::io
