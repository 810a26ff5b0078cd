#pragma once

#include <krene/core/geometry/detail/triangle_tree.hpp>

namespace krene::detail {

/// What bounds a mesh in a scene of two or three dimensions. In 2D each segment is the base of an upright triangle,
/// so that in the plane z = 0 the distances and crossings of 3D are those of the outline.
struct Boundary {
    std::vector<Triangle> triangles;
    std::size_t closed = 0; ///< So many come first, and enclose the inside.
    bool has_inside = false;
};

/// In 2D, the cross-section at z = 0, or the outline of a mesh that lies flat in that plane. Throws InputError if the
/// mesh misses the plane.
Boundary boundary_of(const RepairedMesh& repaired, int dimensions);

} // namespace krene::detail
