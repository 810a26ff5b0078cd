#pragma once

namespace krene::detail {

/// A distance field is a coarse grid, whose cells near the surface each hold a brick of fine ones. A brick has its own
/// copy of the nodes on its faces, so that all corners of a cell come from one place. Arrays run along x first.
inline constexpr int brick_cells = 7;
inline constexpr int brick_nodes = brick_cells + 1;

} // namespace krene::detail
