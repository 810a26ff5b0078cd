"""The shape of the dense grid that the Taichi and Warp peers sort their points into."""

from dataclasses import dataclass

import numpy as np

# Cells are a search radius wide in y and z, and this many to a radius in x. The candidates around a point then lie
# in nine contiguous runs, each 2.25 radii long where cubic cells would make it 3.
SLICES = 4
RUNS = 9

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Cells:
    """Numbered with x fastest."""

    radius: float
    origin: Triple
    per_length: Triple
    shape: tuple[int, int, int]

    @classmethod
    def covering(cls, low: Triple, high: Triple, radius: float) -> "Cells":
        """Leaves a margin of empty cells, so that no search needs a bounds check."""
        margin = 1.01 * radius
        origin = np.array(low) - margin
        per_length = np.array([SLICES, 1, 1]) / radius
        shape = np.ceil((np.array(high) + margin - origin) * per_length).astype(int)
        return cls(radius, tuple(origin.tolist()), tuple(per_length.tolist()), tuple(shape.tolist()))

    def __len__(self) -> int:
        return self.shape[0] * self.shape[1] * self.shape[2]
