#pragma once

#include <krene/core/geometry/triangle_mesh.hpp>

namespace krene {

/// Of a body of unit density.
struct MassProperties {
    double volume = 0; ///< The area in 2D.
    Triple centroid{};
    std::array<Triple, 3> inertia{}; ///< About the centroid. In 2D, `inertia[2][2]` is the polar moment.
};

/// Of what is inside a mesh, or in 2D inside the outline that DistanceField takes. It is exact unless shells overlap,
/// and then good to about 1% of the overlap. Throws InputError for a mesh without a clear inside.
MassProperties mass_properties(const RepairedMesh& mesh, int dimensions);

} // namespace krene
