#pragma once

#include <krene/core/geometry/detail/brick_layout.hpp>
#include <krene/core/geometry/triangle_mesh.hpp>

#include <optional>

namespace krene::detail {

/// The contents of a DistanceField. Distances are in pitches.
struct DistanceSamples {
    Triple origin{};
    std::array<int, 3> cells{}; ///< Coarse ones. In 2D the last count is zero.
    double clearance = 0;       ///< The least value on the grid's faces, where the clip box does not cut it.
    std::vector<float> coarse;
    std::vector<int> bricks; ///< For each coarse cell, where its brick starts in `fine`, or -1.
    std::vector<float> fine;
    Box bounds;
    bool has_inside = false;
};

DistanceSamples sample_distances(const RepairedMesh& mesh, int dimensions, double pitch, double band,
                                 const std::optional<Box>& clip);

} // namespace krene::detail
