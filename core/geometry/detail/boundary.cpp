#include <krene/core/geometry/detail/boundary.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/detail/mesh_edges.hpp>

#include <fmt/format.h>

namespace krene::detail {
namespace {

using namespace triples;

/// The inside is on the left.
Triangle upright(const Triple& from, const Triple& to, double height) {
    return {{{from[0], from[1], 0}, {to[0], to[1], 0}, {from[0], from[1], height}}};
}

/// With every triangle turned to face up, the edges that no neighbour runs back along.
Boundary outline(TriangleMesh mesh, double height) {
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        if (vector_area(corners(mesh, t))[2] < 0) {
            std::ranges::reverse(mesh.triangles[t]);
        }
    }
    Boundary boundary{.triangles = {}, .has_inside = true};
    for (const auto uses : MeshEdges(mesh)) {
        const auto surplus = 2 * std::ranges::count_if(uses, &EdgeUse::is_forward) - std::ssize(uses);
        const EdgeUse edge{uses[0].low, uses[0].high, 0, surplus > 0};
        boundary.triangles.insert(boundary.triangles.end(), std::abs(surplus),
                                  upright(mesh.vertices[start_of(edge)], mesh.vertices[end_of(edge)], height));
    }
    boundary.closed = boundary.triangles.size();
    return boundary;
}

Boundary cross_section(const RepairedMesh& repaired, double z, double height) {
    Boundary boundary;
    for (std::size_t t = 0; t < repaired.mesh.triangles.size(); ++t) {
        if (const auto ends = cut(corners(repaired.mesh, t), z)) {
            boundary.triangles.push_back(upright((*ends)[0], (*ends)[1], height));
            boundary.closed += t < repaired.closed_triangles ? 1 : 0;
        }
    }
    boundary.has_inside = repaired.has_inside && boundary.closed > 0;
    return boundary;
}

} // namespace

Boundary boundary_of(const RepairedMesh& repaired, int dimensions) {
    if (dimensions == 3) {
        return {triangles_of(repaired.mesh), repaired.closed_triangles, repaired.has_inside};
    }
    const Box box = bounds(repaired.mesh);
    const double tolerance = mesh_tolerance * diagonal(box);
    Boundary boundary;
    if (box.min[2] <= tolerance && box.max[2] >= -tolerance) {
        // A mesh that only touches the plane, from either side, is cut just within itself.
        boundary =
            box.max[2] - box.min[2] <= 2 * tolerance
                ? outline(repaired.mesh, tolerance)
                : cross_section(repaired, std::clamp(0.0, box.min[2] + tolerance, box.max[2] - tolerance), tolerance);
    }
    if (boundary.triangles.empty()) {
        throw InputError(fmt::format("a 2D scene takes a mesh's cross-section at z = 0, and this mesh, which spans z "
                                     "from {:.4g} to {:.4g}, has none; move or turn it",
                                     box.min[2], box.max[2]));
    }
    return boundary;
}

} // namespace krene::detail
