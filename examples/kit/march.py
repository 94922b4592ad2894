"""The soldier's skeleton, and one cycle of his march. He faces +Z, with his left hand towards +X."""

import numpy as np

from kit.rig import SIDES, Pose, Skeleton, reaching
from kit.shapes import Floats, X, Y, Z, ease, turn

#: Seconds and metres for two steps.
CYCLE, STRIDE = 1.0, 1.3
#: The share of the cycle that a foot spends on the ground.
STANCE = 0.6
#: From the ankle to where the sole rolls onto the ground and off it.
HEEL, TOE = np.array([0, -0.09, -0.07]), np.array([0, -0.09, 0.17])
#: Degrees by which the arms stand out from the body at rest.
ARM_SPREAD = 24


def shoulder_place(side: int) -> Floats:
    return np.array([0.215 * side, 1.43, 0])


def _skeleton() -> Skeleton:
    joints: Skeleton = {}
    parent = None
    for name, height in (("Hips", 0.96), ("Spine", 1.08), ("Chest", 1.26), ("Neck", 1.49), ("Head", 1.57)):
        joints[name] = (parent, Y * height)
        parent = name
    for prefix, side in SIDES.items():
        down_arm = turn(Z, ARM_SPREAD * side) @ -Y
        arm = {n: shoulder_place(side) + down_arm * d for n, d in (("Arm", 0), ("ForeArm", 0.29), ("Hand", 0.54))}
        leg = {n: X * 0.1 * side + Y * height for n, height in (("UpLeg", 0.92), ("Leg", 0.5), ("Foot", 0.09))}
        for parent, limb in (("Chest", arm), ("Hips", leg)):
            for name, place in limb.items():
                joints[prefix + name] = (parent, place)
                parent = prefix + name
    return joints


SKELETON = _skeleton()


def _planted_foot(phase: float) -> tuple[Floats, float]:
    pitch = float(-16 * (1 - ease(phase, 0, 0.1)) + 42 * np.clip((phase - 0.36) / (STANCE - 0.36), 0, 1) ** 2)
    pivot = HEEL if pitch < 0 else TOE
    flat_ankle = np.array([0, 0.09, 0.29])
    return flat_ankle + pivot - turn(X, pitch) @ pivot, pitch


def foot(phase: float) -> tuple[Floats, float]:
    """The ankle's place, and the degrees by which the toe points down, `phase` cycles after a heel struck."""
    cycles, phase = divmod(phase, 1)
    ankle, pitch = _planted_foot(min(phase, STANCE))
    if phase > STANCE:
        swing = (phase - STANCE) / (1 - STANCE)
        landing, landing_pitch = _planted_foot(0)
        push = (ankle - _planted_foot(STANCE - 1e-3)[0]) / 1e-3 * (1 - STANCE)
        ankle = ankle + (landing + Z * STRIDE - ankle) * ease(swing, 0, 1) + push * swing * (1 - swing) ** 2
        ankle = ankle + Y * 0.07 * np.sin(np.pi * swing) ** 2
        pitch += float((landing_pitch - pitch) * ease(swing, 0, 1) + 70 * swing * (1 - swing) ** 2)
    return ankle + Z * STRIDE * cycles, pitch


def _arm(side: int, chest: Floats, phase: float) -> tuple[Floats, Floats]:
    """How the upper arm and the forearm are turned. The left carries the shield, and the right swings."""
    swing = np.cos(2 * np.pi * phase)
    if side > 0:
        upper, bend = turn(X, 6 * swing - 14) @ turn(Z, 16) @ turn(Y, -48), 82.0
    else:
        upper, bend = turn(X, 6 - 27 * swing) @ turn(Z, -11), 42 + 18 * np.cos(2 * np.pi * (phase - 0.06))
    hang = turn(Z, -ARM_SPREAD * side)
    return chest @ upper @ hang, chest @ upper @ turn(X, -bend) @ hang


def pose(phase: float) -> Pose:
    """The left heel strikes at phase 0."""
    beat = 2 * np.pi * phase
    hips = np.array([0.018 * np.sin(beat), 0.926 - 0.019 * np.cos(2 * beat - 0.4), STRIDE * phase])
    world = {
        "Hips": turn(Y, -6 * np.cos(beat)) @ turn(Z, 2 * np.sin(beat)),
        "Spine": turn(X, 3),
        "Chest": turn(Y, 6 * np.cos(beat)) @ turn(X, 3 + np.sin(2 * beat)),
        "Neck": turn(Y, 3 * np.cos(beat)) @ turn(X, 2),
        "Head": turn(Y, np.cos(beat)),
    }
    for prefix, side in SIDES.items():
        hip, knee, ankle = (SKELETON[prefix + name][1] for name in ("UpLeg", "Leg", "Foot"))
        target, pitch = foot(phase if side > 0 else phase + 0.5)
        target = target + X * 0.09 * side - Z * (0 if side > 0 else STRIDE / 2)
        socket = hips + world["Hips"] @ (hip - SKELETON["Hips"][1])
        world[prefix + "UpLeg"], world[prefix + "Leg"] = reaching(socket, target, hip[1] - knee[1], knee[1] - ankle[1])
        world[prefix + "Foot"] = turn(X, pitch)
        world[prefix + "Arm"], world[prefix + "ForeArm"] = _arm(side, world["Chest"], phase)
        world[prefix + "Hand"] = world[prefix + "ForeArm"]
    return hips, world
