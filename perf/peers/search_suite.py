"""Steps of a five-rod creature against MuJoCo, and the evaluations of CMA-ES against `cma`."""

import json
import resource
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .harness import BenchmarkError, Options, markdown_table, millions, output_of, run_peer, time_krene

SCENE = Path(__file__).parents[2] / "scenes" / "five_rod_fred.toml"
FUNCTIONS = ("sphere", "ellipsoid", "rosenbrock")
DIMENSIONS = (2, 10, 20)

# At the scene's step, MuJoCo's sliding contacts chatter and it ends 40% off. At a tenth, the two must agree.
CHECK = ["--set=time.step=0.0002", "--set=time.end=1.5"]
TOLERANCE = 0.03


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_evolution(out: Path, options: Options) -> tuple[float, float]:
    """The processor time of the whole command, and the steps of its rollouts."""
    print("creatures: krene evolve", file=sys.stderr)
    before = child_seconds()
    output_of([str(options.build / "bin" / "krene"), "evolve", str(SCENE), "--out", str(out)], options, {})
    time = tomllib.loads((out / "scene.toml").read_text())["time"]
    rollouts = json.loads((out / "summary.json").read_text())["results"]["rollouts"]
    return child_seconds() - before, rollouts * time["end"] / time["step"]


def write_arching(winner: Path) -> Path:
    """One slow and lopsided arch, which friction moves sideways. Without feedback, MuJoCo cannot follow a hopper."""
    genome = json.loads(winner.read_text())
    senses = len(genome["senses"])
    always = {"center": [0.5] * senses, "sharpness": [1] * senses}
    genome["pairs"] = [{**always, "target_radians": [0.1, 0.2, -0.9, -0.9], "time_constant": 0.2}]
    arching = winner.with_name("arching.json")
    arching.write_text(json.dumps(genome))
    return arching


def replay(genome: Path, settings: list[str], options: Options) -> Path:
    out = genome.with_suffix("")
    command = ["run", str(SCENE), "--out", str(out), f"--set=behavior.file={genome}", *settings]
    output_of([str(options.build / "bin" / "krene"), *command], options, {})
    return out


def creature_table(options: Options) -> str:
    with tempfile.TemporaryDirectory() as folder:
        seconds, steps = time_evolution(Path(folder), options)
        winner = Path(folder) / "best.json"
        replays = [replay(winner, [], options), replay(write_arching(winner), CHECK, options)]
        peer = run_peer("mujoco_creature", "creatures", [*replays, options.repeats], options)
    if not peer["difference"] < TOLERANCE:
        raise BenchmarkError(f"MuJoCo does not follow Krene on {SCENE}: {peer}")
    rates = {
        "Krene, rollouts with their senses and decisions": time_krene(
            "search_benchmark", "creatures/rollouts", options
        ),
        f"Krene, the whole of `krene evolve` ({seconds:.0f} s)": steps / seconds,
        "MuJoCo": peer["rate"],
    }
    return markdown_table(
        "Five-Rod Fred on one thread, in million steps a second of processor time. While he arches his back, at a\n"
        f"tenth of the step, the two paths of his centre differ by {peer['difference']:.1%} of its displacement.",
        ["Program", "Rate", "Over MuJoCo's"],
        [[name, millions(rate), f"{rate / peer['rate']:.0f}x"] for name, rate in rates.items()],
    )


def cma_row(function: str, dimensions: int, options: Options) -> list[str]:
    case = f"cma/{function}/{dimensions}"
    program = str(options.build / "bin" / "search_benchmark")
    output = output_of([program, f"--benchmark_filter=^{case}/", "--benchmark_format=json"], options, {})
    krene = json.loads(output)["benchmarks"][0]["evaluations"]
    peer = run_peer("cma_search", case, [function, dimensions], options)["evaluations"]
    return [function, str(dimensions), f"{krene:,.0f}", f"{peer:,.0f}", f"{krene / peer:.2f}"]


def run(options: Options) -> Iterator[str]:
    """Yields sections of Markdown."""
    options = replace(options, threads=1)
    if options.selects("creatures"):
        yield creature_table(options)
    if cases := [(name, size) for name in FUNCTIONS for size in DIMENSIONS if options.selects(f"cma/{name}", size)]:
        yield markdown_table(
            "The evaluations needed to get below 1e-8, from 0.5 with a spread of 0.5, as a median of 21 seeds.",
            ["Function", "Dimensions", "Krene", "`cma`", "Ratio"],
            [cma_row(name, size, options) for name, size in cases],
        )
