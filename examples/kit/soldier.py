"""A low-polygon legionary, skinned to the skeleton of march.py."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from kit.march import ARM_SPREAD, CYCLE, SKELETON, pose, shoulder_place
from kit.riding import LOOP, brandish, drive
from kit.rig import SIDES, Clip, Part, following, write_figure
from kit.shapes import X, Y, Z, ease, loft, ring, turn

RED, CREST, STEEL, BRASS, SKIN, LEATHER = 0xB81E1A, 0xE0261C, 0xA9B3BF, 0xE2B04A, 0xD9A07A, 0x4A2E1E

CLIPS = {
    "march": Clip(CYCLE, pose),
    "drive": Clip(LOOP, drive),
    "brandish": Clip(LOOP, brandish),
    "ride": Clip(LOOP, partial(brandish, astride=True)),
}

_following = partial(following, SKELETON)


def _head() -> list[Part]:
    face = [ring(1.48, 0.055, 0.055), ring(1.56, 0.07, 0.085, 0.02), ring(1.69, 0.088, 0.098, 0.01)]
    helmet = [ring(1.66, 0.118, 0.135), ring(1.74, 0.105, 0.118), ring(1.8, 0.055, 0.065)]
    helmet[0][:, 1] += np.array([0.02, -0.07, -0.09, -0.09, -0.07, 0.02])
    crest = []
    for degrees, height in ((-95, 0.19), (-50, 0.24), (-5, 0.25), (38, 0.23)):
        section = np.array([[0.012, 0.11, 0], [0.03, height, 0], [-0.03, height, 0], [-0.012, 0.11, 0]])
        crest.append(section @ turn(X, degrees).T + Y * 1.68)
    return [
        _following(loft(face, SKIN), "Head", ("Neck", 1.56, 1.48)),
        _following(loft(helmet, BRASS), "Head"),
        _following(loft(crest, CREST), "Head"),
    ]


def _trunk() -> list[Part]:
    sections = ((1.02, 0.165, 0.125), (1.14, 0.165, 0.125), (1.36, 0.205, 0.145), (1.5, 0.15, 0.085))
    armour = loft([ring(*section, sides=8) for section in sections], STEEL)
    tunic = loft(
        [ring(0.7, 0.225, 0.16, sides=8), ring(0.9, 0.2, 0.145, sides=8), ring(1.06, 0.16, 0.12, sides=8)], RED
    )
    _, weights = _following(tunic, "Hips")
    for prefix, side in SIDES.items():
        share = 0.85 * ease(tunic.points[:, 1], 0.95, 0.7) * ease(tunic.points[:, 0] * side, -0.1, 0.1)
        weights[:, list(SKELETON).index(prefix + "UpLeg")] += share
        weights[:, list(SKELETON).index("Hips")] -= share
    return [_following(armour, "Chest", ("Spine", 1.34, 1.16), ("Hips", 1.14, 1.02)), (tunic, weights)]


def _leg(prefix: str, side: int) -> list[Part]:
    sections = ((0.3, 0.055, 0.06), (0.45, 0.058, 0.064), (0.55, 0.066, 0.072), (0.8, 0.072, 0.08))
    leg = loft([ring(*section) for section in sections], SKIN).placed(X * 0.1 * side)
    sections_of_boot = (
        (0, 0.058, 0.139, 0.05),
        (0.05, 0.058, 0.135, 0.048),
        (0.13, 0.048, 0.058, 0),
        (0.35, 0.066, 0.072, 0),
    )
    boot = loft([ring(*section) for section in sections_of_boot], LEATHER).placed(X * 0.1 * side)
    return [
        _following(leg, prefix + "UpLeg", (prefix + "Leg", 0.58, 0.42)),
        _following(boot, prefix + "Leg", (prefix + "Foot", 0.17, 0.06)),
    ]


def _arm(prefix: str, side: int, armed: bool) -> list[Part]:
    """Modelled hanging straight down from the origin, and then moved to the shoulder."""
    sections = (
        (-0.63, 0.03, 0.04),
        (-0.57, 0.042, 0.05),
        (-0.52, 0.032, 0.034),
        (-0.33, 0.049, 0.05),
        (-0.25, 0.048, 0.05),
        (-0.1, 0.056, 0.058),
    )
    arm = loft([ring(*section, sides=5) for section in sections], SKIN)
    sleeve = loft([ring(*s, sides=5) for s in ((-0.17, 0.07, 0.072), (0, 0.08, 0.085), (0.055, 0.04, 0.055))], RED)
    parts = [
        _following(arm, prefix + "Arm", (prefix + "ForeArm", -0.22, -0.36), (prefix + "Hand", -0.51, -0.57)),
        _following(sleeve, prefix + "Arm"),
    ]
    if armed and side > 0:
        outward = turn(Z, -90)
        for color, rings in ((BRASS, ((0, 0.25), (0.02, 0.25))), (RED, ((0.021, 0.222), (0.05, 0.06)))):
            disc = loft([ring(y, radius, radius, sides=10) for y, radius in rings], color)
            parts.append(_following(disc.placed([0.05, -0.53, 0], outward), prefix + "Hand"))
        boss = loft([ring(0.04, 0.07, 0.07, sides=5), ring(0.085, 0.025, 0.025, sides=5)], BRASS)
        parts.append(_following(boss.placed([0.05, -0.53, 0], outward), prefix + "Hand"))
    elif armed:
        blade = loft([ring(y, 0.012, w, sides=4) for y, w in ((-0.06, 0.03), (0.34, 0.036), (0.44, 0.002))], STEEL)
        parts.append(_following(blade.placed([0, -0.58, 0], turn(X, 100)), prefix + "Hand"))
    return [(mesh.placed(shoulder_place(side), turn(Z, ARM_SPREAD * side)), weights) for mesh, weights in parts]


def write_soldier(
    path: Path, *, color: int = RED, armed: bool = True, clips: Sequence[str] = ("march", "drive", "brandish")
) -> None:
    """Writes the skinned figure, with shield and sword if `armed`. His tunic and shield take `color`.

    A fitted ragdoll's joints open wide enough for every clip in the file, so leave out those that a shot does not play.
    """
    parts = _head() + _trunk()
    for prefix, side in SIDES.items():
        parts += _leg(prefix, side) + _arm(prefix, side, armed)
    for mesh, _ in parts:
        mesh.colors[mesh.colors == RED] = color
    write_figure(path, "soldier", SKELETON, parts, {name: CLIPS[name] for name in clips})
