"""A dry river bed that runs along X, and an army that is fording it towards +Z."""

import csv
from pathlib import Path

import numpy as np
from kit.march import CYCLE
from kit.shapes import Floats, Mesh, ease, linear, noise, painted_sheet

SAND, ROCK, GRASS = 0xB8A27E, 0x84705C, 0x6B7340
FILES, RANKS_IN_COMPANY = 16, 8
#: Metres.
SPACING, COMPANY_GAP, FRONT = 1.05, 1.6, 31.0
MOST_AGENTS = 720


def height(x: Floats, z: Floats) -> Floats:
    """The bed falls gently downstream. Its banks are steep, but for the ramp that the army climbs."""
    across = z + 2.5 * np.sin(x / 17) * ease(np.abs(x), 10, 30)
    ramp = 1 - ease(np.abs(x), 10, 22)
    far = ease((across - 9) / (9 + 15 * ramp), 0, 1) * (7.5 - 1.5 * ramp)
    near = 8 * ease(-across, 19, 29)
    relief = (0.9 * noise(x / 6, z / 6, 1) + 0.35 * noise(x / 2, z / 2, 2)) * ease(far + near, 0, 5) * (1 - 0.9 * ramp)
    hills = ease(np.abs(across), 34, 110) * (16 + 9 * noise(x / 30, z / 30, 3))
    # Two outcrops upstream throw the wave into the air.
    outcrops = sum(
        top * np.exp(-(((x - at_x) / 2.2) ** 2) - ((z - at_z) / 2.8) ** 2)
        for at_x, at_z, top in ((-17, -9, 3.4), (-20, 3, 2.6))
    )
    return np.asarray(far + near + relief + hills + outcrops + 0.15 * noise(x / 5, z / 4, 4) - 0.02 * x.clip(-80, 80))


def ground() -> Mesh:
    beyond = np.cumsum(0.8 * 1.1 ** np.arange(38))
    xs, zs = (
        np.concatenate([low - beyond[::-1], np.arange(low, high, 0.8), high + beyond - 0.8])
        for low, high in ((-56, 48), (-32, 40))
    )
    x, z = np.meshgrid(xs, zs, indexing="ij")
    y = height(x, z)
    slope = np.hypot(height(x + 0.4, z) - y, height(x, z + 0.4) - y) / 0.4
    green = ease(y + 0.02 * x.clip(-80, 80) + 1.5 * noise(x / 4, z / 4, 5), 3, 6)[..., None]
    bare = ease(slope, 0.4, 0.8)[..., None]
    tints = (linear(SAND) * (1 - green) + linear(GRASS) * green) * (1 - bare) + linear(ROCK) * bare
    tints *= 1 + 0.1 * noise(x / 1.5, z / 1.5, 6)[..., None]
    return painted_sheet(np.stack([x, y, z], axis=-1), tints)


def write_placements(path: Path, count: int) -> None:
    """With few agents the ranks are narrower, so that some are always in the bed and some on the bank."""
    random = np.random.default_rng(5)
    files = max(1, round(FILES * count / MOST_AGENTS))
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["name", "x", "y", "z", "clip_offset"])
        for index in range(count):
            rank, place = divmod(index, files)
            company = rank // RANKS_IN_COMPANY
            x = (place - files / 2) * SPACING + random.uniform(-0.08, 0.08)
            z = FRONT - rank * SPACING * 0.92 - company * COMPANY_GAP + random.uniform(-0.06, 0.06)
            y = float(height(np.array(x), np.array(z)))
            offset = (0.37 * company + random.uniform(0, 0.2)) % 1 * CYCLE
            table.writerow([f"soldier_{index:03}", f"{x:.2f}", f"{y:.2f}", f"{z:.2f}", f"{offset:.2f}"])
