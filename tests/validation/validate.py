"""Compares Krene, at its default numerical settings, with exact solutions and experiments."""

import argparse
import importlib
import sys
from pathlib import Path

from harness import Harness, MissingDataError

CASES = ("still_water", "poiseuille", "cavity", "martin_moyce", "kleefsman", "threads")
SKIPPED = 77  # CTest is told that this status means "skipped".


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=CASES, help="run only this case; may be repeated")
    parser.add_argument("--krene", type=Path, required=True, help="the program")
    parser.add_argument("--data", type=Path, help="the reference data; cases that need it are skipped without it")
    parser.add_argument("--out", type=Path, default=Path("out/validation"), help="where runs and plots go")
    parser.add_argument("--coarse", action="store_true", help="fewer particles, against the same limits")
    parser.add_argument("--set", action="append", default=[], help="passed on to every run")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    harness = Harness(arguments.krene, arguments.data, arguments.out, arguments.coarse, arguments.set)
    print("| Case | Quantity | Error | Limit | |\n|---|---|---|---|---|")
    checks = []
    for case in arguments.case or CASES:
        try:
            found = importlib.import_module(case).validate(harness)
        except MissingDataError as reason:
            print(f"| {case} | {reason} | | | skipped |")
            continue
        for check in found:
            verdict = "ok" if check.passed else "FAILED"
            print(f"| {case} | {check.what} | {check.error:.2%} | {check.limit:.0%} | {verdict} |", flush=True)
        checks += found
    print(f"\nPlots are in {arguments.out}")
    if not checks:
        return SKIPPED
    return 0 if all(check.passed for check in checks) else 1


if __name__ == "__main__":
    sys.exit(main())
