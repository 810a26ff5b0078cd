"""Ranks against threads, the balance between ranks, and a model of weak scaling. All go through `krene run`."""

import json
import math
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .harness import Options, markdown_table, millions, output_of

SCENES = Path(__file__).parents[2] / "scenes"
DAM_BREAK = "dam_break_3d.toml"
BLOCK = ("fluid[0].box={ min = [0.1, 0.1, 0.061], max = [0.2, 0.2, 0.161] }", "viscoelastic.spacing=0.001")

# Each has about a million particles.
CASES = {
    "sph": (DAM_BREAK, "sph.spacing=0.00877", "time.end=0.012"),
    "water": ("jelly_drop.toml", *BLOCK, "viscoelastic.material=water", "time.end=0.006"),
    "jelly": ("jelly_drop.toml", *BLOCK, "time.end=0.002"),
    "flock": (
        "flock.toml",
        "flock.count=1_000_000",
        "domain.min=[-200, -200, -200]",
        "domain.max=[200, 200, 200]",
        "probe=[]",
        "time.end=4",
    ),
    "murmuration": ("murmuration.toml", "time.end=2"),
}
SHARE_CORES = ("--oversubscribe", "--bind-to", "none")


def summary_of(options: Options, launch: Sequence[str], threads: int, case: Sequence[str]) -> Any:
    """Of a run that writes next to no frames."""
    scene, *overrides = case
    with tempfile.TemporaryDirectory() as folder:
        command = [*launch, str(options.build / "bin/krene"), "run", str(SCENES / scene)]
        command += ["--out", folder, "--restart-interval=1d"]
        for override in (*overrides, "output={ interval = 1e6, thin = 1000 }"):
            command += ["--set", override]
        output_of(command, options, {"OMP_NUM_THREADS": str(threads)})
        return json.loads((Path(folder) / "summary.json").read_text())


def on(ranks: int, *flags: str) -> list[str]:
    return ["mpirun", "--allow-run-as-root", *flags, "-n", str(ranks)]


def against_threads(name: str, options: Options) -> list[str]:
    print(f"ranks/{name}", file=sys.stderr)
    pairs = [
        [summary_of(options, launch, threads, CASES[name])["results"] for launch, threads in (((), 2), (on(2), 1))]
        for _ in range(options.repeats)
    ]
    whole, split = (statistics.median(pair[k]["particle_steps_per_second"] for pair in pairs) for k in (0, 1))
    ghosts = pairs[0][1]["traffic"]["ghosts"]
    return [f"`{name}`", millions(whole), millions(split), f"{split / whole:.0%}", f"{ghosts:,.0f}"]


def traffic_table(options: Options) -> str:
    rows = []
    for ranks, spacing, end in ((8, 0.02, 2.0), (8, 0.01, 0.005), (27, 0.01, 0.005)):
        print(f"ranks/traffic/{ranks}", file=sys.stderr)
        case = (DAM_BREAK, f"sph.spacing={spacing}", f"time.end={end}")
        results = summary_of(options, on(ranks, *SHARE_CORES), 1, case)["results"]
        traffic = results["traffic"]
        counts = (results["fluid_particles"] / ranks, results["steps"], *map(traffic.get, ("balancings", "ghosts")))
        rows.append(
            [
                str(ranks),
                *(f"{count:,.0f}" for count in counts),
                f"{traffic['migrants']:.0f}",
                f"{traffic['peers']:.1f}",
                f"{traffic['imbalance'] - 1:.1%}",
            ]
        )
    return markdown_table(
        "The 3D dam break. Ghosts, migrants and peers are those of the rank with the most, as a mean over the steps.",
        ["Ranks", "Particles each", "Steps", "Balancings", "Ghosts", "Migrants", "Peers", "Busiest, at worst"],
        rows,
    )


def modelled_efficiency(ranks: int, particles: float, bandwidth: float) -> float:
    """Of an SPH step on GPUs. docs/performance.md gives the source of each number."""
    seconds_each, latency, launch, reach = 2e-9, 5e-6, 10e-6, 2.8
    side = particles ** (1 / 3)
    cuts = [round(math.log2(ranks)) // 3 + (axis < round(math.log2(ranks)) % 3) for axis in range(3)]
    faces = [min(cut, 2) for cut in cuts]
    ghosts = 1.25 * (math.prod(side + count * reach for count in faces) - particles)
    peers = math.prod(1 + count for count in faces) - 1
    compute = (1.03 * particles + ghosts) * seconds_each
    messages = 3 * peers * latency + 96 * ghosts / bandwidth
    collectives = (4 * math.log2(ranks) + 2 * math.sqrt(ranks)) * latency
    return particles * seconds_each / (compute + messages + collectives + 40 * launch)


def model_table() -> str:
    cases = [(particles, bandwidth) for particles in (3e6, 30e6) for bandwidth in (5e9, 20e9)]
    return markdown_table(
        "A model, and no measurement: the efficiency of weak scaling, by particles per GPU and bandwidth.",
        ["GPUs", *(f"{particles / 1e6:.0f} M, {bandwidth / 1e9:.0f} GB/s" for particles, bandwidth in cases)],
        [[f"{ranks:,}", *(f"{modelled_efficiency(ranks, *case):.0%}" for case in cases)] for ranks in (2, 8, 64, 1024)],
    )


def run(options: Options) -> Iterator[str]:
    """Yields sections of Markdown."""
    if rows := [against_threads(name, options) for name in CASES if options.selects(f"ranks/{name}")]:
        yield markdown_table(
            "A million particles, in million particle-steps a second, with the probes and the last restart.",
            ["Case", "One rank of two threads", "Two ranks of one", "Ratio", "Ghosts each"],
            rows,
        )
    if options.selects("ranks/traffic"):
        yield traffic_table(options)
    if options.selects("ranks/model"):
        yield model_table()
