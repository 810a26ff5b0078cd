#pragma once

#include <krene/core/geometry/volume_mesh.hpp>

namespace krene {

/// Two triangles or six tetrahedra for each cell of a grid. Neighbouring cells mirror each other, so with even counts
/// the mesh has all the symmetry of the box.
VolumeMesh grid_mesh(int dimensions, const Box& box, const std::array<int, 3>& cells);

/// The elements whose centroid is in one of the shapes, with their boundary drawn toward the shapes' surface. Throws
/// InputError if none is.
VolumeMesh carved(const VolumeMesh& mesh, const std::vector<Shape>& shapes);

} // namespace krene
