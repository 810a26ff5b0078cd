"""Krene's SPH step in Warp, whose CPU back end uses one thread."""

# mypy: disable-error-code="untyped-decorator, operator"

from typing import Any

import numpy as np
import warp as wp

from . import sph_trial
from .cells import RUNS
from .sph_flow import Flow, State
from .warp_grid import (
    MODULE_OPTIONS,
    Grid,
    Ints,
    Reals,
    accumulate,
    cell_of,
    count,
    list_neighbours,
    make_grid,
    place,
    run,
    static_grid,
    unsigned,
)

wp.set_module_options(MODULE_OPTIONS)


@wp.struct
class Particle:
    position: wp.vec3
    compression: float
    velocity: wp.vec3
    acceleration: wp.vec3
    id: int


@wp.struct
class Drifted:
    """What continuity needs of a neighbour."""

    velocity: wp.vec3
    compression: float


@wp.struct
class Sample:
    """What the forces need of a neighbour."""

    velocity: wp.vec3
    thrust: float  # rho0 p / rho^2


Particles: Any = wp.array(dtype=Particle)
DriftedArray: Any = wp.array(dtype=Drifted)
Samples: Any = wp.array(dtype=Sample)


@wp.struct
class Fields:
    """All but `particles` are in cell order."""

    particles: Particles
    fluid: Grid
    ids: Ints
    drifted: DriftedArray
    samples: Samples
    compression: Reals
    neighbours: Ints
    fluid_end: Ints
    wall_end: Ints  # A particle's wall neighbours follow its fluid ones.
    walls: Grid
    wall_samples: Samples
    wet: Ints


def make_fields(flow: Flow) -> Fields:
    size, wall_size = len(flow.start), len(flow.walls)
    fields = Fields()
    fields.particles = wp.zeros(size, dtype=Particle)
    particles = fields.particles.numpy()
    particles["position"], particles["velocity"] = flow.start.position, flow.start.velocity
    particles["compression"], particles["id"] = flow.start.density / flow.density - 1, np.arange(size)

    fields.fluid = make_grid(flow.cells, size)
    fields.ids, fields.fluid_end, fields.wall_end = (wp.zeros(size, dtype=int) for _ in range(3))
    fields.drifted = wp.zeros(size, dtype=Drifted)
    fields.samples = wp.zeros(size, dtype=Sample)
    fields.compression = wp.zeros(size, dtype=float)
    fields.neighbours = wp.zeros(size * flow.most_neighbours, dtype=int)
    fields.walls = static_grid(flow.cells, wp.array(flow.walls, dtype=wp.vec3))
    fields.wall_samples = wp.zeros(wall_size, dtype=Sample)
    fields.wet = wp.zeros(wall_size, dtype=int)
    return fields


def make_passes(flow: Flow) -> tuple[Any, ...]:
    """The kernels of a step, in order. What they capture here is constant to the compiler."""
    size, gravity = wp.vec3(flow.size), wp.vec3(flow.gravity)
    low, high = map(wp.vec3, flow.bounds)
    radius, inverse_radius, capacity = flow.radius, 1 / flow.radius, flow.most_neighbours
    weight_scale, slope_scale = flow.kernel_scales
    stiffness, exponent = flow.stiffness, flow.exponent
    viscosity, damping, diffusion = flow.viscosity, flow.damping, flow.diffusion
    bulk_viscosity = 0.0 if flow.summation else flow.bulk_viscosity
    hydrostatic_gradient = gravity / stiffness

    @wp.func
    def weight(offset: wp.vec3) -> float:
        q = wp.length(offset) * inverse_radius
        rest, inner = wp.max(1.0 - q, 0.0), wp.max(0.5 - q, 0.0)
        if wp.static(flow.cubic):
            return weight_scale * (rest * rest * rest - 4.0 * inner * inner * inner)
        return weight_scale * (rest * rest) * (rest * rest) * (1.0 + 4.0 * q)

    @wp.func
    def slope(offset: wp.vec3) -> float:
        q = wp.length(offset) * inverse_radius
        rest, inner = wp.max(1.0 - q, 0.0), wp.max(0.5 - q, 0.0)
        if wp.static(flow.cubic):
            return -slope_scale * (rest * rest - 4.0 * inner * inner) / wp.max(q, 1e-9)
        return -slope_scale * rest * rest * rest

    @wp.kernel
    def kick_and_drift(f: Fields, dt: float, late: float) -> None:
        i = wp.tid()
        velocity = f.particles[i].velocity + (dt - late) * f.particles[i].acceleration
        position = f.particles[i].position + dt * velocity
        for a in range(3):
            if (position[a] < low[a] and velocity[a] < 0.0) or (position[a] > high[a] and velocity[a] > 0.0):
                velocity[a] = 0.0
            position[a] = wp.clamp(position[a], low[a], high[a])
        f.particles[i].position = position
        f.particles[i].velocity = velocity
        count(f.fluid, i, position)

    @wp.kernel
    def move_into_order(f: Fields, late: float) -> None:
        i = wp.tid()
        particle = f.particles[i]
        j = place(f.fluid, i, particle.position)
        f.ids[j] = particle.id
        f.drifted[j] = Drifted(particle.velocity, particle.compression)
        f.samples[j].velocity = particle.velocity + late * particle.acceleration

    @wp.func
    def find_neighbours(f: Fields, i: int) -> None:
        position = f.fluid.position[i]
        last = (i + 1) * capacity - 1
        end = list_neighbours(f.fluid, position, f.neighbours, i * capacity, last)
        f.fluid_end[i] = end
        if wp.min(wp.min(position, size - position)) < radius:
            end = list_neighbours(f.walls, position, f.neighbours, end, last)
        f.wall_end[i] = end

    @wp.kernel
    def find_pressure(f: Fields, dt: float) -> None:
        i = wp.tid()
        find_neighbours(f, i)
        position, own = f.fluid.position[i], f.drifted[i]
        k, fluid_end, wall_end = i * capacity, f.fluid_end[i], f.wall_end[i]
        total = wp.float32(0.0)
        while k < fluid_end:
            j = unsigned(f.neighbours[unsigned(k)])
            offset = position - f.fluid.position[j]
            if wp.static(flow.summation):
                total += weight(offset)
            else:
                other = f.drifted[j]
                velocity = own.velocity - other.velocity
                offset -= 0.5 * dt * velocity
                excess = own.compression - other.compression - wp.dot(hydrostatic_gradient, offset)
                total += slope(offset) * (wp.dot(velocity, offset) + 2.0 * diffusion * excess)
            k += 1
        from_walls = wp.float32(0.0)
        while k < wall_end:
            j = unsigned(f.neighbours[unsigned(k)])
            f.wet[j] = 1
            offset = position - f.walls.position[j]
            if wp.static(flow.summation):
                total += weight(offset)
            else:
                offset -= 0.5 * dt * own.velocity
                from_walls += slope(offset) * wp.dot(own.velocity, offset)
            k += 1
        if wp.static(not flow.summation):
            slack = wp.max(own.compression + dt * total, 0.0)
            total += wp.max(from_walls, wp.where(dt > 0.0, -slack / dt, 0.0))

        compression = wp.where(wp.static(flow.summation), wp.max(total - 1.0, 0.0), own.compression + dt * total)
        density, series = 1.0 + compression, 1.0
        for _ in range(1, exponent):
            series = series * density + 1.0
        f.compression[i] = compression
        pressure = stiffness / float(exponent) * compression * series + bulk_viscosity * total
        f.samples[i].thrust = pressure / (density * density)

    @wp.kernel
    def extrapolate_to_walls(f: Fields) -> None:
        i = wp.tid()
        if f.wet[i] == 0:
            return
        position = f.walls.position[i]
        cell = cell_of(f.fluid, position)
        weights, pressure, velocity = wp.float32(0.0), wp.float32(0.0), wp.vec3()
        for number in range(RUNS):
            k, stop = run(f.fluid, cell, number)
            while k < stop:
                j = unsigned(k)
                offset = position - f.fluid.position[j]
                share, density = weight(offset), 1.0 + f.compression[j]
                weights += share
                pressure += share * density * (f.samples[j].thrust * density + wp.dot(gravity, offset))
                velocity += share * f.samples[j].velocity
                k += 1
        mean = 1.0 / wp.max(weights, 1e-12)
        pressure *= mean
        wall_density = 1.0 + wp.max(pressure, 0.0) / stiffness
        f.wall_samples[i] = Sample(-mean * velocity, pressure / (wall_density * wall_density))
        f.wet[i] = 0

    @wp.kernel
    def accelerate(f: Fields, late: float) -> None:
        i = wp.tid()
        position, own = f.fluid.position[i], f.samples[i]
        k, fluid_end, wall_end = i * capacity, f.fluid_end[i], f.wall_end[i]
        acceleration = wp.vec3(gravity)
        while k < fluid_end:
            j = unsigned(f.neighbours[unsigned(k)])
            offset, other = position - f.fluid.position[j], f.samples[j]
            velocity = own.velocity - other.velocity
            strain_rate = wp.dot(velocity, offset) / wp.max(wp.length_sq(offset), 1e-24)
            radial = damping * strain_rate - (own.thrust + other.thrust)
            acceleration += slope(offset) * (radial * offset + 2.0 * viscosity * velocity)
            k += 1
        while k < wall_end:
            j = unsigned(f.neighbours[unsigned(k)])
            offset, wall = position - f.walls.position[j], f.wall_samples[j]
            drag = 2.0 * viscosity * (own.velocity - wall.velocity)
            acceleration += slope(offset) * (drag - wp.max(own.thrust + wall.thrust, 0.0) * offset)
            k += 1
        velocity = f.drifted[i].velocity + late * acceleration
        f.particles[i] = Particle(position, f.compression[i], velocity, acceleration, f.ids[i])

    return kick_and_drift, move_into_order, find_pressure, extrapolate_to_walls, accelerate


class Solver:
    def __init__(self, flow: Flow, _threads: int) -> None:
        wp.set_device("cpu")
        self.flow = flow
        self.fields = make_fields(flow)
        self.passes = make_passes(flow)
        self.advance(0.0, 0.0)  # A step of no length finds the first forces.

    def step(self) -> None:
        self.advance(self.flow.time_step, self.flow.late)

    def state(self) -> State:
        particles = self.fields.particles.numpy()
        density = self.flow.density * (1 + particles["compression"])
        return State(particles["position"], particles["velocity"], density).by_id(particles["id"])

    def advance(self, dt: float, late: float) -> None:
        kick_and_drift, move_into_order, find_pressure, extrapolate_to_walls, accelerate = self.passes
        fields, size = self.fields, len(self.flow.start)
        wp.launch(kick_and_drift, size, [fields, dt, late])
        accumulate(fields.fluid)
        wp.launch(move_into_order, size, [fields, late])
        wp.launch(find_pressure, size, [fields, dt])
        wp.launch(extrapolate_to_walls, len(self.flow.walls), [fields])
        wp.launch(accelerate, size, [fields, late])


if __name__ == "__main__":
    sph_trial.main(Solver)
