"""Where the soldiers stand: in companies along the road, a little out of line and out of step."""

import csv
from pathlib import Path

import numpy as np
from kit.march import CYCLE

from ledge.terrain import bend

FILES, RANKS_IN_COMPANY = 7, 16
#: Metres.
FILE_SPACING, RANK_SPACING, COMPANY_GAP = 0.98, 1.15, 0.8
#: Where the first rank stands along X, and the first file along Z.
FRONT, INSIDE = 12.0, 0.7
#: A longer column would reach the coarse ground in the distance.
MOST_AGENTS = 720


def write_placements(path: Path, count: int) -> None:
    random = np.random.default_rng(3)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["name", "x", "y", "z", "heading", "clip_offset"])
        for index in range(count):
            rank, place = divmod(index, FILES)
            company = rank // RANKS_IN_COMPANY
            x = FRONT - rank * RANK_SPACING - company * COMPANY_GAP + random.uniform(-0.08, 0.08)
            z = INSIDE + bend(x) + place * FILE_SPACING + random.uniform(-0.06, 0.06)
            heading = np.degrees(np.arctan2(8, bend(x + 8) - bend(x)))
            offset = (0.37 * company + 0.03 * rank + random.uniform(0, 0.16)) % 1 * CYCLE
            table.writerow([f"soldier_{index:03}", f"{x:.2f}", 0, f"{z:.2f}", f"{heading:.1f}", f"{offset:.2f}"])
