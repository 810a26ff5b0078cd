#pragma once

#include <krene/core/geometry/triangle_mesh.hpp>

#include <span>

namespace krene::detail {

/// One side of one triangle.
struct EdgeUse {
    int low; ///< The vertex with the lower number.
    int high;
    int triangle;
    bool is_forward; ///< The triangle runs from `low` to `high`.
};

/// A mesh's edges, each with the triangles that meet at it.
class MeshEdges {
public:
    explicit MeshEdges(const TriangleMesh& mesh);
    MeshEdges(const MeshEdges&) = delete;
    MeshEdges& operator=(const MeshEdges&) = delete;

    [[nodiscard]] auto begin() const { return edges_.begin(); }
    [[nodiscard]] auto end() const { return edges_.end(); }

    /// The edges that belong to one triangle only.
    [[nodiscard]] std::vector<EdgeUse> open() const;

private:
    std::vector<EdgeUse> uses_;
    std::vector<std::span<const EdgeUse>> edges_;
};

/// Chains open edges into simple loops, in each of which `is_forward` tells the way that the loop runs. Edges that
/// lead nowhere are left out.
std::vector<std::vector<EdgeUse>> loops_of(std::span<const EdgeUse> open, std::span<const Triple> vertices);

inline int start_of(const EdgeUse& edge) {
    return edge.is_forward ? edge.low : edge.high;
}

inline int end_of(const EdgeUse& edge) {
    return edge.is_forward ? edge.high : edge.low;
}

} // namespace krene::detail
