"""Krene's flock step in Taichi, in a wrapping cube with no predators. A step is one launch."""

# mypy: disable-error-code="untyped-decorator"

import numpy as np
import taichi as ti
from taichi.math import vec3, vec4

from . import flock_trial as rules
from .cells import RUNS, SLICES
from .sph_flow import Floats
from .taichi_grid import Grid

Boid = ti.types.struct(position=vec3, speed=float, heading=vec3, id=int)

# Each chunk of boids reuses one list, which stays in the first-level cache.
CHUNK = 64


@ti.data_oriented
class Solver:
    def __init__(self, positions: Floats, velocities: Floats, side: float, threads: int) -> None:
        ti.init(ti.cpu, cpu_max_num_threads=threads, default_fp=ti.f32, fast_math=True, offline_cache=False)
        self.side, self.size = side, len(positions)
        self.chunks = -(-self.size // CHUNK)
        self.boids = Boid.field(shape=self.size)
        self.grid = Grid(rules.wrapping_cells(side), self.size)
        self.motion = ti.field(vec4, self.size)  # heading and speed, in cell order
        self.ids = ti.field(int, self.size)
        self.lists = ti.field(int, self.chunks * rules.MOST_NEIGHBOURS)

        speeds = np.linalg.norm(velocities, axis=1)
        self.boids.position.from_numpy(positions)
        self.boids.speed.from_numpy(speeds)
        self.boids.heading.from_numpy(velocities / speeds[:, None])
        self.boids.id.from_numpy(np.arange(self.size, dtype=np.int32))

    def step(self) -> None:
        self.advance()
        ti.sync()

    def velocities(self) -> Floats:
        fields = self.boids.to_numpy()
        velocities: Floats = fields["speed"][:, None] * fields["heading"]
        return velocities[np.argsort(fields["id"])]

    @ti.kernel
    def advance(self):  # type: ignore[no-untyped-def]
        self.grid.clear()
        for i in self.ids:
            position = self.boids[i].position + rules.STEP * self.boids[i].speed * self.boids[i].heading
            position = ti.min(position - self.side * ti.floor(position / self.side), self.side * (1 - 3e-7))
            self.boids[i].position = position
            self.grid.count(i, position)
        self.grid.accumulate()
        for i in self.ids:
            place = self.grid.place(i, self.boids[i].position)
            self.motion[place] = vec4(self.boids[i].heading, self.boids[i].speed)
            self.ids[place] = self.boids[i].id
        ti.loop_config(block_dim=4)
        for chunk in range(self.chunks):
            first = chunk * rules.MOST_NEIGHBOURS
            for i in range(chunk * CHUNK, ti.min((chunk + 1) * CHUNK, self.size)):
                self.steer(i, first, self.list_neighbours(self.grid.position[i], first))

    @ti.func
    def list_run(self, position: vec3, low: int, high: int, end: int, last: int) -> int:
        for j in range(self.grid.first[low], self.grid.first[high]):
            self.lists[ti.min(end, last)] = j
            end += ti.cast((position - self.grid.position[j]).norm_sqr() < rules.RADIUS**2, int)
        return end

    @ti.func
    def list_neighbours(self, position: vec3, end: int) -> int:
        """Across a face the boid is shifted, once for a whole run."""
        width, rows = ti.static(self.grid.cells.shape[:2])
        last = end + rules.MOST_NEIGHBOURS - 1
        cell = ti.cast(position * vec3(self.grid.cells.per_length), int)
        for number in range(RUNS):
            y, z = cell.y + number % 3 - 1, cell.z + number // 3 - 1
            y_turns = ti.cast(y >= rows, int) - ti.cast(y < 0, int)
            z_turns = ti.cast(z >= rows, int) - ti.cast(z < 0, int)
            row = ((z - z_turns * rows) * rows + y - y_turns * rows) * width
            image = position - self.side * vec3(0, y_turns, z_turns)
            low, high = cell.x - SLICES, cell.x + SLICES + 1
            end = self.list_run(image, row + ti.max(low, 0), row + ti.min(high, width), end, last)
            if low < 0:
                end = self.list_run(image + vec3(self.side, 0, 0), row + width + low, row + width, end, last)
            if high > width:
                end = self.list_run(image - vec3(self.side, 0, 0), row, row + high - width, end, last)
        return ti.min(end, last)

    @ti.func
    def steer(self, i: int, first: int, end: int) -> None:
        position, heading, speed = self.grid.position[i], self.motion[i].xyz, self.motion[i].w
        total, offsets, velocities, repulsion = 0.0, vec3(0), vec3(0), vec3(0)
        for entry in range(first, end):
            j = self.lists[entry]
            offset = position - self.grid.position[j]
            offset = ti.select(ti.abs(offset) > self.side / 2, offset - ti.math.sign(offset) * self.side, offset)
            squared = offset.norm_sqr()
            inverse = ti.select(squared > 0, ti.rsqrt(squared + 1e-18), 0.0)
            seen = ti.math.clamp(rules.VIEW_OFFSET - rules.VIEW_SLOPE * inverse * offset.dot(heading), 0, 1)
            weight = ti.select(squared > 0, 1 - squared / rules.RADIUS**2, 0.0) * seen
            total += weight
            offsets += weight * offset
            velocities += weight * self.motion[j].w * self.motion[j].xyz
            repulsion += ti.max(rules.SEPARATION_RADIUS * inverse - 1, 0) * inverse * offset
        match = rules.ALIGNMENT / rules.SPEED * (velocities - total * speed * heading)
        steering = (match - rules.COHESION / rules.RADIUS * offsets) / (total + 0.1) + rules.SEPARATION * repulsion
        along = steering.dot(heading)
        across = steering - along * heading
        speed = ti.math.clamp(
            speed + rules.RATE * (rules.SPEED * (along + 1) - speed), rules.MIN_SPEED, rules.MAX_SPEED
        )
        heading += ti.min(rules.RATE, rules.MOST_TURN * ti.rsqrt(across.norm_sqr() + 1e-18)) * across
        self.boids[i] = Boid(position, speed, heading.normalized(), self.ids[i])


if __name__ == "__main__":
    rules.main(Solver)
