"""A whole step of viscoelastic fluid."""

from collections.abc import Iterator

from .harness import BenchmarkError, Options, markdown_table, millions, run_peer, time_krene

SIZES = (3_000, 30_000, 1_000_000)
TOLERANCE = 0.005


def row(size: int, options: Options) -> list[str]:
    water, jelly, clay = (
        time_krene("viscoelastic_benchmark", f"viscoelastic/{material}/{size}", options)
        for material in ("water", "jelly", "clay")
    )
    arguments = [options.flows / f"viscoelastic_water_{size}", options.threads, options.repeats]
    taichi = run_peer("taichi_viscoelastic", f"viscoelastic/{size}", arguments, options)
    if not taichi["error"] < TOLERANCE:
        raise BenchmarkError(f"Taichi does not follow Krene on viscoelastic/{size}: {taichi}")
    ratios = (f"{ratio:.1f}x" for ratio in (water / taichi["rate"], water / jelly, water / clay))
    return [f"{size:,}", millions(water), millions(taichi["rate"]), *ratios, f"{taichi['error']:.0e}"]


def run(options: Options) -> Iterator[str]:
    """Yields sections of Markdown."""
    if rows := [row(size, options) for size in SIZES if options.selects("viscoelastic", size)]:
        yield markdown_table(
            "A whole 3D step of viscoelastic water, in million particle-steps a second, and what springs multiply its\n"
            "cost by. The difference is Taichi's from Krene after ten steps, as a share of the change in\n"
            "velocity (RMS).",
            ["Particles", "Krene", "Taichi", "Krene / Taichi", "Cost of jelly", "Cost of clay", "Difference"],
            rows,
        )
