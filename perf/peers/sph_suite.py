"""A whole weakly compressible SPH step on a developed dam break."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .harness import BenchmarkError, Options, markdown_table, millions, run_peer, time_krene
from .sph_trial import Trial

SIZES = (10_000, 100_000, 1_000_000, 4_000_000)
COMPARED = ("basic", "default")
PEERLESS = ("default_double", "default_2d", "default_tree")

# Rounding grows with the tank, to 0.001 at a million particles. Dropping artificial viscosity, density diffusion, the
# second kick or Tait's exponent gives 0.04 or more. Water's own viscosity, at 0.0004, is too weak to show.
TOLERANCE = 0.005

NOTES = """\
- `basic` is the cubic spline at a support of 2 spacings, with summed density and symplectic Euler. `default` is
  Wendland C2 with continuity, density diffusion and Verlet.
- Taichi and Warp take the same step as Krene, in single precision. Their grids are dense, and they do not watch for
  a blow-up. Warp runs on one thread, and is counted at its rate times the number of threads.
- SPlisHSPlasH has the same fluid and wall particles, volume, kernel, support, equation of state and step. It always
  sums density and takes symplectic Euler steps. Its walls mirror each particle's pressure, have no friction and do
  not stop particles, and one viscous term stands for both of Krene's. It z-sorts every 500 steps, so never in a
  timed one."""


def disagreement(trial: Trial) -> float:
    return max(trial.position_error, trial.velocity_error, trial.density_error)


def agrees(trial: Trial) -> bool:
    return all(error < TOLERANCE for error in (trial.position_error, trial.velocity_error, trial.density_error))


def is_plausible(trial: Trial) -> bool:
    """For another scheme: the particles go where Krene's do, and pressure builds up and holds the water."""
    return trial.position_error < 0.3 and 0.001 < trial.peak_compression < 0.15


@dataclass(frozen=True)
class Peer:
    name: str
    module: str
    accepts: Callable[[Trial], bool]
    threaded: bool = True

    def counted_rate(self, trial: Trial, threads: int) -> float:
        return trial.rate if self.threaded else trial.rate * threads


PEERS = (
    Peer("Taichi", "taichi_sph", agrees),
    Peer("Warp", "warp_sph", agrees, threaded=False),
    Peer("SPlisHSPlasH", "splishsplash_sph", is_plausible),
)


def try_peer(peer: Peer, case: str, size: int, options: Options) -> Trial:
    flow = options.flows / f"{case}_{size}"
    trial = Trial(**run_peer(peer.module, f"sph/{case}/{size}", [flow, options.threads, options.repeats], options))
    if not peer.accepts(trial):
        raise BenchmarkError(
            f"{peer.name} does not follow Krene on sph/{case}/{size}: {trial}\n"
            f"If Krene's settings have changed, delete the flows in {options.flows}."
        )
    return trial


def time_alone(case: str, size: int, options: Options) -> float:
    return time_krene("sph_benchmark", f"sph/{case}/{size}", options)


def compared_row(case: str, size: int, options: Options) -> list[str]:
    krene = time_alone(case, size, options)  # First, since it leaves the flow that the peers read.
    trials = {peer: try_peer(peer, case, size, options) for peer in PEERS}
    rates = [peer.counted_rate(trial, options.threads) for peer, trial in trials.items()]
    error = max(disagreement(trial) for peer, trial in trials.items() if peer.accepts is agrees)
    return [f"`{case}`", f"{size:,}", *map(millions, (krene, *rates)), f"{krene / max(rates):.2f}x", f"{error:.0e}"]


def selected(cases: Sequence[str], options: Options) -> list[tuple[str, int]]:
    return [(case, size) for case in cases for size in SIZES if options.selects(f"sph/{case}", size)]


def run(options: Options) -> Iterator[str]:
    """Yields sections of Markdown."""
    if cases := selected(COMPARED, options):
        names = [peer.name if peer.threaded else f"{peer.name} x {options.threads}" for peer in PEERS]
        yield markdown_table(
            "A whole 3D SPH step, in million particle-steps a second. The difference is the greatest of Taichi and\n"
            "Warp from Krene after ten steps, as a share of the change in position, velocity or density (RMS).",
            ["Case", "Particles", "Krene", *names, "Krene / fastest peer", "Difference"],
            [compared_row(case, size, options) for case, size in cases],
        )
        yield NOTES
    if cases := selected(PEERLESS, options):
        yield markdown_table(
            "Krene alone, in double precision, in 2D and with the k-d tree, in million particle-steps a second.",
            ["Case", "Particles", "Krene"],
            [[f"`{case}`", f"{size:,}", millions(time_alone(case, size, options))] for case, size in cases],
        )
