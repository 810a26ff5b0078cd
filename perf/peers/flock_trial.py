"""The process of a flock peer: ten steps to warm up and to compare with Krene's, and then the timed ones."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import numpy as np

from .cells import SLICES, Cells
from .harness import load_motions, median_rate, report
from .sph_flow import Floats

# Krene's default rules.
RADIUS = 3.0
SEPARATION_RADIUS = 2.0
SPEED, MIN_SPEED, MAX_SPEED = 5.0, 2.5, 7.5
COHESION, ALIGNMENT, SEPARATION = 1.0, 0.8, 1.0
STEP = 0.04
RATE = SPEED / RADIUS * STEP
MOST_TURN = math.tan(3 * RATE)
VIEW_SLOPE = 1 / (math.cos(math.radians(135)) - math.cos(math.radians(150)))
VIEW_OFFSET = -VIEW_SLOPE * math.cos(math.radians(150))

MOST_NEIGHBOURS = 96


class Solver(Protocol):
    def step(self) -> None:
        """Returns when the step is done."""

    def velocities(self) -> Floats:
        """By id."""


def wrapping_cells(side: float) -> Cells:
    """They tile the cube, and one more layer closes the last row."""
    rows = int(side / RADIUS)
    return Cells(RADIUS, (0, 0, 0), (SLICES * rows / side, rows / side, rows / side), (SLICES * rows, rows, rows + 1))


def main(make_solver: Callable[[Floats, Floats, float, int], Solver]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flock", type=Path, help="the start's file, without its suffix")
    parser.add_argument("threads", type=int)
    parser.add_argument("repeats", type=int)
    arguments = parser.parse_args()

    start, expected = load_motions(arguments.flock), load_motions(f"{arguments.flock}_after_10")[:, 1]
    side = 4.0 * round(len(start) ** (1 / 3))
    solver = make_solver(start[:, 0].copy(), start[:, 1].copy(), side, arguments.threads)
    for _ in range(10):
        solver.step()
    error = np.linalg.norm(solver.velocities() - expected) / np.linalg.norm(expected - start[:, 1])
    steps = min(max(3_000_000 // len(start), 1), 500)
    report({"rate": median_rate(solver.step, steps, len(start), arguments.repeats), "error": float(error)})
