"""Skinned figures: skeletons, skin weights, limbs that reach, and clips."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kit.gltf import Glb
from kit.shapes import Floats, Mesh, X, Y, ease, merged, turn, unit

#: Each joint's parent and its place at rest, parents first. At rest no joint is turned.
Skeleton = dict[str, tuple[str | None, Floats]]
#: Where the root is, and how each joint is turned in the world.
Pose = tuple[Floats, dict[str, Floats]]
#: A piece of the skin, and how much each of its points follows each joint.
Part = tuple[Mesh, Floats]

#: Figures face +Z, with their left towards +X.
SIDES = {"Left": 1, "Right": -1}


@dataclass(frozen=True)
class Clip:
    seconds: float
    #: The pose at each phase from 0 to 1.
    pose: Callable[[float], Pose]
    steps: int = 48


def following(skeleton: Skeleton, mesh: Mesh, first: str, *later: tuple[str, float, float], along: Floats = Y) -> Part:
    """Follows `first`, and hands over to each joint of `later` between two distances `along` a direction."""
    joints = np.eye(len(skeleton))
    weights = np.tile(joints[list(skeleton).index(first)], (len(mesh.points), 1))
    for name, start, end in later:
        weights += (joints[list(skeleton).index(name)] - weights) * ease(mesh.points @ along, start, end)[:, None]
    return mesh, weights


def joint_place(skeleton: Skeleton, pose: Pose, joint: str) -> Floats:
    """Where a joint is in the world. The pose need only turn the joints above it."""
    root, world = pose
    parent, rest = skeleton[joint]
    if parent is None:
        return root
    return joint_place(skeleton, pose, parent) + world[parent] @ (rest - skeleton[parent][1])


def reaching(
    socket: Floats, target: Floats, upper: float, lower: float, *, bend: int = 1, hinge: Floats = X
) -> tuple[Floats, Floats]:
    """How two bones of those lengths that hang straight down must turn in the world to reach from socket to target.

    `bend` is 1 for a knee, which points to the front, and -1 for an elbow. Its axis lies as near to `hinge` as it can.
    """
    reach = float(np.linalg.norm(socket - target))
    up = unit(socket - target)
    across = unit(hinge - up * (hinge @ up))
    straight = np.column_stack([across, up, np.cross(across, up)])

    def angle(near: float, far: float) -> float:
        return bend * float(np.degrees(np.arccos(min((near**2 + reach**2 - far**2) / (2 * near * reach), 1))))

    return straight @ turn(X, -angle(upper, lower)), straight @ turn(X, angle(lower, upper))


def _add_clip(glb: Glb, skeleton: Skeleton, nodes: Mapping[str, int], clip: Clip) -> None:
    phases = np.linspace(0, 1, clip.steps + 1)
    poses = [clip.pose(phase) for phase in phases]
    for joint, (parent, place) in skeleton.items():
        rotations = np.array([world[joint] for _, world in poses])
        if parent is None:
            positions = np.array([root for root, _ in poses])
        else:
            positions = np.tile(place - skeleton[parent][1], (len(poses), 1))
            rotations = np.array([world[parent].T for _, world in poses]) @ rotations
        glb.animate(nodes[joint], phases * clip.seconds, positions, rotations)


def write_figure(path: Path, name: str, skeleton: Skeleton, parts: Sequence[Part], clips: Mapping[str, Clip]) -> None:
    glb = Glb()
    nodes: dict[str, int] = {}
    for joint, (parent, place) in skeleton.items():
        if parent is None:
            nodes[joint] = glb.add_node(joint, place)
        else:
            nodes[joint] = glb.add_node(joint, place - skeleton[parent][1], nodes[parent])
    for clip_name, clip in clips.items():
        glb.begin_animation(clip_name)
        _add_clip(glb, skeleton, nodes, clip)
    meshes, weights = zip(*parts, strict=True)
    places = {nodes[joint]: place for joint, (_, place) in skeleton.items()}
    glb.add_skinned(name, merged(meshes), np.concatenate(weights), places)
    glb.write(path)
