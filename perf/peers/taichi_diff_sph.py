"""Times one training batch of `diff_sph`, the example that is installed with Taichi, on the CPU and with no window."""

import argparse
import contextlib
import importlib
import sys
import time
from types import ModuleType
from unittest import mock

import taichi as ti

from .harness import report

EXAMPLE = "taichi.examples.autodiff.diff_sph.diff_sph"


class LastStepError(Exception):
    """Leaves the example's training loop. Its tape still runs backward on the way out."""


def load_example(threads: int) -> ModuleType:
    ti.init(ti.cpu, cpu_max_num_threads=threads, random_seed=5, offline_cache=False)
    ti.ui = sys.modules["matplotlib"] = sys.modules["matplotlib.pyplot"] = mock.MagicMock()
    with mock.patch.object(ti, "init"), mock.patch.object(sys, "argv", [EXAMPLE, "--train"]):  # It asks for a GPU.
        return importlib.import_module(EXAMPLE)


def train_first_batch(example: ModuleType, steps: int) -> None:
    """Cuts the loop short from inside, since the example's own step count is a constant in its kernels."""
    finish_step = example.compute_dist

    def finish_step_or_batch(step: int) -> None:
        finish_step(step)
        if step == steps:
            example.compute_loss(step)
            raise LastStepError

    with mock.patch.object(example, "compute_dist", finish_step_or_batch), contextlib.suppress(LastStepError):
        example.main()
    example.optimizer.step()
    ti.sync()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=int)
    parser.add_argument("steps", type=int, help="at most the example's 127")
    arguments = parser.parse_args()

    example = load_example(arguments.threads)
    train_first_batch(example, 1)  # Compiles every kernel and its adjoint, but for a small one that copies.
    begin = time.perf_counter()
    train_first_batch(example, arguments.steps)
    seconds = time.perf_counter() - begin
    particle_steps = int(example.BATCH_SIZE * example.fluid_particle_num * (example.steps - 1))
    report({"seconds": seconds, "loss": example.loss[None], "particle_steps": particle_steps})


if __name__ == "__main__":
    main()
