#pragma once

#include <krene/core/geometry/triangle_mesh.hpp>

namespace krene::detail {

/// How a triangle lies on its part: the triangles that are connected to it by edges.
struct Exposure {
    int part; ///< The number of one of its triangles.
    bool front_is_outside;
    bool back_is_outside;
};

/// Finds the outside of each part, whichever way its triangles face. Those that show one side make a closed hull,
/// those that show both are sheets, and those that show none are internal walls.
std::vector<Exposure> exposures(const TriangleMesh& mesh);

} // namespace krene::detail
