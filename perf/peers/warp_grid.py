"""A counting sort into cells, and neighbour lists from it, in Warp. It beats wp.HashGrid on a CPU.

Inner loops are `while` loops, which Warp compiles to tighter code than a `range`.
"""

# mypy: disable-error-code="untyped-decorator, index"

from typing import Any

import warp as wp

from .cells import RUNS, SLICES, Cells

MODULE_OPTIONS = {"enable_backward": False, "fast_math": True, "optimization_level": 3}
wp.set_module_options(MODULE_OPTIONS)

Ints: Any = wp.array(dtype=int)
Reals: Any = wp.array(dtype=float)
Vectors: Any = wp.array(dtype=wp.vec3)


@wp.struct
class Grid:
    """To sort: `count` each point, `accumulate`, and `place` each point."""

    origin: wp.vec3
    per_length: wp.vec3
    shape: wp.vec3i
    radius_squared: float
    position: Vectors  # in cell order
    counts: Ints
    first: Ints
    cell: Ints
    rank: Ints


def make_grid(cells: Cells, points: int) -> Grid:
    grid = Grid()
    grid.origin, grid.per_length = wp.vec3(cells.origin), wp.vec3(cells.per_length)
    grid.shape, grid.radius_squared = wp.vec3i(cells.shape), cells.radius**2
    grid.position = wp.zeros(points, dtype=wp.vec3)
    grid.counts, grid.first = wp.zeros(len(cells), dtype=int), wp.zeros(len(cells), dtype=int)
    grid.cell, grid.rank = wp.zeros(points, dtype=int), wp.zeros(points, dtype=int)
    return grid


@wp.func
def unsigned(index: int) -> int:
    """Shows the compiler that an index is not negative, so that it drops Warp's code to count from the end."""
    return index & 0x7FFFFFFF


@wp.func
def cell_of(grid: Grid, position: wp.vec3) -> int:
    index = wp.cw_mul(position - grid.origin, grid.per_length)
    return (int(index[2]) * grid.shape[1] + int(index[1])) * grid.shape[0] + int(index[0])


@wp.func
def count(grid: Grid, point: int, position: wp.vec3) -> None:
    cell = cell_of(grid, position)
    grid.cell[point] = cell
    grid.rank[point] = wp.atomic_add(grid.counts, cell, 1)


def accumulate(grid: Grid) -> None:
    wp.utils.array_scan(grid.counts, grid.first, inclusive=False)
    grid.counts.zero_()


@wp.func
def place(grid: Grid, point: int, position: wp.vec3) -> int:
    """Returns the point's index in cell order."""
    index = grid.first[grid.cell[point]] + grid.rank[point]
    grid.position[index] = position
    return index


@wp.func
def run(grid: Grid, cell: int, number: int) -> tuple[int, int]:
    """One of the ranges of points around a cell."""
    middle = cell + ((number // 3 - 1) * grid.shape[1] + number % 3 - 1) * grid.shape[0]
    return grid.first[unsigned(middle - SLICES)], grid.first[unsigned(middle + SLICES + 1)]


@wp.func
def list_neighbours(grid: Grid, position: wp.vec3, entries: Ints, end: int, last: int) -> int:
    """Appends to `entries` from `end`, never writing past `last`, and returns the new end.

    Every candidate is written and only neighbours are kept, since a branch here is mispredicted too often.
    """
    cell = cell_of(grid, position)
    for number in range(RUNS):
        j, stop = run(grid, cell, number)
        while j < stop:
            entries[unsigned(wp.min(end, last))] = j
            end += int(wp.length_sq(position - grid.position[unsigned(j)]) < grid.radius_squared)
            j += 1
    return wp.min(end, last)


@wp.kernel
def count_all(grid: Grid, positions: Vectors) -> None:
    i = wp.tid()
    count(grid, i, positions[i])


@wp.kernel
def place_all(grid: Grid, positions: Vectors) -> None:
    i = wp.tid()
    place(grid, i, positions[i])


def static_grid(cells: Cells, positions: Vectors) -> Grid:
    grid = make_grid(cells, len(positions))
    wp.launch(count_all, len(positions), [grid, positions])
    accumulate(grid)
    wp.launch(place_all, len(positions), [grid, positions])
    return grid
