#pragma once

#include <krene/core/distributed/ranks.hpp>
#include <krene/core/frame.hpp>

#include <array>

namespace krene {

/// The sum over particles of (1 - r^2 / R^2)^3, on the tiles of a grid that some particle reaches. It is summed in
/// whole numbers, so neighbouring tiles agree on the nodes that they share, whatever the order and the back end.
struct MetaballField {
    static constexpr int tile_cells = 8;
    static constexpr int tile_nodes = tile_cells + 1;
    using Node = std::array<std::int64_t, 3>;

    /// Tiles are contoured, and dealt to ranks, in cubes of so many cells.
    static constexpr std::int64_t brick_cells = 32;
    static Node brick_of(const Node& node) { return {node[0] >> 5, node[1] >> 5, node[2] >> 5}; }

    int dimensions = 3;
    double pitch = 0;        ///< Node n lies at n * pitch.
    double level = 0;        ///< The fluid is where the field is higher. No node has this value.
    std::vector<Node> tiles; ///< The first node of each.
    std::vector<int> values; ///< Tile by tile, along x first.

    [[nodiscard]] int nodes_per_tile() const { return tile_nodes * tile_nodes * (dimensions == 3 ? tile_nodes : 1); }
};

/// For particles that each stand for a cube of side `spacing`. Points that are not finite are left out.
MetaballField splat_metaballs(const Frame& frame, int dimensions, double spacing);

/// The sum of all the ranks' fields, of which each rank gets some tiles.
MetaballField summed_over(const Ranks& ranks, MetaballField field);

} // namespace krene
