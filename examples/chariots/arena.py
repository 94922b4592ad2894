"""A sandy plain about the origin, with ruins and dunes around it. Nothing stands in the middle 50 by 50 metres."""

from pathlib import Path

import numpy as np
from kit.gltf import write_meshes
from kit.shapes import Floats, Mesh, X, Y, ease, lathed, linear, loft, merged, noise, painted_sheet, ring, turn

#: Metres from the origin to the edge of the ground, and to the edge of what is kept clear; and across a cell.
HALF_SIZE, HALF_CLEAR, CELL = 60.0, 25.0, 1.5
SAND, DUST, GOLD = 0xCDAE7C, 0xB08F62, 0xE2B04A
STONES = np.array([0xD8C7A4, 0xC9B48E, 0xBDA47F])
ROCKS = np.array([0x8C705A, 0x9A8066, 0xA58E72])


def _height(x: Floats, z: Floats) -> Floats:
    """Gentle on the plain, level at its edge, and rising into dunes beyond."""
    beyond = np.maximum(np.abs(x), np.abs(z)) - HALF_SIZE
    ripples = 0.08 * noise(x / 5, z / 5, 1) * ease(beyond, 0, -6)
    ridges = 1 - np.abs(noise(x / 55 + z / 130 + 0.3, z / 38 + 0.4, 2) + 0.25 * noise(x / 17, z / 17, 3))
    dunes = ease(beyond, 0, 70) * ease(np.hypot(x, z), 80, 130) * ridges**2 * (7 + 0.035 * beyond)
    return np.asarray(ripples + dunes)


def _sand(stations: Floats) -> Mesh:
    """A square of terrain, with its points at those places along both X and Z."""
    x, z = (values.ravel() for values in np.meshgrid(stations, stations, indexing="ij"))
    ruts = ease(noise(x / 1.6 + 0.8 * noise(x / 30, z / 18, 4), z / 45, 5), 0, 0.8) * ease(np.hypot(x, z), 60, 30)
    dusty = 0.4 * ease(noise(x / 13, z / 13, 6), -0.4, 0.8) + 0.55 * ruts
    tints = linear(SAND) + (linear(DUST) - linear(SAND)) * dusty[:, None]
    tints *= 1 + 0.05 * noise(x / 1.3, z / 1.3, 7)[:, None]
    return painted_sheet(np.column_stack([x, _height(x, z), z]).reshape(len(stations), -1, 3), tints)


def ground() -> Mesh:
    return _sand(np.arange(-HALF_SIZE, HALF_SIZE + CELL / 2, CELL))


def _dunes() -> Mesh:
    """A frame round the ground, whose cells grow with distance."""
    beyond = HALF_SIZE + np.cumsum(3 * 1.08 ** np.arange(30))
    mesh = _sand(np.concatenate([-beyond[::-1], np.linspace(-HALF_SIZE, HALF_SIZE, 21), beyond]))
    outside = np.abs(mesh.centers()[:, ::2]).max(axis=1) > HALF_SIZE
    return Mesh(mesh.points, mesh.triangles[outside], mesh.colors[outside], mesh.tints)


def _obelisk(height: float) -> Mesh:
    steps = lathed(((-0.2, 2.2), (0.5, 2.2), (0.5, 1.6), (1.4, 1.5)), STONES[2], 4)
    shaft = lathed(((1.4, 1.05), (height - 1, 0.65)), STONES[0], 4)
    return merged([steps, shaft, lathed(((height - 1, 0.65), (height, 0.01)), GOLD, 4)])


def _colonnade(standing: str, random: np.random.Generator) -> Mesh:
    """A row along X, with a whole column for each "I" and a stump for each ".". Whole neighbours bear a lintel."""
    meshes = []
    for index, state in enumerate(standing):
        color, height = random.choice(STONES), 5.2 if state == "I" else random.uniform(1, 3.2)
        pieces = [
            lathed(((-0.2, 0.95), (0.35, 0.95)), STONES[2], 4),
            lathed(((0.35, 0.6), (0.6, 0.5), (height, 0.51 - 0.02 * height)), color, 10),
        ]
        if state == "I":
            pieces += [lathed(((5.2, 0.42), (5.55, 0.64)), color, 10), lathed(((5.55, 0.95), (5.8, 0.95)), color, 4)]
        else:
            drum = lathed(((-0.8, 0.47), (0.8, 0.45)), color, 10)
            pieces.append(drum.placed((0.8, 0.35, 2), turn(Y, random.uniform(0, 180)) @ turn(X, 90)))
        if standing[index : index + 2] == "II":
            pieces.append(loft([ring(y, 2.52, 0.7, sides=4) for y in (5.8, 6.6)], color).placed(X * 1.8))
        meshes.append(merged(pieces).placed(X * 3.6 * (index - (len(standing) - 1) / 2)))
    return merged(meshes)


def _stones(random: np.random.Generator) -> list[Mesh]:
    x, z = random.uniform(-75, 75, (2, 420))
    places = np.column_stack([x, _height(x, z), z])[np.maximum(np.abs(x), np.abs(z)) > HALF_CLEAR + 2]
    stones = []
    for place in places:
        stone = lathed(((-0.4, 0.8), (0.2, 1), (0.7, 0.5)), random.choice(ROCKS), 5)
        stone.points = (stone.points + random.uniform(-0.2, 0.2, stone.points.shape)) * (0.15 + random.random() ** 5)
        stones.append(stone.placed(place, turn(Y, random.uniform(0, 360))))
    return stones


def dressing() -> Mesh:
    """Dunes, and ruins on every side, so that any camera has some behind the action."""
    random = np.random.default_rng(6)
    meshes = [_dunes(), *_stones(random)]
    for index, standing in enumerate(("III.II..I", "I.IIII.I", ".II.III.", "II..III.I")):
        side = merged([_colonnade(standing, random).placed((-3, 0, 38)), _obelisk(11 + index).placed((22, 0, 33))])
        meshes.append(side.placed((0, 0, 0), turn(Y, 90 * index)))
    return merged(meshes)


def write_arena(path: Path) -> None:
    write_meshes(path, {"ground": ground(), "dressing": dressing()})
