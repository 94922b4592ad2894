"""Where the army starts: the foot by the cliff, and riders and chariots overtaking them on the outside."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ravine.gorge import bend


@dataclass(frozen=True)
class Arm:
    name: str
    count: int
    files: int
    #: Of the first file along Z, and between files and between ranks. Metres.
    inside: float
    file_spacing: float
    rank_spacing: float
    #: Where each company's first rank stands along X.
    fronts: tuple[float, ...]

    def places(self) -> Iterator[tuple[str, float, float, float]]:
        """Names, X, Z and seconds into the clip, file by file."""
        random = np.random.default_rng(self.count)
        ranks = -(-self.count // self.files)
        for index in range(self.count):
            file, rank = divmod(index, ranks)
            company, row = divmod(rank, -(-ranks // len(self.fronts)))
            x = self.fronts[company] - self.rank_spacing * (row + random.uniform(-0.06, 0.06))
            z = self.inside + bend(x) + self.file_spacing * (file + random.uniform(-0.05, 0.05))
            offset = (0.37 * company + 0.03 * row + random.uniform(0, 0.2)) % 1
            yield f"{self.name}_{rank + 1}_{file + 1}", x, float(z), offset


ARMS = (
    Arm("soldier", 1638, 13, 2.4, 0.95, 1.05, tuple(34 - 16.4 * company for company in range(9))),
    Arm("rider", 138, 6, 15.2, 1.45, 3.6, (-27, -104)),
    Arm("chariot", 24, 3, 15.9, 2.95, 8.2, (3, -74)),
)
MOST_AGENTS = sum(arm.count for arm in ARMS)


def write_placements(path: Path, count: int) -> None:
    """A smaller army has fewer files."""
    foot, *mounted = ARMS
    counts = [max(count * arm.count // MOST_AGENTS, count > len(mounted)) for arm in mounted]
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["name", "x", "y", "z", "clip_offset"])
        for arm, kept in zip((foot, *mounted), (count - sum(counts), *counts), strict=True):
            for name, x, z, offset in list(arm.places())[:kept]:
                table.writerow([name, f"{x:.2f}", 0, f"{z:.2f}", f"{offset:.2f}"])
