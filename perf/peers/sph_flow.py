"""A developed flow as sph_benchmark saves it, and the constants that Krene derives from its settings."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .cells import Cells, Triple

Floats = NDArray[np.float32]

CLEARANCE = 0.005  # What particles keep from the tank's walls, in spacings.


@dataclass(frozen=True)
class State:
    """The fluid particles. Files hold them in the order of their ids."""

    position: Floats
    velocity: Floats
    density: Floats

    @classmethod
    def load(cls, path: Path) -> "State":
        rows = np.fromfile(path, np.float32).reshape(-1, 7)
        return cls(rows[:, :3].copy(), rows[:, 3:6].copy(), rows[:, 6].copy())

    def by_id(self, ids: NDArray[np.integer]) -> "State":
        """Undoes a solver's sorting."""
        order = np.argsort(ids)
        return State(self.position[order], self.velocity[order], self.density[order])

    def __len__(self) -> int:
        return len(self.density)


@dataclass(frozen=True)
class Flow:
    """Water in a tank from the origin to `size`, with no-slip walls at rest."""

    start: State
    size: Triple
    gravity: Triple
    spacing: float
    support: float
    density: float
    sound_speed: float
    exponent: int
    viscosity: float
    artificial_viscosity: float
    density_diffusion: float
    acoustic_damping: float
    time_step: float
    cubic: bool  # or Wendland C2
    summation: bool  # or continuity
    verlet: bool  # or symplectic Euler

    @classmethod
    def load(cls, stem: Path) -> "Flow":
        return cls(State.load(stem.with_suffix(".f32")), **json.loads(stem.with_suffix(".json").read_text()))

    @property
    def late(self) -> float:
        """The part of the step whose kick waits for the new forces."""
        return self.time_step / 2 if self.verlet else 0.0

    @property
    def radius(self) -> float:
        return self.support * self.spacing

    @property
    def bounds(self) -> tuple[Triple, Triple]:
        """The least and greatest position of a particle."""
        gap, (x, y, z) = CLEARANCE * self.spacing, self.size
        return (gap, gap, gap), (x - gap, y - gap, z - gap)

    @property
    def stiffness(self) -> float:
        return self.sound_speed**2

    @property
    def damping(self) -> float:
        """alpha c h"""
        return self.artificial_viscosity * self.sound_speed * self.radius / 2

    @property
    def diffusion(self) -> float:
        """delta c h"""
        return self.density_diffusion * self.sound_speed * self.radius / 2

    @property
    def bulk_viscosity(self) -> float:
        return self.acoustic_damping * self.sound_speed * self.radius / 2

    @property
    def most_neighbours(self) -> int:
        """Room for a particle's list: half as many again as at rest, and a few for the smallest supports."""
        return math.ceil(1.5 * 4 / 3 * math.pi * self.support**3) + 8

    @property
    def wall_layers(self) -> int:
        return math.ceil(self.support - 0.75)

    @cached_property
    def kernel_scales(self) -> tuple[float, float]:
        """The factors on the kernel's weight and slope that make both exact on the lattice."""
        steps = np.arange(-math.ceil(self.support), math.ceil(self.support) + 1)
        q = np.linalg.norm(np.meshgrid(steps, steps, steps), axis=0) / self.support
        rest = np.maximum(1 - q, 0)
        if self.cubic:
            weight = rest**3 - 4 * np.maximum(0.5 - q, 0) ** 3
            slope = np.where(q < 0.5, 2 - 3 * q, rest**2 / np.maximum(q, 0.5))
        else:
            weight, slope = rest**4 * (1 + 4 * q), rest**3
        return float(1 / weight.sum()), float(3 / (slope * (q * self.radius) ** 2).sum())

    @cached_property
    def walls(self) -> Floats:
        """The lattice points in the layers around the tank."""
        layers = self.wall_layers
        outside = np.pad(np.zeros([round(side / self.spacing) for side in self.size], bool), layers, constant_values=1)
        return ((np.argwhere(outside) - layers + 0.5) * self.spacing).astype(np.float32)

    @property
    def cells(self) -> Cells:
        """A grid over fluid and walls."""
        depth = self.wall_layers * self.spacing
        x, y, z = self.size
        return Cells.covering((-depth, -depth, -depth), (x + depth, y + depth, z + depth), self.radius)
