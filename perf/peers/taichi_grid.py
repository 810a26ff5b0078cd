"""A counting sort into cells, and neighbour lists from it, in Taichi."""

# mypy: disable-error-code="untyped-decorator"

from typing import Any

import taichi as ti
from taichi.math import ivec2, vec3

from .cells import RUNS, SLICES, Cells

Template: Any = ti.template()


@ti.data_oriented
class Grid:
    """To sort: `clear`, `count` each point, `accumulate`, and `place` each point."""

    def __init__(self, cells: Cells, points: int) -> None:
        self.cells = cells
        self.position = ti.field(vec3, points)  # in cell order
        self.first = ti.field(int, len(cells))
        self.row_first = ti.field(int, cells.shape[1] * cells.shape[2])
        self.rank = ti.field(ivec2, points)  # the cell, and the place in it

    @ti.func
    def cell_of(self, position: vec3) -> int:
        index = ti.cast((position - vec3(self.cells.origin)) * vec3(self.cells.per_length), int)
        return (index.z * self.cells.shape[1] + index.y) * self.cells.shape[0] + index.x

    @ti.func
    def clear(self) -> None:
        for cell in self.first:
            self.first[cell] = 0

    @ti.func
    def count(self, point: int, position: vec3) -> None:
        cell = self.cell_of(position)
        self.rank[point] = ivec2(cell, ti.atomic_add(self.first[cell], 1))

    @ti.func
    def accumulate(self) -> None:
        """Turns counts into offsets. Taichi has no scan for CPUs, so this one is parallel over rows of cells."""
        width = ti.static(self.cells.shape[0])
        for row in self.row_first:
            total = 0
            for cell in range(row * width, (row + 1) * width):
                total += self.first[cell]
            self.row_first[row] = total
        for _ in range(1):
            self.scan(self.row_first, 0, self.row_first.shape[0], 0)
        for row in self.row_first:
            self.scan(self.first, row * width, (row + 1) * width, self.row_first[row])

    @ti.func
    def scan(self, counts: Template, begin: int, end: int, total: int) -> None:
        for k in range(begin, end):
            count = counts[k]
            counts[k] = total
            total += count

    @ti.func
    def place(self, point: int, position: vec3) -> int:
        """Returns the point's index in cell order."""
        cell, rank = self.rank[point]
        index = self.first[cell] + rank
        self.position[index] = position
        return index

    @ti.func
    def run(self, cell: int, number: int) -> ivec2:
        """One of the ranges of points around a cell."""
        middle = cell + ((number // 3 - 1) * self.cells.shape[1] + number % 3 - 1) * self.cells.shape[0]
        return ivec2(self.first[middle - SLICES], self.first[middle + SLICES + 1])

    @ti.func
    def list_neighbours(self, position: vec3, entries: Template, end: int, last: int) -> int:
        """Appends to `entries` from `end`, never writing past `last`, and returns the new end.

        Every candidate is written and only neighbours are kept, since a branch here is mispredicted too often.
        """
        cell = self.cell_of(position)
        for number in range(RUNS):
            run = self.run(cell, number)
            for j in range(run[0], run[1]):
                entries[ti.min(end, last)] = j
                end += ti.cast((position - self.position[j]).norm_sqr() < self.cells.radius**2, int)
        return ti.min(end, last)
