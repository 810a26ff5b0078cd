"""The process of a training peer: a run to compare with Krene's, an update to warm up, and then the timed ones."""

import argparse
import csv
import statistics
import timeit
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from .fountain import Controller, Fountain
from .harness import report
from .sph_flow import Floats

CHECKED_STEPS = 30


class Trainer(Protocol):
    def evaluate(self) -> float:
        """Runs every world, and returns the mean loss."""

    def probes(self) -> Floats:
        """The first world's miss and effort in the last run, at the start and after each step."""

    def update(self) -> None:
        """Returns when the weights have changed."""


@dataclass(frozen=True)
class Trial:
    seconds: float  # an update
    probe_error: float  # the greatest in the checked steps, over that probe's range in them
    loss_error: float  # relative, of the whole batch over all steps


def read_columns(path: Path, *names: str) -> Floats:
    with path.open() as file:
        return np.array([[row[name] for name in names] for row in csv.DictReader(file)], np.float32)


def unseen_targets(trained: Path) -> Floats:
    return read_columns(trained / "unseen.csv", "target.x", "target.y", "target.z")


def main(make_trainer: Callable[[Fountain, Controller, Floats], Trainer]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trained", type=Path, help="the output of `krene train`, with one batch of unseen targets")
    parser.add_argument("replayed", type=Path, help="the output of `krene run`, with its controller and first target")
    parser.add_argument("repeats", type=int)
    arguments = parser.parse_args()

    trained = arguments.trained
    fountain, controller = Fountain.load(trained / "scene.toml"), Controller.load(trained / "controller.json")
    trainer = make_trainer(fountain, controller, unseen_targets(trained))
    loss_error = abs(trainer.evaluate() / read_columns(trained / "unseen.csv", "loss").mean() - 1)
    expected = read_columns(arguments.replayed / "probes.csv", "miss", "effort")[: CHECKED_STEPS + 1]
    probe_error = np.max(abs(trainer.probes()[: CHECKED_STEPS + 1] - expected) / np.ptp(expected, axis=0))

    trainer.update()
    seconds = statistics.median(timeit.repeat(trainer.update, number=1, repeat=arguments.repeats))
    report(asdict(Trial(seconds, float(probe_error), float(loss_error))))
