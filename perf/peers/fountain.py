"""The fountain as Krene's output folders describe it, and the constants that Krene derives from its settings."""

import json
import math
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .cells import Triple
from .sph_flow import CLEARANCE, Floats


@dataclass(frozen=True)
class Layer:
    weights: Floats
    biases: Floats
    squashed: bool  # by tanh


@dataclass(frozen=True)
class Controller:
    """A network from the target to the jet's control."""

    input_min: Floats
    input_max: Floats
    layers: list[Layer]

    @classmethod
    def load(cls, path: Path) -> "Controller":
        network = json.loads(path.read_text())["network"]
        low, high = (np.array([each[end] for each in network["inputs"]], np.float32) for end in ("min", "max"))
        layers = [
            Layer(
                np.array(each["weights"], np.float32),
                np.array(each["biases"], np.float32),
                squashed=network["activation"] == "tanh" or each is network["layers"][-1],
            )
            for each in network["layers"]
        ]
        return cls(low, high, layers)

    def inputs(self, targets: Floats) -> Floats:
        return np.array(2 * (targets - self.input_min) / (self.input_max - self.input_min) - 1, np.float32)


def lattice_points(size: Triple, spacing: float, box: Any) -> Floats:
    cells = np.round(np.array(size) / spacing).astype(int)
    points = (np.argwhere(np.ones(cells)) + 0.5) * size / cells
    return np.array(points[np.all((points >= box["min"]) & (points <= box["max"]), axis=1)], np.float32)


@dataclass(frozen=True)
class Fountain:
    """A pool in a tank from the origin to `size`, with collision walls, summed density and symplectic Euler."""

    start: Floats
    size: Triple
    gravity: Triple
    clearance: float
    restitution: float
    radius: float
    volume: float  # of a particle at rest
    stiffness: float
    viscosity: float
    time_step: float
    steps: int
    jet_min: Triple
    jet_max: Triple
    jet_gain: Triple
    squared_miss_weight: float
    effort_weight: float
    worlds: int
    learning_rate: float

    @classmethod
    def load(cls, path: Path) -> "Fountain":
        """From the copy of the scene that Krene saves, in which every default is filled in."""
        scene = tomllib.loads(path.read_text())
        size, sph, time = scene["domain"]["max"], scene["sph"], scene["time"]
        (pool,), (jet,), (_miss, effort, squared_miss) = scene["fluid"], scene["actuator"], scene["objective"]
        return cls(
            start=lattice_points(size, sph["spacing"], pool["box"]),
            size=size,
            gravity=scene["gravity"],
            clearance=CLEARANCE * sph["spacing"],
            restitution=scene["walls"]["restitution"],
            radius=sph["support"] * sph["spacing"],
            volume=sph["mass"] / sph["density"],
            stiffness=sph["sound_speed"] ** 2,
            viscosity=sph["viscosity"],
            time_step=time["step"],
            steps=round(time["end"] / time["step"]),
            jet_min=jet["box"]["min"],
            jet_max=jet["box"]["max"],
            jet_gain=jet["gain"],
            squared_miss_weight=squared_miss["weight"],
            effort_weight=effort["weight"],
            worlds=scene["train"]["batch"],
            learning_rate=scene["train"]["rate"],
        )

    @property
    def kernel_scales(self) -> tuple[float, float]:
        """The factors on the poly6 weight and the spiky slope, for which both integrate exactly.

        The slope's moment is 1/60 for a sharp spike, less what rounding it off inside a tenth of the radius takes.
        """
        shell = 4 * math.pi * self.radius**3 / self.volume
        q = np.polynomial.Polynomial([0, 1])
        moment = 1 / 60 - (q**3 * (1 - q) ** 2 * (1 - 10 * q)).integ()(0.1)
        return 315 / 16 / shell, float(3 / (shell * self.radius**2 * moment))
