"""A step of the fountain on Warp's tape, for every world at once.

Warp does not replay a dynamic loop on the way back, so no kernel uses a sum that it made in one. Nor does it save
overwritten values, so every step has arrays of its own. The search for neighbours is not differentiated.
"""

# mypy: disable-error-code="untyped-decorator, operator, index, arg-type", warn-return-any=False

from typing import Any

import warp as wp

from .cells import Cells
from .fountain import Fountain
from .warp_grid import (
    MODULE_OPTIONS,
    Grid,
    Ints,
    Reals,
    Vectors,
    accumulate,
    count,
    list_neighbours,
    make_grid,
    place,
    unsigned,
)

TAPE_OPTIONS = {**MODULE_OPTIONS, "enable_backward": True}
wp.set_module_options(TAPE_OPTIONS)

# The room for a world's lists, per particle. The mean over a world peaks near 31.
MEAN_NEIGHBOURS = 48

Ranges: Any = wp.array(dtype=wp.vec2i)


def differentiable(shape: int | tuple[int, int], dtype: type = float) -> Any:
    return wp.zeros(shape, dtype=dtype, requires_grad=True)


class Frame:
    """What one step leaves behind. The particles of a world are contiguous, and in cell order unless drifted."""

    def __init__(self, particles: int, worlds: int) -> None:
        self.drifted_position, self.drifted_velocity = (differentiable(particles, wp.vec3) for _ in range(2))
        self.position, self.velocity, self.acceleration = (differentiable(particles, wp.vec3) for _ in range(3))
        self.density, self.thrust = differentiable(particles), differentiable(particles)  # rho / rho0, rho0 p / rho^2
        self.destination = wp.empty(particles, dtype=int)
        self.neighbours = wp.empty(particles * MEAN_NEIGHBOURS, dtype=int)
        self.lists = wp.empty(particles, dtype=wp.vec2i)
        self.nearest = wp.empty(worlds, dtype=int)


def make_sorting(fountain: Fountain, pitch: float) -> tuple[Any, ...]:
    """The worlds stand in one grid, `pitch` apart along z."""
    per_world = len(fountain.start)

    @wp.func
    def in_grid(positions: Vectors, i: int) -> wp.vec3:
        return positions[i] + wp.vec3(0.0, 0.0, pitch * float(i // per_world))

    @wp.kernel(enable_backward=False)
    def count_particles(grid: Grid, positions: Vectors) -> None:
        i = wp.tid()
        count(grid, i, in_grid(positions, i))

    @wp.kernel(enable_backward=False)
    def place_particles(grid: Grid, positions: Vectors, destination: Ints) -> None:
        i = wp.tid()
        destination[i] = place(grid, i, in_grid(positions, i))

    @wp.kernel(enable_backward=False)
    def find_neighbours(grid: Grid, neighbours: Ints, lists: Ranges) -> None:
        """A world to a thread, so that its lists are packed."""
        first = wp.tid() * per_world
        end, last = first * MEAN_NEIGHBOURS, (first + per_world) * MEAN_NEIGHBOURS - 1
        for i in range(first, first + per_world):
            begin = end
            end = list_neighbours(grid, grid.position[i], neighbours, begin, last)
            lists[i] = wp.vec2i(begin, end)

    return count_particles, place_particles, find_neighbours


def make_passes(fountain: Fountain) -> tuple[Any, ...]:
    """The kernels on the tape, in order. What they capture here is constant to the compiler."""
    per_world, dt, gravity = len(fountain.start), fountain.time_step, wp.vec3(fountain.gravity)
    low, high = wp.vec3(fountain.clearance), wp.vec3(fountain.size) - wp.vec3(fountain.clearance)
    jet_min, jet_max, restitution = wp.vec3(fountain.jet_min), wp.vec3(fountain.jet_max), fountain.restitution
    inverse_radius, stiffness, viscosity = 1 / fountain.radius, fountain.stiffness, fountain.viscosity
    weight_scale, slope_scale = fountain.kernel_scales

    @wp.func
    def rebound(position: float, velocity: float, axis: int) -> float:
        leaving = (position < low[axis] and velocity < 0.0) or (position > high[axis] and velocity > 0.0)
        return wp.where(leaving, -restitution, 1.0) * velocity

    @wp.kernel
    def kick_and_drift(
        x: Vectors, v: Vectors, a: Vectors, pushes: Vectors, drifted_x: Vectors, drifted_v: Vectors
    ) -> None:
        i = wp.tid()
        start, velocity = x[i], v[i] + dt * a[i]
        if wp.min(wp.min(start - jet_min, jet_max - start)) > 0.0:
            velocity += dt * pushes[i // per_world]
        end = start + dt * velocity
        drifted_x[i] = wp.min(wp.max(end, low), high)
        drifted_v[i] = wp.vec3(
            rebound(end[0], velocity[0], 0), rebound(end[1], velocity[1], 1), rebound(end[2], velocity[2], 2)
        )

    @wp.kernel
    def move_into_order(destination: Ints, drifted_x: Vectors, drifted_v: Vectors, x: Vectors, v: Vectors) -> None:
        i = wp.tid()
        j = unsigned(destination[i])
        x[j] = drifted_x[i]
        v[j] = drifted_v[i]

    @wp.kernel
    def sum_density(neighbours: Ints, lists: Ranges, x: Vectors, density: Reals) -> None:
        i = wp.tid()
        position, own, total = x[i], lists[i], wp.float32(0.0)
        for k in range(own[0], own[1]):
            offset = position - x[unsigned(neighbours[unsigned(k)])]
            rest = 1.0 - wp.length_sq(offset) * (inverse_radius * inverse_radius)
            total += rest * rest * rest
        density[i] = weight_scale * total

    @wp.kernel
    def find_thrust(density: Reals, thrust: Reals) -> None:
        i = wp.tid()
        clamped = wp.max(density[i], 1.0)
        thrust[i] = stiffness * (clamped - 1.0) / (clamped * clamped)

    @wp.kernel
    def accelerate(neighbours: Ints, lists: Ranges, x: Vectors, v: Vectors, thrust: Reals, a: Vectors) -> None:
        i = wp.tid()
        position, velocity, own_thrust, own, total = x[i], v[i], thrust[i], lists[i], wp.vec3()
        for k in range(own[0], own[1]):
            j = unsigned(neighbours[unsigned(k)])
            offset = position - x[j]
            # The floor rounds off the spike. Squared lengths keep its adjoint finite for the particle itself.
            q = wp.sqrt(wp.length_sq(offset) + 1e-20) * inverse_radius
            slope = (1.0 - q) * (1.0 - q) / wp.max(q, 0.1)
            total += slope * ((own_thrust + thrust[j]) * offset - (2.0 * viscosity) * (velocity - v[j]))
        a[i] = gravity + slope_scale * total

    return kick_and_drift, move_into_order, sum_density, find_thrust, accelerate


class Stepper:
    def __init__(self, fountain: Fountain) -> None:
        x, y, z = fountain.size
        pitch = z + 1.01 * fountain.radius
        self.worlds, self.particles = fountain.worlds, fountain.worlds * len(fountain.start)
        self.grid = make_grid(Cells.covering((0, 0, 0), (x, y, self.worlds * pitch), fountain.radius), self.particles)
        self.sorting, self.passes = make_sorting(fountain, pitch), make_passes(fountain)

    def step(self, old: Frame, pushes: Vectors, new: Frame) -> None:
        kick_and_drift, move_into_order, sum_density, find_thrust, accelerate = self.passes
        size, lists = self.particles, [new.neighbours, new.lists]
        drifted = [new.drifted_position, new.drifted_velocity]
        wp.launch(kick_and_drift, size, [old.position, old.velocity, old.acceleration, pushes], drifted)
        self.search(new)
        wp.launch(move_into_order, size, [new.destination, *drifted], [new.position, new.velocity])
        wp.launch(sum_density, size, [*lists, new.position], [new.density])
        wp.launch(find_thrust, size, [new.density], [new.thrust])
        wp.launch(accelerate, size, [*lists, new.position, new.velocity, new.thrust], [new.acceleration])

    def search(self, frame: Frame) -> None:
        count_particles, place_particles, find_neighbours = self.sorting
        grid, positions = self.grid, frame.drifted_position
        wp.launch(count_particles, self.particles, [grid, positions], record_tape=False)
        accumulate(grid)
        wp.launch(place_particles, self.particles, [grid, positions, frame.destination], record_tape=False)
        wp.launch(find_neighbours, self.worlds, [grid, frame.neighbours, frame.lists], record_tape=False)
