"""A wall to bleed on, and a copy of the player for the game."""

import shutil
from pathlib import Path

import numpy as np
from kit.gltf import write_meshes
from kit.shapes import Mesh, loft, merged

STONES = np.array([0xD9CDB5, 0xCFC1A6, 0xE2D8C3, 0xC7B99F])
MORTAR = 0x8F8676
#: Of its face along X, and a stone's height and length. Metres.
FACE, COURSE, STONE = 0.34, 0.11, 0.24


def _block(front: float, low: tuple[float, float], high: tuple[float, float], color: int) -> Mesh:
    """Between two corners in Y and Z."""
    outline = [(FACE + 0.2, high[1]), (FACE + 0.2, low[1]), (front, low[1]), (front, high[1])]
    return loft([np.array([(x, y, z) for x, z in outline]) for y in (low[0], high[0])], color)


def wall() -> Mesh:
    random, courses, stones, joint = np.random.default_rng(1), 9, 9, 0.003
    blocks = [_block(FACE + 0.003, (0, -1.2), (courses * COURSE, 0.8), MORTAR)]
    for course in range(courses):
        for stone in range(stones):
            y, z = course * COURSE, (stone + 0.5 * (course % 2)) * STONE - 1.32
            low, high = (y + joint, z + joint), (y + COURSE - joint, z + STONE - joint)
            blocks.append(_block(FACE - random.uniform(0, 0.002), low, high, random.choice(STONES)))
    return merged(blocks)


def write_spurt(folder: Path) -> None:
    write_meshes(folder / "wall.glb", {"wall": wall()})
    runtime = Path(__file__).resolve().parents[2] / "runtime"
    shutil.copytree(runtime, folder / "runtime", copy_function=shutil.copyfile, dirs_exist_ok=True)
