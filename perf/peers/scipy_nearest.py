"""Building SciPy's cKDTree and finding the 16 nearest to each of its points, in the tree's own order."""

import sys

import numpy as np
from scipy.spatial import cKDTree

from .harness import median_rate, report


def main(path: str, threads: str, repeats: str) -> None:
    points = np.fromfile(path, np.float32).reshape(-1, 3).astype(float)
    found = []

    def search() -> None:
        tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
        found.append(tree.query(points[tree.indices], 16, workers=int(threads))[0].sum())

    rate = median_rate(search, max(200_000 // len(points), 1), len(points), int(repeats))
    report({"rate": rate, "found": found[-1] / len(points)})


if __name__ == "__main__":
    main(*sys.argv[1:])
