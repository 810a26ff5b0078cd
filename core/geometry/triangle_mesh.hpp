#pragma once

#include <krene/core/geometry/shape.hpp>

#include <cstddef>
#include <vector>

namespace krene {

/// A triangle faces the side from which its corners run anticlockwise.
struct TriangleMesh {
    std::vector<Triple> vertices;
    std::vector<std::array<int, 3>> triangles;
};

/// Of the triangles. Vertices that none uses do not count.
Box bounds(const TriangleMesh& mesh);

/// Applied in the order of its members, about the origin.
struct Placement {
    double scale = 1;
    Triple rotate{}; ///< In degrees about x, then y, then z.
    Triple translate{};
};

TriangleMesh placed(TriangleMesh mesh, const Placement& placement);

/// Points of a mesh count as one if they are within this part of its bounding box's diagonal.
inline constexpr double mesh_tolerance = 1e-6;

/// Merges vertices within `tolerance` of each other. Drops the triangles that lose a corner that way, and all but the
/// first of those with the same corners.
TriangleMesh welded(const TriangleMesh& mesh, double tolerance);

/// Closed shells, and then open sheets. A point is inside where the shells' winding number is positive, so shells
/// that overlap are a union, and the wall of a cavity faces into it.
struct RepairedMesh {
    TriangleMesh mesh;
    std::size_t closed_triangles = 0; ///< So many come first, and make the shells.
    bool has_inside = false;          ///< There are shells, and sheets are at most a minor part.
    int open_edges = 0;               ///< After welding, and before any hole was closed.
};

/// Welds the mesh, closes its small holes, drops its internal walls and turns its shells outward, whichever way their
/// triangles faced. Throws InputError if no triangle has an area.
RepairedMesh repaired(const TriangleMesh& mesh);

} // namespace krene
