#pragma once

#include <krene/core/geometry/detail/triangle_tree.hpp>

namespace krene::detail {

/// Distances to the triangles of a tree, in single precision. As many points as fill a vector register walk the tree
/// together, so consecutive points should lie close to each other.
class NearestTriangle {
public:
    explicit NearestTriangle(const TriangleTree& tree);

    /// Sets each point's distance, or `limit` if that is less. A result may be too large by the part `slack` of
    /// itself, which spares far points from visiting all that is nearly as near.
    void distances(std::span<const Triple> points, float limit, float slack, std::span<float> result) const;

    using Direction = std::array<float, 3>;

    /// A box around a node's triangles, turned to fit a smooth patch or a bundle of slivers at any tilt.
    struct Node {
        std::array<Direction, 3> axes;
        Direction middle; ///< Along its axes.
        Direction half_size;
        int first;
        int last;
        int second_child;
    };

    /// A triangle in a frame of its own.
    struct Facet {
        struct Edge {
            float du; ///< Its direction.
            float dv;
            float offset; ///< Of its line, outward from the frame's origin.
            float middle; ///< Along its line.
            float half_length;
        };

        std::array<Direction, 3> axes; ///< u along the longest edge, which comes first; v; and the normal.
        float height;                  ///< Of its plane above the origin.
        std::array<Edge, 3> edges;
    };

private:
    std::vector<Node> nodes_;
    std::vector<Facet> facets_;
};

} // namespace krene::detail
