// Triangle t has the sides 2t, its front, and 2t + 1. Two sides are joined if paint would run from one to the other
// across an edge. Each set of joined sides is a closed surface, and a part's outside is the one that holds the most.

#include <krene/core/geometry/detail/hulls.hpp>

#include <krene/core/geometry/detail/disjoint_sets.hpp>
#include <krene/core/geometry/detail/mesh_edges.hpp>
#include <krene/core/geometry/detail/triples.hpp>

namespace krene::detail {
namespace {

using namespace triples;

/// Anticlockwise about the edge, seen from its high end.
void sort_around_edge(const TriangleMesh& mesh, std::vector<EdgeUse>& fan) {
    const auto normal = [&](const EdgeUse& use) {
        return (use.is_forward ? 1 : -1) * vector_area(corners(mesh, use.triangle));
    };
    const Triple u = normal(fan[0]);
    const Triple v = cross(unit(mesh.vertices[fan[0].high] - mesh.vertices[fan[0].low]), u);
    std::ranges::sort(fan, {},
                      [&](const EdgeUse& use) { return std::atan2(dot(normal(use), v), dot(normal(use), u)); });
}

/// Joins the sides that face each other across each wedge between the triangles around an edge.
void join_wedges(std::span<const EdgeUse> fan, DisjointSets& sides) {
    for (std::size_t k = 0; k < fan.size(); ++k) {
        const EdgeUse& next = fan[(k + 1) % fan.size()];
        sides.join(2 * fan[k].triangle + (fan[k].is_forward ? 0 : 1), 2 * next.triangle + (next.is_forward ? 1 : 0));
    }
}

DisjointSets joined_sides(const TriangleMesh& mesh) {
    const MeshEdges edges(mesh);
    DisjointSets sides(2 * mesh.triangles.size());
    DisjointSets patches(mesh.triangles.size());
    for (const auto uses : edges) {
        if (uses.size() <= 2) {
            join_wedges(uses, sides);
            patches.join(uses.front().triangle, uses.back().triangle);
        }
    }
    const auto patch = [&](const EdgeUse& use) { return patches.find(use.triangle); };
    for (const auto uses : edges) {
        if (uses.size() <= 2) {
            continue;
        }
        // A patch that passes through the edge carries on by itself, since it may cut through the others there.
        std::vector<EdgeUse> by_patch(uses.begin(), uses.end());
        std::ranges::sort(by_patch, {}, patch);
        std::vector<EdgeUse> fan;
        for (const EdgeUse& use : uses) {
            const std::span same(std::ranges::lower_bound(by_patch, patch(use), {}, patch),
                                 std::ranges::upper_bound(by_patch, patch(use), {}, patch));
            if (same.size() == 2) {
                join_wedges(same, sides);
            } else {
                fan.push_back(use);
            }
        }
        if (fan.size() > 2) {
            sort_around_edge(mesh, fan);
        }
        join_wedges(fan, sides);
    }
    return sides;
}

} // namespace

std::vector<Exposure> exposures(const TriangleMesh& mesh) {
    const int count = static_cast<int>(mesh.triangles.size());
    DisjointSets sides = joined_sides(mesh);
    DisjointSets parts = sides;
    std::vector<double> volume(2 * mesh.triangles.size());
    const Triple apex = center(bounds(mesh));
    for (int t = 0; t < count; ++t) {
        parts.join(2 * t, 2 * t + 1);
        const double cone = cone_volume(apex, corners(mesh, t));
        volume[sides.find(2 * t)] += cone;
        volume[sides.find(2 * t + 1)] -= cone;
    }
    std::vector<int> outside(count, -1);
    for (int side = 0; side < 2 * count; ++side) {
        int& best = outside[parts.find(side) / 2];
        if (best < 0 || volume[sides.find(side)] > volume[best]) {
            best = sides.find(side);
        }
    }
    std::vector<Exposure> result(count);
    for (int t = 0; t < count; ++t) {
        const int part = parts.find(2 * t) / 2;
        result[t] = {part, sides.find(2 * t) == outside[part], sides.find(2 * t + 1) == outside[part]};
    }
    return result;
}

} // namespace krene::detail
