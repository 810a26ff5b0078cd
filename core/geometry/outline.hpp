#pragma once

#include <krene/core/geometry/triangle_mesh.hpp>

namespace krene {

/// Triangles to draw a shape with. In 2D a box or a sphere is filled.
TriangleMesh outline(const Shape& shape, int dimensions);

} // namespace krene
