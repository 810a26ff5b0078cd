"""Times Krene and its peers in turn, and prints the tables of docs/performance.md."""

import argparse
import os
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

from peers import (
    elastic_suite,
    gradient_suite,
    neighbor_suite,
    ranks_suite,
    search_suite,
    sph_suite,
    viscoelastic_suite,
)
from peers.harness import BenchmarkError, Options

SUITES = (
    sph_suite.run,
    gradient_suite.run,
    neighbor_suite.run,
    viscoelastic_suite.run,
    search_suite.run,
    elastic_suite.run,
    ranks_suite.run,
)
PACKAGES = ("taichi", "warp-lang", "pysplishsplash", "scipy", "mujoco", "cma", "simkit")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def cores() -> int:
    return len(os.sched_getaffinity(0))


def parse_options() -> Options:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, metavar="DIR", help="a build tree with the benchmarks")
    parser.add_argument(
        "--filter",
        type=pattern,
        default="",
        metavar="REGEX",
        help="only cases like sph/basic/10000, gradient/surge_2d, training/warp, creatures or cma/sphere",
    )
    parser.add_argument("--sizes", type=positive, nargs="+", default=[], metavar="N", help="only these sizes")
    parser.add_argument("--threads", type=positive, default=cores(), metavar="N", help="default: all cores")
    parser.add_argument("--repeats", type=positive, default=3, metavar="N", help="timings per median (default: 3)")
    parser.add_argument("--flows", type=Path, metavar="DIR", help="where flows are kept (default: flows in the build)")
    parser.add_argument(
        "--diff-sph-steps",
        type=positive,
        default=gradient_suite.STEPS,
        metavar="N",
        help="time at most N steps of Taichi's diff_sph, and scale to the rest (default: all, which takes minutes)",
    )
    given = parser.parse_args()
    flows = given.flows or given.build / "flows"
    return Options(
        given.build.resolve(),
        flows.resolve(),
        given.filter,
        given.sizes,
        given.threads,
        given.repeats,
        given.diff_sph_steps,
    )


def processor() -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return model[1] if model else platform.machine()


def describe_run(options: Options) -> str:
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    return (
        f"- Hardware: {processor()}; cores: {cores()}; threads used: {options.threads}.\n"
        f"- Versions: Python {platform.python_version()}, {versions}.\n"
        f"- Timings per median: {options.repeats}."
    )


def main() -> None:
    options = parse_options()
    printed = False
    try:
        for suite in SUITES:
            for section in suite(options):
                print(section, end="\n\n", flush=True)
                printed = True
    except BenchmarkError as error:
        sys.exit(f"bench: {error}")
    if not printed:
        sys.exit("bench: no case matches --filter and --sizes")
    print(describe_run(options))


if __name__ == "__main__":
    main()
