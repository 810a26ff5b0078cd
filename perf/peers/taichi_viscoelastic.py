"""Krene's viscoelastic step in Taichi, without springs or stickiness. A step is one launch."""

# mypy: disable-error-code="untyped-decorator"

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import taichi as ti
from taichi.math import vec2, vec3

from .cells import Cells
from .harness import load_motions, median_rate, report
from .sph_flow import Floats
from .taichi_grid import Grid

Particle = ti.types.struct(position=vec3, velocity=vec3, acceleration=vec3, id=int)
Sample = ti.types.struct(velocity=vec3, pressures=vec2)

MOST_NEIGHBOURS = 64


@ti.data_oriented
class Solver:
    def __init__(self, constants: SimpleNamespace, start: Floats, threads: int) -> None:
        ti.init(ti.cpu, cpu_max_num_threads=threads, default_fp=ti.f32, fast_math=True, offline_cache=False)
        self.k = constants
        size, margin = len(start), constants.radius
        self.particles = Particle.field(shape=size)
        high = tuple(side + margin for side in constants.size)
        self.grid = Grid(Cells.covering((-margin, -margin, -margin), high, constants.radius), size)

        # These are in cell order.
        self.actual = ti.field(vec3, size)
        self.ids = ti.field(int, size)
        self.samples = Sample.field(shape=size)
        self.neighbours = ti.field(int, size * MOST_NEIGHBOURS)
        self.list_ends = ti.field(int, size)

        self.particles.position.from_numpy(start[:, 0].copy())
        self.particles.velocity.from_numpy(start[:, 1].copy())
        self.particles.id.from_numpy(np.arange(size, dtype=np.int32))
        self.advance(0)  # A step of no length finds the first forces.

    def step(self) -> None:
        self.advance(self.k.step)
        ti.sync()

    def velocities(self) -> Floats:
        fields = self.particles.to_numpy()
        return fields["velocity"][np.argsort(fields["id"])]

    @ti.kernel
    def advance(self, dt: float):  # type: ignore[no-untyped-def]
        self.grid.clear()
        for i in self.ids:
            self.move(i, dt)
        self.grid.accumulate()
        for i in self.ids:
            particle = self.particles[i]
            place = self.grid.place(i, particle.position + self.k.step * particle.velocity)
            self.actual[place], self.ids[place] = particle.position, particle.id
            self.samples[place].velocity = particle.velocity
        for i in self.ids:
            self.find_pressures(i)
        for i in self.ids:
            self.relax(i)

    @ti.func
    def move(self, i: int, dt: float) -> None:
        position = self.particles[i].position
        velocity = self.particles[i].velocity + dt * self.particles[i].acceleration
        low, high = vec3(self.k.clearance), vec3(self.k.size) - self.k.clearance
        for a in ti.static(range(3)):
            gap = ti.max(ti.min(position[a] - low[a], high[a] - position[a]), 0)
            if gap < self.k.clearance and dt > 0:
                normal_part = velocity[a]
                velocity *= 1 - self.k.friction * (1 - gap / self.k.clearance)
                velocity[a] = normal_part
        position += dt * velocity
        leaving = ((position < low) & (velocity < 0)) | ((position > high) & (velocity > 0))
        position, velocity = ti.math.clamp(position, low, high), ti.select(leaving, 0.0, velocity)
        self.particles[i].position, self.particles[i].velocity = position, velocity
        self.grid.count(i, position + self.k.step * velocity)

    @ti.func
    def find_pressures(self, i: int) -> None:
        position, first = self.grid.position[i], i * MOST_NEIGHBOURS
        end = self.grid.list_neighbours(position, self.neighbours, first, first + MOST_NEIGHBOURS - 1)
        self.list_ends[i] = end
        density, near = -1.0, -1.0
        for entry in range(first, end):
            w = 1 - (position - self.grid.position[self.neighbours[entry]]).norm() / self.k.radius
            density += w * w
            near += w * w * w
        pressure = self.k.stiffness * (density - self.k.rest_density)
        pressure *= ti.select(pressure < 0, self.k.cohesion, 1.0)
        self.samples[i].pressures = vec2(pressure, self.k.near_stiffness * near)

    @ti.func
    def relax(self, i: int) -> None:
        position, own = self.grid.position[i], self.samples[i]
        acceleration = vec3(0, 0, -9.81)
        for entry in range(i * MOST_NEIGHBOURS, self.list_ends[i]):
            j = self.neighbours[entry]
            offset, other = position - self.grid.position[j], self.samples[j]
            squared = offset.norm_sqr()
            inverse = ti.rsqrt(squared + 1e-18)
            w = 1 - squared * inverse / self.k.radius
            approach = ti.max((other.velocity - own.velocity).dot(offset) * inverse, 0)
            viscosity = ti.min(self.k.linear_viscosity + self.k.quadratic_viscosity * approach, self.k.most_viscosity)
            pressures = own.pressures + other.pressures
            acceleration += 0.5 * w * (pressures.x + w * pressures.y + viscosity * approach) * inverse * offset
        self.particles[i] = Particle(self.actual[i], own.velocity, acceleration, self.ids[i])


def main(flow: str, threads: str, repeats: str) -> None:
    start, expected = load_motions(flow), load_motions(f"{flow}_after_10")[:, 1]
    solver = Solver(SimpleNamespace(**json.loads(Path(f"{flow}.json").read_text())), start, int(threads))
    for _ in range(10):
        solver.step()
    error = np.linalg.norm(solver.velocities() - expected) / np.linalg.norm(expected - start[:, 1])
    rate = median_rate(solver.step, min(max(3_000_000 // len(start), 1), 33), len(start), int(repeats))
    report({"rate": rate, "error": float(error)})


if __name__ == "__main__":
    main(*sys.argv[1:])
