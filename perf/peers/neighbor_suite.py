"""Building a structure and searching it, and a whole step of a flock."""

import math
from collections.abc import Iterator, Mapping

from .harness import BenchmarkError, Options, markdown_table, measure_krene, millions, run_peer, time_krene

KINDS = ("uniform", "clustered", "sparse")
POINTS = (10_000, 1_000_000)
BOIDS = (1_000, 27_000, 125_000, 1_000_000)

# Rounding gives up to 0.001 at a million boids. Dropping the field of view or any one rule gives 0.1 or more.
FLOCK_TOLERANCE = 0.005


def searched(search: str, contestants: list[str], kind: str, size: int, options: Options) -> dict[str, float]:
    """Rates by contestant, who must all find the same."""
    results: dict[str, Mapping[str, float]] = {
        name: measure_krene("neighbor_benchmark", f"neighbors/{search}/{name}/{kind}/{size}", options)
        for name in contestants
    }
    if search == "nearest":
        arguments = [options.flows / f"{kind}_{size}.f32", options.threads, options.repeats]
        results["scipy"] = run_peer("scipy_nearest", f"neighbors/nearest/{kind}/{size}", arguments, options)
    if not all(math.isclose(result["found"], results["tree"]["found"], rel_tol=1e-4) for result in results.values()):
        raise BenchmarkError(f"the contestants differ on neighbors/{search}/{kind}/{size}: {results}")
    return {name: result["rate"] for name, result in results.items()}


def nearest_row(kind: str, size: int, options: Options) -> list[str]:
    tree, *peers = searched("nearest", ["tree", "nanoflann"], kind, size, options).values()
    return [kind, f"{size:,}", *map(millions, (tree, *peers)), f"{tree / max(peers):.1f}x"]


def radius_row(kind: str, size: int, options: Options) -> list[str]:
    rates = searched("radius", ["tree", "hash", "table", "nanoflann"], kind, size, options)
    ratios = (f"{rates[name] / rates['nanoflann']:.1f}x" for name in ("tree", "hash"))
    return [kind, f"{size:,}", *map(millions, rates.values()), *ratios]


def flock_row(size: int, options: Options) -> list[str]:
    krene, *others = (
        time_krene("flock_benchmark", f"flock/{case}/{size}", options) for case in ("default", "hash", "nearest")
    )
    arguments = [options.flows / f"flock_default_{size}", options.threads, options.repeats]
    taichi, warp = (run_peer(module, f"flock/{size}", arguments, options) for module in ("taichi_flock", "warp_flock"))
    error = max(taichi["error"], warp["error"])
    if not error < FLOCK_TOLERANCE:
        raise BenchmarkError(f"the peers do not follow Krene on flock/{size}: {taichi}, {warp}")
    peers = (taichi["rate"], warp["rate"] * options.threads)
    return [f"{size:,}", *map(millions, (krene, *others, *peers)), f"{krene / max(peers):.1f}x", f"{error:.0e}"]


def run(options: Options) -> Iterator[str]:
    """Yields sections of Markdown."""
    cases = [(kind, size) for kind in KINDS for size in POINTS]
    if rows := [nearest_row(k, n, options) for k, n in cases if options.selects(f"neighbors/nearest/{k}", n)]:
        yield markdown_table(
            "A build and each point's 16 nearest, in million points a second.",
            ["Points", "Count", "Krene", "nanoflann", "cKDTree", "Krene / fastest peer"],
            rows,
        )
    if rows := [radius_row(k, n, options) for k, n in cases if options.selects(f"neighbors/radius/{k}", n)]:
        yield markdown_table(
            "A build and each point's neighbours within a radius, in million points a second.",
            ["Points", "Count", "Tree", "Hash", "Tree, stored", "nanoflann", "Tree / nanoflann", "Hash / nanoflann"],
            rows,
        )
    if rows := [flock_row(size, options) for size in BOIDS if options.selects("flock", size)]:
        yield markdown_table(
            "A whole step of a formed flock, in million boid-steps a second. The difference is the greater of\n"
            "Taichi's and Warp's from Krene after ten steps, as a share of the change in velocity (RMS).",
            [
                "Boids",
                "Krene",
                "With the hash",
                "7 nearest",
                "Taichi",
                f"Warp x {options.threads}",
                "Krene / fastest peer",
                "Difference",
            ],
            rows,
        )
