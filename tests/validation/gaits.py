"""Evolves the shipped creatures through the command line, and checks the winners. Prints the tables of the manual."""

import argparse
import csv
import json
import math
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

SCENES = Path(__file__).parents[2] / "scenes"
CREATURES = ("five_rod_fred", "star_man", "beryl_biped")
QUICK = ("evolve.population=1024", "evolve.generations=40")

LEAST_LENGTHS = 3
LEAST_LEAD_OVER_RANDOM = 1.5
LEAST_SHARE_AT_QUARTER_STEP = 0.7
LEAST_SWING_DEGREES = 15  # Less would be a shiver.
LEAST_SHARE_ON_FEET = 0.9


class Replay:
    def __init__(self, folder):
        self.fitness = json.loads((folder / "summary.json").read_text())["results"]["fitness"]
        with (folder / "probes.csv").open() as table:
            rows = list(csv.DictReader(table))
        self.columns = {name: [float(row[name]) for row in rows] for name in rows[0]}

    def swing_degrees(self):
        """Of the busiest joint, in the second half."""
        angles = [values[len(values) // 2 :] for name, values in self.columns.items() if name.startswith("angle.")]
        return math.degrees(max(max(values) - min(values) for values in angles))

    def share_on_feet(self):
        """Of the impulse from the ground."""
        impulses = {name: sum(values) for name, values in self.columns.items() if name.startswith("force.")}
        return sum(value for name, value in impulses.items() if name.endswith("_foot")) / sum(impulses.values())


@dataclass(frozen=True)
class Evolution:
    krene: Path
    folder: Path

    @classmethod
    def run(cls, arguments, creature, seed, *settings):
        evolution = cls(arguments.krene, arguments.out / "-".join((creature, str(seed), *settings)))
        every_setting = (f"evolve.seed={seed}", *settings, *(QUICK if arguments.quick else ()))
        evolution.call("evolve", SCENES / f"{creature}.toml", evolution.folder, every_setting)
        return evolution

    def call(self, command, scene, out, settings):
        words = [self.krene, command, scene, "--out", out, "--overwrite", *(f"--set={one}" for one in settings)]
        subprocess.run(words, stdout=subprocess.DEVNULL, check=True)

    @property
    def fitness(self):
        return json.loads((self.folder / "best.json").read_text())["fitness"]

    @property
    def length(self):
        return json.loads((self.folder / "summary.json").read_text())["results"]["figure_length"]

    def replay(self, substeps=1):
        scene = self.folder / "scene.toml"
        step = tomllib.loads(scene.read_text())["time"]["step"] / substeps
        settings = (f"behavior.file={self.folder / 'best.json'}", f"time.step={step}", "output.interval=1")
        self.call("run", scene, self.folder / "replay", settings)
        return Replay(self.folder / "replay")


def judge(arguments, creature, seed):
    """Prints a row, and returns what failed."""
    bred = Evolution.run(arguments, creature, seed)
    drawn = None if arguments.quick else Evolution.run(arguments, creature, seed, "evolve.method=random").fitness
    by_chance = "" if drawn is None else f"{drawn / bred.length:.1f}"
    replay = bred.replay()
    quarter, third, eighth = (bred.replay(substeps).fitness / bred.fitness for substeps in (4, 3, 8))
    print(
        f"| `{creature}` | {seed} | {bred.fitness / bred.length:.1f} | {by_chance} "
        f"| {quarter:.0%} | {third:.0%} | {eighth:.0%} | {replay.swing_degrees():.0f}° |",
        flush=True,
    )
    checks = {
        "travels too little": bred.fitness >= LEAST_LENGTHS * bred.length,
        "is too near to random search": drawn is None or bred.fitness >= LEAST_LEAD_OVER_RANDOM * drawn,
        "depends on its step": quarter >= LEAST_SHARE_AT_QUARTER_STEP,
        "only shivers": replay.swing_degrees() >= LEAST_SWING_DEGREES,
        "replays to another fitness": replay.fitness == bred.fitness,
        "is not on her feet": creature != "beryl_biped" or replay.share_on_feet() >= LEAST_SHARE_ON_FEET,
    }
    return [f"{creature}, seed {seed}, {fault}" for fault, holds in checks.items() if not holds]


def compare_goals(arguments, seeds):
    print("\n| Beryl's goal | Seed | Lengths | Weight on her feet |\n|---|---|---|---|")
    for seed in seeds:
        for name, settings in (("Feet", ()), ("Centre of mass", ("goal.measure=center_of_mass",))):
            if settings:
                evolution = Evolution.run(arguments, "beryl_biped", seed, *settings)
            else:
                evolution = Evolution(arguments.krene, arguments.out / f"beryl_biped-{seed}")
            share = evolution.replay().share_on_feet()
            print(f"| {name} | {seed} | {evolution.fitness / evolution.length:.1f} | {share:.0%} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--krene", type=Path, required=True, help="the program")
    parser.add_argument("--out", type=Path, default=Path("out/gaits"), help="where the evolutions go")
    parser.add_argument("--scene", action="append", choices=CREATURES, help="only this one; may be repeated")
    parser.add_argument("--quick", action="store_true", help="one seed, a tenth of the rollouts, no random search")
    arguments = parser.parse_args()
    creatures = arguments.scene or CREATURES
    seeds = (1,) if arguments.quick else (1, 2, 3)

    print("| Scene | Seed | Lengths | By random search | At 1/4 of the step | At 1/3 | At 1/8 | Swing |")
    print("|---|---|---|---|---|---|---|---|")
    faults = [fault for creature in creatures for seed in seeds for fault in judge(arguments, creature, seed)]
    if "beryl_biped" in creatures and not arguments.quick:
        compare_goals(arguments, seeds)
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main())
