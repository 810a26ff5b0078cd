"""The equilibrium and the modes of a soft body."""

from collections.abc import Iterator

from .harness import BenchmarkError, Options, markdown_table, run_peer, time_krene

SIZES = (3_000, 30_000, 300_000)
TOLERANCE = 1e-6


def cells(job: str, dimensions: int, size: int, options: Options) -> list[str]:
    case = f"elastic/{job}/{dimensions}d"
    if not options.selects(case, size):
        return ["", "", ""]
    krene = time_krene("elastic_benchmark", f"{case}/{size}", options)
    repeats = 1 if size * dimensions > 60_000 else options.repeats
    arguments = [options.flows / f"elastic_{dimensions}d_{size}", dimensions, job, repeats]
    peer = run_peer("simkit_elastic", f"{case}/{size}", arguments, options)
    if not peer["error"] < TOLERANCE:
        raise BenchmarkError(f"the peer does not agree with Krene on {case}/{size}: {peer}")
    return [f"{1 / krene:.3g}", f"{1 / peer['rate']:.3g}", f"{krene / peer['rate']:.1f}x"]


def run(options: Options) -> Iterator[str]:
    """Yields sections of Markdown."""
    rows = [
        [kind, f"{size:,}", *cells("solve", dimensions, size, options), *cells("modes", dimensions, size, options)]
        for dimensions, kind in ((2, "Triangles"), (3, "Tetrahedra"))
        for size in SIZES
    ]
    if rows := [row for row in rows if any(row[2:])]:
        yield markdown_table(
            "A sagging cantilever's equilibrium, and its ten lowest modes, in seconds.",
            ["Elements", "Count", "Solve", "simkit", "Ratio", "Modes", "`eigsh`", "Ratio"],
            rows,
        )
