#pragma once

#include <krene/core/geometry/shape.hpp>

#include <cstdint>
#include <map>
#include <span>

namespace krene {

/// The corners that each further node of a quadratic simplex lies between, in VTK's order.
inline constexpr std::array<std::array<int, 2>, 6> simplex_edges{{{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}}};

constexpr int simplex_nodes(int dimensions, int order) {
    return order == 1 ? dimensions + 1 : (dimensions + 1) * (dimensions + 2) / 2;
}

/// The corners of a point, edge or triangle in ascending order, after a -1 for each that it lacks.
using Facet = std::array<int, 3>;

Facet facet_of(std::span<const int> corners);

/// Triangles in a plane of constant z, or tetrahedra. All have positive measure, and every node is in one.
struct VolumeMesh {
    /// What a file names.
    struct Group {
        std::vector<int> elements;
        std::vector<Facet> facets;
    };

    int dimensions = 3;
    int order = 1;
    std::vector<Triple> nodes;
    std::vector<int> connectivity;
    std::map<std::string, Group> groups;

    [[nodiscard]] int width() const { return simplex_nodes(dimensions, order); }
    [[nodiscard]] int elements() const { return static_cast<int>(connectivity.size()) / width(); }

    [[nodiscard]] std::span<const int> element(int e) const {
        return std::span(connectivity).subspan(static_cast<std::size_t>(e) * width(), width());
    }

    [[nodiscard]] std::span<const int> corners(int e) const { return element(e).first(dimensions + 1); }

    /// The area or volume between an element's corners.
    [[nodiscard]] double measure(int e) const;
    [[nodiscard]] Triple centroid(int e) const;
};

/// A mesh as a file lists it.
struct MeshListing {
    struct Cell {
        int dimensions = 0;
        std::int64_t number = 0;
        std::vector<std::int64_t> nodes;
        std::vector<std::string> groups{};
        std::string unsupported{}; ///< What it is, unless it is a linear or quadratic simplex.
    };

    std::vector<std::int64_t> node_numbers;
    std::vector<Triple> nodes;
    std::vector<Cell> cells;
};

/// Keeps the cells of the highest dimension, each once and the right way round, with the nodes that they use in the
/// order given. Other cells only add to groups. Throws InputError with the cause, and the number of the cell.
VolumeMesh cleaned(const MeshListing& listing);

/// Adds a node in the middle of each edge after the others, or drops those nodes.
VolumeMesh with_order(VolumeMesh mesh, int order);

/// A side of one element that no other shares.
struct BoundaryFace {
    Facet corners;
    std::vector<int> nodes; ///< As for an element of one dimension fewer.
    double measure = 0;
};

std::vector<BoundaryFace> boundary_faces(const VolumeMesh& mesh);

/// For each node, the number of the connected piece that it is in. They count from 0.
std::vector<int> pieces_of(const VolumeMesh& mesh);

Box bounds(const VolumeMesh& mesh);

/// How a point moves along an axis under rigid motion number `motion`: first the shifts, then the turns about where
/// `arm` starts.
inline double rigid_motion(int dimensions, int motion, const Triple& arm, int axis) {
    if (motion < dimensions) {
        return motion == axis ? 1 : 0;
    }
    const int about = dimensions == 2 ? 2 : motion - 3;
    return axis == about ? 0 : axis == (about + 1) % 3 ? -arm[(about + 2) % 3] : arm[(about + 1) % 3];
}

/// An order in which every aligned run of `run` points is compact.
std::vector<int> compact_order(const std::vector<Triple>& points, int run);

} // namespace krene
