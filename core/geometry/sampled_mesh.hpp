#pragma once

#include <krene/core/geometry/distance_grid.hpp>
#include <krene/core/geometry/shape.hpp>

#include <memory>

namespace krene {

/// A mesh's distance field, in the scene's coordinates. In 2D the grids have no cells along z.
struct SampledMesh {
    DistanceGrid<double, 3> on_host;
    DistanceGrid<double, 3> on_device;
    Box bounds;
    double spacing = 0;
    double skin = 0; ///< What thickens a sheet or a thin part until it is watertight.
    bool has_inside = false;
    std::shared_ptr<const void> arrays;
    std::optional<Box> clip;
};

/// Samples the mesh at a third of the particles' spacing, within a clip box, unless it has been just so. Throws
/// InputError if its field would be too large.
void sample(Mesh& mesh, int dimensions, double spacing, const std::optional<Box>& clip);

} // namespace krene
