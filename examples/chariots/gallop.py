"""The horse's skeleton, and one stride of its gallop. It faces +Z, with its left towards +X."""

from dataclasses import dataclass

import numpy as np
from kit.rig import SIDES, Pose, Skeleton, joint_place, reaching
from kit.shapes import Floats, X, Y, Z, ease, turn

#: Seconds and metres for one stride.
CYCLE, STRIDE = 0.55, 4.4
#: The share of the cycle that a hoof spends on the ground.
STANCE = 0.18
#: The phase at which each hoof lands: a transverse gallop on the left lead.
FOOTFALLS = {"RightHind": 0.0, "LeftHind": 0.14, "RightFront": 0.34, "LeftFront": 0.48}
#: From the fetlock to the front edge of the sole, over which the hoof rolls off the ground.
TOE = np.array([0, -0.17, 0.115])
BONES = ("UpperLeg", "LowerLeg", "Hoof")


@dataclass(frozen=True)
class Leg:
    parent: str
    #: The left leg's shoulder or hip, knee or hock, and fetlock, at rest.
    joints: tuple[tuple[float, float, float], ...]
    #: 1 for a knee, which points to the front, and -1 for a hock.
    bend: int
    #: Metres by which the fetlock lands ahead of its place at rest.
    landing: float
    #: Keys in the air: the phase since landing, the degrees by which the line from socket to fetlock points forward,
    #: its share of the leg's full length, and the degrees by which the toe points down.
    swing: tuple[tuple[float, float, float, float], ...]


LEGS = {
    "Front": Leg(
        "Chest",
        ((0.16, 1.12, 0.47), (0.16, 0.5, 0.49), (0.16, 0.17, 0.47)),
        1,
        0.29,
        ((0.28, -38, 0.91, 110), (0.48, -12, 0.66, 150), (0.7, 32, 0.72, 70), (0.87, 38, 0.96, -12)),
    ),
    "Hind": Leg(
        "Pelvis",
        ((0.17, 1.2, -0.5), (0.17, 0.56, -0.72), (0.17, 0.17, -0.68)),
        -1,
        0.47,
        ((0.3, -43, 0.985, 105), (0.48, -34, 0.86, 110), (0.7, 6, 0.7, 55), (0.88, 28, 0.86, -8)),
    ),
}


def _skeleton() -> Skeleton:
    joints: Skeleton = {
        name: (parent, Y * y + Z * z)
        for name, parent, y, z in (
            ("Pelvis", None, 1.24, -0.48),
            ("Spine", "Pelvis", 1.2, -0.22),
            ("Chest", "Spine", 1.18, 0.2),
            ("Neck", "Chest", 1.33, 0.58),
            ("Head", "Neck", 1.86, 1.03),
            ("Tail", "Pelvis", 1.38, -0.78),
            ("TailEnd", "Tail", 1.13, -1.0),
        )
    }
    for prefix, side in SIDES.items():
        for end, leg in LEGS.items():
            parent = leg.parent
            for bone, place in zip(BONES, leg.joints, strict=True):
                joints[prefix + end + bone] = (parent, np.array(place) * (side, 1, 1))
                parent = prefix + end + bone
    return joints


SKELETON = _skeleton()


def _trunk(phase: float) -> Pose:
    """All but the legs. The horse is highest in flight, and its forehand dips as the forelegs take its weight."""

    def wave(peak: float) -> float:
        return float(np.cos(2 * np.pi * (phase - peak)))

    pitch, arch = 3.5 * wave(0.64), 3 * wave(0.92)
    world = {
        "Pelvis": turn(X, pitch - arch),
        "Spine": turn(X, pitch),
        "Chest": turn(X, pitch + arch / 2),
        "Neck": turn(X, 14 + 8 * wave(0.58)),
        "Head": turn(X, -6 + 5 * wave(0.68)),
        "Tail": turn(Y, 5 * wave(0.1)) @ turn(X, 46 + 10 * wave(0.5)),
        "TailEnd": turn(Y, 9 * wave(0.3)) @ turn(X, 66 + 16 * wave(0.68)),
    }
    middle = SKELETON["Chest"][1] * (0, 1, 0)
    center = middle + Y * (0.035 * wave(0.82) - 0.017) + Z * STRIDE * phase
    return center + world["Spine"] @ (SKELETON["Pelvis"][1] - middle), world


def _spline(keys: Floats, at: float) -> Floats:
    """A smooth curve through rows whose first column rises: the other columns where that one is `at`."""
    times, values = keys[:, 0], keys[:, 1:]
    index = min(int(np.searchsorted(times, at, side="right")), len(times) - 1)
    span = times[index] - times[index - 1]
    start, end = np.gradient(values, times, axis=0)[index - 1 : index + 1] * span
    t = (at - times[index - 1]) / span
    eased = values[index - 1] + (values[index] - values[index - 1]) * ease(t, 0, 1)
    return np.asarray(eased + t * (1 - t) * (start * (1 - t) - end * t))


def _planted(name: str, leg: Leg, since: float) -> tuple[Floats, float]:
    """From the socket to the fetlock, and the degrees by which the toe points down, `since` cycles after landing."""
    pitch = 62 * max(2 * since / STANCE - 1, 0) ** 2
    toe = SKELETON[name + "Hoof"][1] + TOE + Z * (leg.landing + STRIDE * FOOTFALLS[name])
    socket = joint_place(SKELETON, _trunk(FOOTFALLS[name] + since), name + "UpperLeg")
    return toe - turn(X, pitch) @ TOE - socket, pitch


def _swinging(name: str, leg: Leg, since: float, length: float) -> tuple[Floats, float]:
    """As `_planted`, for a hoof in the air."""

    def key(time: float) -> tuple[float, float, float, float]:
        (_, y, z), pitch = _planted(name, leg, time % 1)
        return time, np.degrees(np.arctan2(z, -y)), np.hypot(y, z) / length, pitch

    forward, share, pitch = _spline(np.array([key(STANCE), *leg.swing, key(1)]), since)
    return turn(X, -forward) @ -Y * share * length, pitch


def pose(phase: float) -> Pose:
    pelvis, world = _trunk(phase)
    for name, footfall in FOOTFALLS.items():
        leg = LEGS["Front" if name.endswith("Front") else "Hind"]
        bones = np.diff(leg.joints, axis=0)
        upper, lower = np.linalg.norm(bones, axis=1)
        since = (phase - footfall) % 1
        reach, pitch = _planted(name, leg, since) if since <= STANCE else _swinging(name, leg, since, upper + lower)
        turns = reaching(np.zeros(3), reach, upper, lower, bend=leg.bend)
        for bone, turned, (_, y, z) in zip(BONES, turns, bones, strict=False):
            world[name + bone] = turned @ turn(X, np.degrees(np.arctan2(z, -y)))
        world[name + "Hoof"] = turn(X, pitch)
    return pelvis, world
