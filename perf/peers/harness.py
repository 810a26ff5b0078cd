"""What every suite needs: the options, a process for each contestant, and Markdown."""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Marks a peer's result among whatever its library prints.
RESULT_PREFIX = "result: "


class BenchmarkError(Exception):
    pass


@dataclass(frozen=True)
class Options:
    build: Path
    flows: Path
    filter: re.Pattern[str]
    sizes: Sequence[int]  # all, if empty
    threads: int
    repeats: int
    diff_sph_steps: int

    def selects(self, case: str, size: int | None = None) -> bool:
        name = case if size is None else f"{case}/{size}"
        return bool(self.filter.search(name)) and (not self.sizes or size in self.sizes)


def output_of(command: Sequence[str], options: Options, environment: Mapping[str, str]) -> str:
    try:
        process = subprocess.run(
            command,
            cwd=Path(__file__).parents[1],
            env={**os.environ, "OMP_NUM_THREADS": str(options.threads), **environment},
            capture_output=True,
            text=True,
            check=False,
        )
    except OSError as error:
        raise BenchmarkError(f"cannot run {command[0]}: {error.strerror}") from error
    if process.returncode != 0:
        raise BenchmarkError(f"{' '.join(command)} ended with {process.returncode}:\n{process.stdout}{process.stderr}")
    return process.stdout


def measure_krene(program: str, case: str, options: Options) -> dict[str, Any]:
    """The counters of one Google Benchmark case, and its median `rate` in items a second."""
    print(f"{case}: Krene", file=sys.stderr)
    command = [
        str(options.build / "bin" / program),
        f"--benchmark_filter=^{case}/",
        f"--benchmark_repetitions={options.repeats}",
        "--benchmark_format=json",
    ]
    output = output_of(command, options, {"KRENE_FLOWS": str(options.flows)})
    if not output:
        raise BenchmarkError(f"{program} has no case {case}")
    runs = json.loads(output)["benchmarks"]
    rate = statistics.median(float(run["items_per_second"]) for run in runs if run["run_type"] == "iteration")
    return {**runs[0], "rate": rate}


def time_krene(program: str, case: str, options: Options) -> float:
    return float(measure_krene(program, case, options)["rate"])


def median_rate(work: Callable[[], None], calls: int, items: int, repeats: int) -> float:
    """In items a second, where each call of `work` handles so many."""
    rates = []
    for _ in range(repeats):
        begin = time.perf_counter()
        for _ in range(calls):
            work()
        rates.append(calls * items / (time.perf_counter() - begin))
    return statistics.median(rates)


def run_peer(module: str, case: str, arguments: Sequence[object], options: Options) -> Any:
    """Runs a module of this package, and returns what it passed to `report`."""
    print(f"{case}: {module}", file=sys.stderr)
    command = [sys.executable, "-m", f"{__package__}.{module}", *map(str, arguments)]
    output = output_of(command, options, {"TI_SKIP_VERSION_CHECK": "ON"})
    return json.loads(output.rpartition(RESULT_PREFIX)[2].splitlines()[0])


def load_motions(name: str) -> NDArray[np.float32]:
    """The position and the velocity of each particle that a benchmark saved."""
    return np.fromfile(f"{name}.f32", np.float32).reshape(-1, 2, 3)


def report(result: Mapping[str, float]) -> None:
    print(RESULT_PREFIX + json.dumps(result), flush=True)


def millions(rate: float) -> str:
    return f"{rate / 1e6:.2f}"


def markdown_table(caption: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column holds names, and the others figures."""
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join([caption, "", *(f"| {' | '.join(row)} |" for row in (header, rule, *rows))])
