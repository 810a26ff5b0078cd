"""Krene's SPH step in Taichi. The flow's settings are constants to the compiler, and a step is one launch."""

# mypy: disable-error-code="untyped-decorator"

import numpy as np
import taichi as ti
from taichi.math import ivec2, vec3

from . import sph_trial
from .cells import RUNS
from .sph_flow import Flow, State
from .taichi_grid import Grid, Template

Particle = ti.types.struct(position=vec3, compression=float, velocity=vec3, acceleration=vec3, id=int)
Drifted = ti.types.struct(velocity=vec3, compression=float)  # what continuity needs of a neighbour
Sample = ti.types.struct(velocity=vec3, thrust=float)  # what the forces need; thrust is rho0 p / rho^2


@ti.data_oriented
class Solver:
    def __init__(self, flow: Flow, threads: int) -> None:
        ti.init(ti.cpu, cpu_max_num_threads=threads, default_fp=ti.f32, fast_math=True, offline_cache=False)
        self.flow = flow
        size, wall_size = len(flow.start), len(flow.walls)
        self.particles = Particle.field(shape=size)

        # These are in cell order.
        self.fluid = Grid(flow.cells, size)
        self.ids = ti.field(int, size)
        self.drifted = Drifted.field(shape=size)
        self.samples = Sample.field(shape=size)
        self.compression = ti.field(float, size)
        self.neighbours = ti.field(int, size * flow.most_neighbours)
        self.list_ends = ti.field(ivec2, size)  # of the fluid neighbours, and of the wall ones after them
        self.walls = Grid(flow.cells, wall_size)
        self.wall_samples = Sample.field(shape=wall_size)
        self.wet = ti.field(ti.i8, wall_size)

        wall_positions = ti.field(vec3, wall_size)
        wall_positions.from_numpy(flow.walls)
        self.sort_walls(wall_positions)
        self.particles.position.from_numpy(flow.start.position)
        self.particles.velocity.from_numpy(flow.start.velocity)
        self.particles.compression.from_numpy(flow.start.density / flow.density - 1)
        self.particles.id.from_numpy(np.arange(size, dtype=np.int32))
        self.advance(0, 0)  # A step of no length finds the first forces.

    def step(self) -> None:
        self.advance(self.flow.time_step, self.flow.late)
        ti.sync()

    def state(self) -> State:
        fields = self.particles.to_numpy()
        density = self.flow.density * (1 + fields["compression"])
        return State(fields["position"], fields["velocity"], density).by_id(fields["id"])

    # Taichi refuses `-> None` on a kernel.
    @ti.kernel
    def sort_walls(self, positions: Template):  # type: ignore[no-untyped-def]
        for i in positions:
            self.walls.count(i, positions[i])
        self.walls.accumulate()
        for i in positions:
            self.walls.place(i, positions[i])

    @ti.kernel
    def advance(self, dt: float, late: float):  # type: ignore[no-untyped-def]
        self.fluid.clear()
        for i in self.ids:
            self.kick_and_drift(i, dt, late)
        self.fluid.accumulate()
        for i in self.ids:
            self.move_into_order(i, late)
        for i in self.ids:
            self.find_neighbours(i)
            self.find_pressure(i, dt)
        for i in self.wet:
            if self.wet[i]:
                self.extrapolate_to_wall(i)
        for i in self.ids:
            self.accelerate(i, late)

    @ti.func
    def kick_and_drift(self, i: int, dt: float, late: float) -> None:
        low, high = vec3(self.flow.bounds[0]), vec3(self.flow.bounds[1])
        velocity = self.particles[i].velocity + (dt - late) * self.particles[i].acceleration
        position = self.particles[i].position + dt * velocity
        leaving = ((position < low) & (velocity < 0)) | ((position > high) & (velocity > 0))
        self.particles[i].velocity = ti.select(leaving, 0.0, velocity)
        self.particles[i].position = ti.math.clamp(position, low, high)
        self.fluid.count(i, self.particles[i].position)

    @ti.func
    def move_into_order(self, i: int, late: float) -> None:
        particle = self.particles[i]
        j = self.fluid.place(i, particle.position)
        self.ids[j] = particle.id
        self.drifted[j] = Drifted(particle.velocity, particle.compression)
        self.samples[j].velocity = particle.velocity + late * particle.acceleration

    @ti.func
    def find_neighbours(self, i: int) -> None:
        position = self.fluid.position[i]
        begin = i * self.flow.most_neighbours
        last = begin + self.flow.most_neighbours - 1
        ends = ivec2(self.fluid.list_neighbours(position, self.neighbours, begin, last))
        if ti.min(position, vec3(self.flow.size) - position).min() < self.flow.radius:
            ends[1] = self.walls.list_neighbours(position, self.neighbours, ends[0], last)
        self.list_ends[i] = ends

    @ti.func
    def find_pressure(self, i: int, dt: float) -> None:
        position, own, ends = self.fluid.position[i], self.drifted[i], self.list_ends[i]
        total = 0.0
        for k in range(i * self.flow.most_neighbours, ends[0]):
            j = self.neighbours[k]
            offset = position - self.fluid.position[j]
            if ti.static(self.flow.summation):
                total += self.weight(offset)
            else:
                velocity = own.velocity - self.drifted[j].velocity
                offset -= 0.5 * dt * velocity
                hydrostatic = offset.dot(vec3(self.flow.gravity) / self.flow.stiffness)
                excess = own.compression - self.drifted[j].compression - hydrostatic
                total += self.slope(offset) * (velocity.dot(offset) + 2 * self.flow.diffusion * excess)
        from_walls = 0.0
        for k in range(ends[0], ends[1]):
            j = self.neighbours[k]
            self.wet[j] = ti.i8(1)
            offset = position - self.walls.position[j]
            if ti.static(self.flow.summation):
                total += self.weight(offset)
            else:
                offset -= 0.5 * dt * own.velocity
                from_walls += self.slope(offset) * own.velocity.dot(offset)
        if ti.static(not self.flow.summation):
            slack = ti.max(own.compression + dt * total, 0.0)
            total += ti.max(from_walls, -slack / dt if dt > 0 else 0.0)

        compression = ti.max(total - 1, 0.0) if ti.static(self.flow.summation) else own.compression + dt * total
        series = 1.0
        for _ in ti.static(range(self.flow.exponent - 1)):
            series = series * (1 + compression) + 1
        self.compression[i] = compression
        pressure = self.flow.stiffness / self.flow.exponent * compression * series
        if ti.static(not self.flow.summation):
            pressure += self.flow.bulk_viscosity * total
        self.samples[i].thrust = pressure / (1 + compression) ** 2

    @ti.func
    def extrapolate_to_wall(self, i: int) -> None:
        position = self.walls.position[i]
        cell = self.fluid.cell_of(position)
        weights, pressure, velocity = 0.0, 0.0, vec3(0)
        for number in range(RUNS):
            run = self.fluid.run(cell, number)
            for j in range(run[0], run[1]):
                offset = position - self.fluid.position[j]
                weight, density = self.weight(offset), 1 + self.compression[j]
                weights += weight
                pressure += weight * density * (self.samples[j].thrust * density + offset.dot(vec3(self.flow.gravity)))
                velocity += weight * self.samples[j].velocity
        mean = 1 / ti.max(weights, 1e-12)
        pressure *= mean
        self.wall_samples[i] = Sample(
            -mean * velocity, pressure / (1 + ti.max(pressure, 0.0) / self.flow.stiffness) ** 2
        )
        self.wet[i] = ti.i8(0)

    @ti.func
    def accelerate(self, i: int, late: float) -> None:
        position, own, ends = self.fluid.position[i], self.samples[i], self.list_ends[i]
        acceleration = vec3(self.flow.gravity)
        for k in range(i * self.flow.most_neighbours, ends[0]):
            j = self.neighbours[k]
            offset, velocity = position - self.fluid.position[j], own.velocity - self.samples[j].velocity
            strain_rate = velocity.dot(offset) / ti.max(offset.norm_sqr(), 1e-24)
            radial = self.flow.damping * strain_rate - (own.thrust + self.samples[j].thrust)
            acceleration += self.slope(offset) * (radial * offset + 2 * self.flow.viscosity * velocity)
        for k in range(ends[0], ends[1]):
            j = self.neighbours[k]
            offset, wall = position - self.walls.position[j], self.wall_samples[j]
            drag = 2 * self.flow.viscosity * (own.velocity - wall.velocity)
            acceleration += self.slope(offset) * (drag - ti.max(own.thrust + wall.thrust, 0.0) * offset)
        velocity = self.drifted[i].velocity + late * acceleration
        self.particles[i] = Particle(position, self.compression[i], velocity, acceleration, self.ids[i])

    @ti.func
    def weight(self, offset: vec3) -> float:
        q = offset.norm() * (1 / self.flow.radius)
        rest, inner = ti.max(1 - q, 0.0), ti.max(0.5 - q, 0.0)
        shape = rest**3 - 4 * inner**3 if ti.static(self.flow.cubic) else rest**4 * (1 + 4 * q)
        return self.flow.kernel_scales[0] * shape

    @ti.func
    def slope(self, offset: vec3) -> float:
        q = offset.norm() * (1 / self.flow.radius)
        rest, inner = ti.max(1 - q, 0.0), ti.max(0.5 - q, 0.0)
        shape = (rest**2 - 4 * inner**2) / ti.max(q, 1e-9) if ti.static(self.flow.cubic) else rest**3
        return -self.flow.kernel_scales[1] * shape


if __name__ == "__main__":
    sph_trial.main(Solver)
