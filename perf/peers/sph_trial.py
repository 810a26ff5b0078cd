"""The process of an SPH peer: ten steps to warm up and to compare with Krene's, and then the timed ones."""

import argparse
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from .harness import median_rate, report
from .sph_flow import Floats, Flow, State

CHECKED_STEPS = 10


class Solver(Protocol):
    def step(self) -> None:
        """Returns when the step is done."""

    def state(self) -> State: ...


@dataclass(frozen=True)
class Trial:
    """Each error is the RMS distance from Krene's field, over the RMS change of that field in the checked steps."""

    rate: float  # particle-steps a second
    position_error: float
    velocity_error: float
    density_error: float
    peak_compression: float  # after the timed steps


def relative_error(start: Floats, expected: Floats, actual: Floats) -> float:
    return float(np.linalg.norm(actual - expected) / np.linalg.norm(expected - start))


def main(make_solver: Callable[[Flow, int], Solver]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flow", type=Path, help="the flow's files, without their suffix")
    parser.add_argument("threads", type=int)
    parser.add_argument("repeats", type=int)
    arguments = parser.parse_args()

    flow = Flow.load(arguments.flow)
    solver = make_solver(flow, arguments.threads)
    for _ in range(CHECKED_STEPS):
        solver.step()
    start, actual = flow.start, solver.state()
    expected = State.load(Path(f"{arguments.flow}_after_{CHECKED_STEPS}.f32"))
    # Three repeats stay within the stretch of the flow that Krene is timed on.
    rate = median_rate(solver.step, min(max(3_000_000 // len(start), 1), 33), len(start), arguments.repeats)
    trial = Trial(
        rate,
        relative_error(start.position, expected.position, actual.position),
        relative_error(start.velocity, expected.velocity, actual.velocity),
        relative_error(start.density, expected.density, actual.density),
        float(solver.state().density.max() / flow.density - 1),
    )
    report(asdict(trial))
