"""A low-polygon horse in harness, skinned to the skeleton of gallop.py."""

from functools import partial
from pathlib import Path

import numpy as np
from kit.rig import SIDES, Clip, Part, following, write_figure
from kit.shapes import Floats, Mesh, X, Y, Z, loft, ring, tube, unit

from chariots.gallop import CYCLE, LEGS, SKELETON, pose

BAY, CHESTNUT, GREY, BLACK = 0x7A4526, 0xA85C2A, 0xDAD5CB, 0x38322F
RED, BRASS, HAIR, HOOF, SOCK, EYE = 0xB81E1A, 0xE2B04A, 0x2A201B, 0x332C28, 0xE9E2D3, 0x0C0A09

# Each row is a slice across the horse: Y and Z of its lower or front edge, the same of its upper or rear edge, and
# half its width.
BARREL = np.array(
    [
        (1.1, -0.82, 1.32, -0.82, 0.11),
        (0.98, -0.72, 1.44, -0.72, 0.22),
        (0.94, -0.5, 1.5, -0.5, 0.28),
        (0.93, -0.25, 1.45, -0.25, 0.265),
        (0.84, 0.02, 1.42, 0.0, 0.3),
        (0.82, 0.3, 1.48, 0.24, 0.285),
        (0.86, 0.52, 1.51, 0.42, 0.25),
        (0.96, 0.68, 1.42, 0.62, 0.21),
        (1.08, 0.75, 1.28, 0.74, 0.11),
    ]
)
NECK = np.array(
    [
        (1.02, 0.66, 1.46, 0.28, 0.19),
        (1.2, 0.76, 1.6, 0.45, 0.165),
        (1.4, 0.86, 1.77, 0.62, 0.125),
        (1.58, 0.95, 1.91, 0.81, 0.098),
        (1.72, 1.04, 1.97, 1.0, 0.08),
    ]
)
HEAD = np.array(
    [
        (1.78, 0.96, 1.96, 1.02, 0.06),
        (1.66, 1.02, 1.96, 1.13, 0.105),
        (1.58, 1.13, 1.85, 1.26, 0.108),
        (1.54, 1.27, 1.7, 1.38, 0.068),
        (1.46, 1.34, 1.6, 1.47, 0.07),
        (1.45, 1.41, 1.52, 1.48, 0.048),
    ]
)
TAIL = np.array(
    [
        (0.6, -1.07, 0.6, -1.09, 0.008),
        (0.8, -0.99, 0.78, -1.14, 0.055),
        (1.08, -0.93, 1.12, -1.12, 0.08),
        (1.27, -0.87, 1.36, -0.99, 0.06),
        (1.33, -0.81, 1.43, -0.85, 0.04),
        (1.33, -0.74, 1.42, -0.73, 0.04),
    ]
)
#: From above the fetlock upwards.
LIMBS = {
    "Front": np.array(
        [
            (0.24, 0.508, 0.24, 0.436, 0.033),
            (0.42, 0.522, 0.42, 0.448, 0.034),
            (0.5, 0.547, 0.5, 0.436, 0.05),
            (0.58, 0.535, 0.58, 0.436, 0.044),
            (0.84, 0.575, 0.86, 0.375, 0.075),
            (1.08, 0.66, 1.04, 0.33, 0.11),
            (1.34, 0.55, 1.32, 0.36, 0.04),
        ]
    ),
    "Hind": np.array(
        [
            (0.24, -0.648, 0.24, -0.726, 0.035),
            (0.47, -0.665, 0.47, -0.752, 0.036),
            (0.55, -0.645, 0.59, -0.795, 0.052),
            (0.66, -0.6, 0.67, -0.745, 0.047),
            (0.87, -0.41, 0.85, -0.72, 0.088),
            (1.08, -0.3, 1.1, -0.8, 0.128),
            (1.36, -0.42, 1.34, -0.62, 0.04),
        ]
    ),
}
UP_THE_NECK = unit(Y * 0.75 + Z * 0.66)

_following = partial(following, SKELETON)


def _solid(slices: Floats, color: int, sides: int = 8) -> Mesh:
    rings = []
    for front_y, front_z, rear_y, rear_z, width in slices:
        front, rear = Y * front_y + Z * front_z, Y * rear_y + Z * rear_z
        axes = np.array([X, Y, (front - rear) / 2])
        rings.append((front + rear) / 2 + ring(0, width, 1 / np.cos(np.pi / sides), sides=sides) @ axes)
    return loft(rings, color)


def _between(slices: Floats, rows: Floats) -> Floats:
    """The slices at fractional row numbers."""
    return np.column_stack([np.interp(rows, np.arange(len(slices)), column) for column in slices.T])


def _strap(slices: Floats, start: float, end: float, proud: float, color: int, sides: int = 8) -> Mesh:
    """A band that stands `proud` metres off a solid, between two fractional row numbers."""
    band = _between(slices, np.unique([start, *range(int(start) + 1, int(end) + 1), end]))
    outward = unit(band[:, :2] - band[:, 2:4])
    return _solid(band + proud * np.column_stack([outward, -outward, np.ones(len(band))]), color, sides)


def _trunk(coat: int, harness: int) -> list[Part]:
    meshes = [
        _solid(BARREL, coat, 10),
        _strap(BARREL, 4.35, 4.95, 0.008, BRASS, 10),
        _strap(BARREL, 4.43, 4.87, 0.016, harness, 10),
    ]
    return [_following(mesh, "Pelvis", ("Spine", -0.45, -0.1), ("Chest", 0, 0.35), along=Z) for mesh in meshes]


def _mane() -> Mesh:
    crest = _between(NECK, np.linspace(0.9, 4, 12))
    outward = unit(crest[:, 2:4] - crest[:, :2])
    heights = np.array([0.02, *(0.1, 0.07) * 5, 0.06])[:, None]
    edges = [crest[:, 2:4] - outward * 0.04, crest[:, 2:4] + (outward - (0, 0.4)) * heights]
    return _solid(np.column_stack([*edges, np.full(len(crest), 0.036)]), HAIR, 4)


def _neck(coat: int, harness: int) -> list[Part]:
    meshes = [
        _solid(NECK, coat),
        _mane(),
        _strap(NECK, 0.85, 1.45, 0.018, BRASS),
        _strap(NECK, 0.94, 1.36, 0.03, harness),
    ]
    return [_following(mesh, "Chest", ("Neck", 1.3, 1.65), ("Head", 1.95, 2.2), along=UP_THE_NECK) for mesh in meshes]


def _head(coat: int, harness: int) -> list[Part]:
    meshes = [
        _solid(HEAD[:5], coat),
        _solid(HEAD[4:], HOOF),
        _strap(HEAD, 1.0, 1.22, 0.007, harness),
        _strap(HEAD, 3.05, 3.4, 0.007, harness),
        tube([(0, 1.98, 1.02), (0, 1.985, 1.13), (0, 1.88, 1.25)], (0.03, 0.04, 0.005), HAIR, sides=4),
    ]
    for side in SIDES.values():
        ear = np.array([(0.05, 1.92, 1.06), (0.068, 2.01, 1.05), (0.08, 2.11, 1.06)]) * (side, 1, 1)
        eye = np.array([(0.06, 1.815, 1.205), (0.092, 1.82, 1.21)]) * (side, 1, 1)
        meshes += [tube(ear, (0.025, 0.034, 0.003), coat, sides=4), tube(eye, (0.03, 0.016), EYE, across=Y)]
    return [_following(mesh, "Head") for mesh in meshes]


def _leg(name: str, end: str, side: int, coat: int) -> list[Part]:
    leg, slices = LEGS[end], LIMBS[end]
    _, (_, knee, _), (x, _, z) = leg.joints
    hoof = [ring(0, 0.068, 0.085, 0.041), ring(0.075, 0.054, 0.062, 0.034)]
    pastern = [ring(0.075, 0.052, 0.06, 0.034), ring(0.12, 0.04, 0.045, 0.018), ring(0.175, 0.048, 0.058, -0.004)]
    cannon = _solid(slices[:2], SOCK, 6).placed(-Z * z)
    foot = [loft(hoof, HOOF), loft([*pastern, *cannon.points.reshape(2, -1, 3)], SOCK)]
    meshes = [*(mesh.placed(Z * z) for mesh in foot), _solid(slices[1:], coat, 6)]
    handovers = (
        (name + "UpperLeg", 1.32, 0.86),
        (name + "LowerLeg", knee + 0.08, knee - 0.08),
        (name + "Hoof", 0.23, 0.13),
    )
    return [_following(mesh.placed(X * x * side), leg.parent, *handovers) for mesh in meshes]


def write_horse(path: Path, coat: int = BAY, harness: int = RED) -> None:
    """Writes the skinned figure with one clip, "gallop"."""
    parts = _trunk(coat, harness) + _neck(coat, harness) + _head(coat, harness)
    parts.append(_following(_solid(TAIL, HAIR, 6), "Tail", ("TailEnd", 1.28, 0.98)))
    for prefix, side in SIDES.items():
        for end in LEGS:
            parts += _leg(prefix + end, end, side, coat)
    write_figure(path, "horse", SKELETON, parts, {"gallop": Clip(CYCLE, pose, steps=100)})
