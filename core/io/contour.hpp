#pragma once

#include <krene/core/distributed/ranks.hpp>
#include <krene/core/frame.hpp>
#include <krene/core/geometry/triangle_mesh.hpp>

namespace krene::io {

/// Closed and welded: triangles that face out of the fluid in 3D, and in 2D segments, which may run either way.
struct FluidSurface {
    TriangleMesh mesh;
    std::vector<std::array<int, 2>> segments; ///< Between the mesh's vertices.
};

/// The contour of the particles' metaball field. It launches a kernel, so call it from the thread that runs the model.
/// Each of several ranks gets some patches of the surface of all their particles.
FluidSurface fluid_surface(const Frame& frame, int dimensions, double spacing, Ranks ranks = {});

} // namespace krene::io
