"""The evaluations that `cma` needs, on the problems of perf/test_functions.hpp."""

import math
import statistics
import sys

import cma

from .harness import report

FUNCTIONS = {"sphere": cma.ff.sphere, "ellipsoid": cma.ff.elli, "rosenbrock": cma.ff.rosen}


def evaluations(name: str, dimensions: int, seed: int) -> float:
    strategy = cma.CMAEvolutionStrategy([0.5] * dimensions, 0.5, {"seed": seed, "ftarget": 1e-8, "verbose": -9})
    strategy.optimize(FUNCTIONS[name])
    return float(strategy.countevals) if "ftarget" in strategy.stop() else math.inf


if __name__ == "__main__":
    counts = [evaluations(sys.argv[1], int(sys.argv[2]), seed) for seed in range(1, 22)]
    report({"evaluations": statistics.median(counts)})
