"""The soldier on a jolting floor or a horse: driving, brandishing his sword and riding. All loop on the spot."""

import numpy as np

from kit.march import ARM_SPREAD, SKELETON
from kit.rig import SIDES, Pose, joint_place, reaching
from kit.shapes import Floats, X, Y, Z, turn

#: Seconds for one loop.
LOOP = 1.1


def _jolt(phase: float) -> float:
    """An uneven bounce, from about -1 to 1."""
    return float(0.7 * np.sin(4 * np.pi * phase) + 0.3 * np.sin(10 * np.pi * phase + 1))


def _length(first: str, second: str) -> float:
    return float(np.linalg.norm(SKELETON[first][1] - SKELETON[second][1]))


def _stance(phase: float, lean: float, twist: float, *, astride: bool = False) -> Pose:
    """All but the arms. The chest leans forward and twists to the left by those degrees."""
    hips = np.array([0, 0.915 + 0.016 * _jolt(phase), -0.03])
    sway, nod = 2 * np.sin(2 * np.pi * phase), -1.5 * _jolt(phase - 0.05)
    world = {
        "Hips": turn(X, lean / 2),
        "Spine": turn(Y, twist / 2) @ turn(X, lean + nod / 2) @ turn(Z, sway / 2),
        "Chest": turn(Y, twist) @ turn(X, lean + nod) @ turn(Z, sway),
        "Neck": turn(Y, twist / 2) @ turn(X, lean / 2),
        "Head": turn(X, nod),
    }
    for prefix, side in SIDES.items():
        hip, knee, ankle = (prefix + name for name in ("UpLeg", "Leg", "Foot"))
        world[ankle] = turn(Y, (42 if astride else 8) * side)
        socket = joint_place(SKELETON, (hips, world), hip)
        target = np.array([0.42 * side, 0.3, 0.06] if astride else [0.15 * side, SKELETON[ankle][1][1], 0])
        lengths = _length(hip, knee), _length(knee, ankle)
        world[hip], world[knee] = reaching(socket, target, *lengths, hinge=world[ankle] @ X)
    return hips, world


def _set_arm(pose: Pose, prefix: str, upper: Floats, fore: Floats, wrist: float = 0) -> None:
    """Takes the turns of an arm that hangs straight down, and the degrees by which the wrist tips the fist down."""
    _, world = pose
    hang = turn(Z, -ARM_SPREAD * SIDES[prefix])
    world[prefix + "Arm"], world[prefix + "ForeArm"] = upper @ hang, fore @ hang
    world[prefix + "Hand"] = fore @ turn(X, wrist) @ hang


def drive(phase: float) -> Pose:
    pose = _stance(phase, 10, 0)
    for prefix, side in SIDES.items():
        shoulder, elbow, wrist = (prefix + name for name in ("Arm", "ForeArm", "Hand"))
        tug = 0.025 * np.sin(4 * np.pi * phase + 0.4 * side)
        target = np.array([0.14 * side, 1.15 + 0.012 * _jolt(phase - 0.08), 0.4 + tug])
        lengths = _length(shoulder, elbow), _length(elbow, wrist)
        socket = joint_place(SKELETON, pose, shoulder)
        _set_arm(pose, prefix, *reaching(socket, target, *lengths, bend=-1, hinge=turn(Z, 22 * side) @ X))
    return pose


def brandish(phase: float, *, astride: bool = False) -> Pose:
    stroke = float(np.sin(2 * np.pi * phase))
    pose = _stance(phase, 7 + 2 * stroke, 8 * stroke - 4, astride=astride)
    chest = pose[1]["Chest"]
    shield = chest @ turn(X, 2 * _jolt(phase - 0.08) - 24) @ turn(Z, 12) @ turn(Y, -22)
    _set_arm(pose, "Left", shield, shield @ turn(X, -88))
    sword = chest @ turn(Y, -8) @ turn(X, 18 * stroke - 122)
    _set_arm(pose, "Right", sword, sword @ turn(X, 20 * np.sin(2 * np.pi * phase - 0.5) - 42), 32 + 12 * stroke)
    return pose
