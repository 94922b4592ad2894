"""The ledge's set, enlarged for an army of all arms. Before the ledge its road runs through a defile."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from kit.gltf import write_meshes
from kit.shapes import Floats, Mesh, ease, linear, merged, noise, painted_sheet
from ledge.shelf import seams, shelf
from ledge.terrain import ROAD_WIDTH, STRATA, dressing, ground
from numpy.typing import ArrayLike

SCALE = np.array([1.8, 2.1, 1.8])
#: Metres that the road gains beyond that.
WIDENING = 10.6
#: The cross-section of the rocks on the road's outer side: Z, Y, and the rows of triangles up to the next line.
RIDGE = np.array([(23.9, -0.6, 4), (24.7, 2.4, 4), (26, 3.8, 4), (27.4, 2.6, 16), (27.6, -10, 10), (29.5, -24, 0)])


def bend(x: ArrayLike) -> Floats:
    """How far along Z the road has swung aside, in metres."""
    beyond = np.maximum(-40 - np.asarray(x, dtype=float), 0)
    curved = np.minimum(beyond, 130)
    return np.asarray(curved * (2 * beyond - curved) / 1100)


def _straight(x: ArrayLike) -> Floats:
    return np.zeros_like(x, dtype=float)


def _enlarged(mesh: Mesh) -> Mesh:
    points = mesh.points * SCALE
    points[:, 2] += WIDENING * np.interp(mesh.points[:, 2], (1.2, ROAD_WIDTH), (0, 1)) + bend(points[:, 0])
    return replace(mesh, points=points)


def _ridge() -> Mesh:
    """It sinks into the slope just short of the ledge."""
    knots = np.concatenate([[0], np.cumsum(RIDGE[:-1, 2])])
    x, row = np.meshgrid(np.arange(-260, -32, 1.0), np.arange(knots[-1] + 1), indexing="ij")
    z, y = (np.interp(row, knots, column) for column in RIDGE.T[:2])
    bed = np.floor(y / 1.7 + 0.5 * noise(x / 14, y / 9, 1)).astype(int)
    crags = 1 + 0.3 * noise(x / 8, z / 9, 2) + 0.2 * noise(x / 2.4, z / 2, 3)
    standing = ease(x, -36, -62)
    y = np.where(y > 0, y * crags * standing, y) - 0.3 * (1 - standing)
    proud = 1.3 * np.abs(noise(x / 9, y / 30, 4)) + 0.5 * noise(x / 4, bed * 1.0, 5)
    z = 23.9 + (z - 23.9 + ease(row, 0, 12) * proud) * ease(x, -33, -54) + bend(x)
    tints = linear(STRATA[bed % len(STRATA)]) * (1 + 0.22 * noise(x / 1.6, y / 8, 6))[..., None]
    return painted_sheet(np.stack([x, y, z], axis=-1), tints)


def write_gorge(folder: Path) -> None:
    terrain = ground(_straight)
    write_meshes(folder / "ground.glb", {"ground": merged([_enlarged(terrain), _ridge()])})
    write_meshes(folder / "dressing.glb", {"dressing": _enlarged(dressing(terrain, _straight))})
    write_meshes(folder / "ledge.glb", {"shelf": _enlarged(shelf()), "seams": _enlarged(seams())})
    along = np.arange(-200, 101, 4)
    vertices = "".join(f"v {x} 0 {12 + bend(x):.3f}\n" for x in along)
    (folder / "road.obj").write_text(f"o road\n{vertices}l {' '.join(str(i + 1) for i in range(len(along)))}\n")
