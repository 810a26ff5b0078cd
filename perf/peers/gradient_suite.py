"""What a gradient costs over a forward run, and an update of the fountain's controller against its peers."""

import json
import math
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .fountain import Fountain
from .fountain_trial import CHECKED_STEPS, Trial, unseen_targets
from .harness import BenchmarkError, Options, markdown_table, millions, output_of, run_peer, time_krene

CASES = ("fountain", "surge_2d", "surge_3d")
SCENE = Path(__file__).parents[2] / "scenes" / "fountain.toml"
WORLDS, PARTICLES, STEPS = 16, 2028, 127

# Rounding parts the probes by 1e-5. Dropping viscosity or restitution gives 0.03, and the walls' clearance 0.004.
PROBE_TOLERANCE = 0.001
LOSS_TOLERANCE = 0.01  # Looser, since rounding grows over a whole run.

NOTES = f"""\
- Krene's time is the training phase of `krene train scenes/fountain.toml`, less that of a training of one update.
- Warp runs on one thread, and is counted at its time over the number of threads. It has Krene's physics, network and
  loss, in single precision, with a dense sorted grid and the adjoints that its tape derives. It keeps its neighbour
  lists for the way back, trains on one fixed batch, does not clip each sample's gradient, does not watch for a
  blow-up, and writes no files. The differences are those of the miss and the effort in the first {CHECKED_STEPS} steps,
  as a share of their range, and of the loss over all steps.
- `diff_sph` is the example as installed, with no window, timed over one batch after compilation. It visits all pairs,
  has 27 more particles for the target, and takes SGD steps. Its viscosity and its effort term are its own, and
  its gradient is not that of its loss, so its values are not compared."""


def overhead_row(case: str, options: Options) -> list[str]:
    forward, gradient = (
        time_krene("gradient_benchmark", f"gradient/{case}/{work}", options) for work in ("forward", "gradient")
    )
    return [f"`{case}`", millions(forward), millions(gradient), f"{forward / gradient:.2f}"]


def run_krene(command: str, out: Path, settings: dict[str, object], options: Options) -> None:
    overrides = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    program = str(options.build / "bin" / "krene")
    output_of([program, command, str(SCENE), "--out", str(out), "--overwrite", *overrides], options, {})


def time_training(updates: int, out: Path, options: Options) -> float:
    run_krene("train", out, {"train.updates": updates, "train.unseen": WORLDS}, options)
    return float(json.loads((out / "summary.json").read_text())["phase_seconds"]["training"])


def time_update(trained: Path, options: Options) -> float:
    """Leaves the controller of one update in `trained`, so that a peer can train on from there."""
    print("training: Krene", file=sys.stderr)
    timed_updates = 4
    seconds = statistics.median(
        time_training(1 + timed_updates, trained, options) - time_training(1, trained, options)
        for _ in range(options.repeats)
    )
    fountain = Fountain.load(trained / "scene.toml")
    if (fountain.worlds, len(fountain.start), fountain.steps) != (WORLDS, PARTICLES, STEPS):
        raise BenchmarkError(f"{SCENE} no longer has the size of diff_sph")
    return seconds / timed_updates


def training_row(name: str, seconds: float, krene: float, differences: str = "") -> list[str]:
    return [name, f"{seconds:.2f}", f"{seconds / krene:.1f}x", differences]


def warp_row(krene: float, trained: Path, options: Options) -> list[str]:
    replayed = trained.with_name("replayed")
    replay = {"controller.file": str(trained / "controller.json"), "target.center": unseen_targets(trained)[0].tolist()}
    run_krene("run", replayed, replay, options)
    trial = Trial(**run_peer("warp_fountain", "training/warp", [trained, replayed, options.repeats], options))
    if not (trial.probe_error < PROBE_TOLERANCE and trial.loss_error < LOSS_TOLERANCE):
        raise BenchmarkError(f"Warp does not follow Krene on {SCENE}: {trial}")
    differences = f"{trial.probe_error:.0e}, {trial.loss_error:.0e}"
    return training_row(f"Warp / {options.threads}", trial.seconds / options.threads, krene, differences)


def diff_sph_row(krene: float, options: Options) -> list[str]:
    steps = min(options.diff_sph_steps, STEPS)
    batch = run_peer("taichi_diff_sph", "training/diff_sph", [options.threads, steps], options)
    if batch["particle_steps"] != WORLDS * PARTICLES * STEPS or not math.isfinite(batch["loss"]):
        raise BenchmarkError(f"diff_sph has changed its size, or has no finite loss: {batch}")
    name = "Taichi's `diff_sph`" + (f", scaled from {steps} steps" if steps < STEPS else "")
    return training_row(name, batch["seconds"] * STEPS / steps, krene)


def training_rows(options: Options) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        trained = Path(folder) / "trained"
        krene = time_update(trained, options)
        yield training_row("Krene", krene, krene)
        if options.selects("training/warp"):
            yield warp_row(krene, trained, options)
    if options.selects("training/diff_sph"):
        yield diff_sph_row(krene, options)


def run(options: Options) -> Iterator[str]:
    """Yields sections of Markdown."""
    if cases := [case for case in CASES if options.selects(f"gradient/{case}")]:
        yield markdown_table(
            "A forward run, and a loss with its gradient from an unrolled history, in million particle-steps a second.",
            ["Case", "Forward", "Loss and gradient", "Cost in forward runs"],
            [overhead_row(case, options) for case in cases],
        )
    if any(options.selects(f"training/{name}") for name in ("krene", "warp", "diff_sph")):
        yield markdown_table(
            f"An update of the fountain's controller: {WORLDS} worlds of {PARTICLES:,} particles over {STEPS} steps, "
            "with the loss, its gradient\nand the optimiser's step.",
            ["Program", "Seconds", "Over Krene's", "Differences from Krene"],
            list(training_rows(options)),
        )
        yield NOTES
