"""Krene's flock step in Warp, in a wrapping cube with no predators."""

# mypy: disable-error-code="untyped-decorator, index"

from typing import Any

import numpy as np
import warp as wp

from . import flock_trial, warp_grid
from .cells import RUNS, SLICES
from .flock_trial import (
    ALIGNMENT,
    COHESION,
    MAX_SPEED,
    MIN_SPEED,
    MOST_NEIGHBOURS,
    MOST_TURN,
    RADIUS,
    RATE,
    SEPARATION,
    SEPARATION_RADIUS,
    SPEED,
    STEP,
    VIEW_OFFSET,
    VIEW_SLOPE,
)
from .sph_flow import Floats
from .warp_grid import Grid, Ints, Vectors, unsigned

wp.set_module_options(warp_grid.MODULE_OPTIONS)

Motions: Any = wp.array(dtype=wp.vec4)  # heading and speed


@wp.func
def heading_of(motion: wp.vec4) -> wp.vec3:
    return wp.vec3(motion[0], motion[1], motion[2])


@wp.kernel
def fly(grid: Grid, side: float, positions: Vectors, motions: Motions) -> None:
    i = wp.tid()
    position = positions[i] + STEP * motions[i][3] * heading_of(motions[i])
    for a in range(3):
        position[a] = wp.min(position[a] - side * wp.floor(position[a] / side), side * (1.0 - 3e-7))
    positions[i] = position
    warp_grid.count(grid, i, position)


@wp.kernel
def move(grid: Grid, positions: Vectors, motions: Motions, ids: Ints, ordered: Motions, ordered_ids: Ints) -> None:
    i = wp.tid()
    place = warp_grid.place(grid, i, positions[i])
    ordered[place] = motions[i]
    ordered_ids[place] = ids[i]


@wp.func
def list_run(grid: Grid, position: wp.vec3, cells: wp.vec2i, entries: Ints, end: int) -> int:
    j, stop = int(grid.first[unsigned(cells[0])]), int(grid.first[unsigned(cells[1])])
    while j < stop:
        entries[unsigned(wp.min(end, MOST_NEIGHBOURS - 1))] = j
        end += int(wp.length_sq(position - grid.position[unsigned(j)]) < RADIUS * RADIUS)
        j += 1
    return end


@wp.func
def list_neighbours(grid: Grid, side: float, position: wp.vec3, entries: Ints) -> int:
    """Across a face the boid is shifted, once for a whole run."""
    width, rows = grid.shape[0], grid.shape[1]
    cell = wp.cw_mul(position, grid.per_length)
    low, high = int(cell[0]) - SLICES, int(cell[0]) + SLICES + 1
    period = wp.vec3(side, 0.0, 0.0)
    end = int(0)  # noqa: UP018, RUF046 - Warp takes a bare literal for a constant
    for number in range(RUNS):
        y, z = int(cell[1]) + number % 3 - 1, int(cell[2]) + number // 3 - 1
        y_turns, z_turns = int(y >= rows) - int(y < 0), int(z >= rows) - int(z < 0)
        row = ((z - z_turns * rows) * rows + y - y_turns * rows) * width
        image = position - side * wp.vec3(0.0, float(y_turns), float(z_turns))
        end = list_run(grid, image, wp.vec2i(row + wp.max(low, 0), row + wp.min(high, width)), entries, end)
        if low < 0:
            end = list_run(grid, image + period, wp.vec2i(row + width + low, row + width), entries, end)
        if high > width:
            end = list_run(grid, image - period, wp.vec2i(row, row + high - width), entries, end)
    return wp.min(end, MOST_NEIGHBOURS - 1)


@wp.kernel
def steer(grid: Grid, side: float, ordered: Motions, entries: Ints, positions: Vectors, motions: Motions) -> None:
    """On a CPU one thread runs the whole launch, so all boids share one list."""
    i = wp.tid()
    position, heading, speed = grid.position[i], heading_of(ordered[i]), ordered[i][3]
    end = list_neighbours(grid, side, position, entries)
    total, offsets, velocities, repulsion = float(0.0), wp.vec3(), wp.vec3(), wp.vec3()  # noqa: UP018
    for entry in range(end):
        j = unsigned(entries[unsigned(entry)])
        offset = position - grid.position[j]
        for a in range(3):
            offset[a] -= side * wp.rint(offset[a] / side)
        squared = wp.length_sq(offset)
        inverse = wp.where(squared > 0.0, 1.0 / wp.sqrt(squared + 1e-18), 0.0)
        seen = wp.clamp(VIEW_OFFSET - VIEW_SLOPE * inverse * wp.dot(offset, heading), 0.0, 1.0)
        weight = wp.where(squared > 0.0, 1.0 - squared / (RADIUS * RADIUS), 0.0) * seen
        total += weight
        offsets += weight * offset
        velocities += weight * ordered[j][3] * heading_of(ordered[j])
        repulsion += wp.max(SEPARATION_RADIUS * inverse - 1.0, 0.0) * inverse * offset
    match = ALIGNMENT / SPEED * (velocities - total * speed * heading)
    steering = (match - COHESION / RADIUS * offsets) / (total + 0.1) + SEPARATION * repulsion
    along = wp.dot(steering, heading)
    across = steering - along * heading
    speed = wp.clamp(speed + RATE * (SPEED * (along + 1.0) - speed), MIN_SPEED, MAX_SPEED)
    heading = wp.normalize(heading + wp.min(RATE, MOST_TURN / wp.sqrt(wp.length_sq(across) + 1e-18)) * across)
    positions[i] = position
    motions[i] = wp.vec4(heading[0], heading[1], heading[2], speed)


class Solver:
    def __init__(self, positions: Floats, velocities: Floats, side: float, _threads: int) -> None:
        wp.set_device("cpu")
        size = len(positions)
        speeds = np.linalg.norm(velocities, axis=1, keepdims=True)
        self.grid = warp_grid.make_grid(flock_trial.wrapping_cells(side), size)
        self.motions = wp.array(np.hstack([velocities / speeds, speeds]), dtype=wp.vec4)
        self.ids = wp.array(np.arange(size), dtype=int)
        self.ordered_ids = wp.zeros_like(self.ids)
        places, ordered = wp.array(positions, dtype=wp.vec3), wp.zeros_like(self.motions)
        entries = wp.zeros(MOST_NEIGHBOURS, dtype=int)
        # Recorded launches spare a small flock most of Python's overhead.
        self.fly, self.move, self.steer = (
            wp.launch(kernel, size, [self.grid, *inputs], record_cmd=True)
            for kernel, inputs in (
                (fly, [side, places, self.motions]),
                (move, [places, self.motions, self.ids, ordered, self.ordered_ids]),
                (steer, [side, ordered, entries, places, self.motions]),
            )
        )

    def step(self) -> None:
        self.fly.launch()
        warp_grid.accumulate(self.grid)
        self.move.launch()
        wp.copy(self.ids, self.ordered_ids)
        self.steer.launch()

    def velocities(self) -> Floats:
        motions: Floats = self.motions.numpy()[np.argsort(self.ids.numpy())]
        return motions[:, :3] * motions[:, 3:]


if __name__ == "__main__":
    flock_trial.main(Solver)
