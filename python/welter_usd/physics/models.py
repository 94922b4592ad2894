"""UsdSkel to and from a model as src/shot/usd_physics/messages.cpp has it, whose joints are rigid and in metres."""

from typing import Any

import numpy as np
from pxr import Usd

from welter_usd import names
from welter_usd.export.figures import Prototype
from welter_usd.export.specs import Prim, matrices
from welter_usd.physics import frames
from welter_usd.physics.survey import Scope, Survey
from welter_usd.scene import shapes
from welter_usd.scene.rigging import Rigging
from welter_usd.scene.skeletons import Rig, joints_of
from welter_usd.scene.tracks import affine, animation_track
from welter_usd.session import BadInput
from welter_usd.wire import Message, Numbers

MOST_POSES = 20_000_000


def _chained(local: Numbers, parents: Any, above: Numbers = frames.IDENTITY) -> Numbers:
    """Joints in their parents' spaces, along the last axis but two, in the space above the roots."""
    whole = np.empty_like(local)
    for joint, parent in enumerate(parents):
        whole[..., joint, :, :] = local[..., joint, :, :] @ (above if parent < 0 else whole[..., parent, :, :])
    return whole


def _packed(whole: Numbers, parents: Numbers) -> Numbers:
    """The reverse for rigid joints, each as a position and a quaternion."""
    above = np.where((parents >= 0)[:, None, None], whole[..., parents, :, :], frames.IDENTITY)
    local = whole @ frames.inverse(above)
    return np.concatenate([local[..., 3, :3], frames.quaternion_of(local)], axis=-1).astype("f")


def _matrices(poses: Numbers) -> Numbers:
    """Of positions with quaternions, and perhaps scales."""
    result = np.zeros((*poses.shape[:-1], 4, 4))
    scales = poses[..., 7:, None] if poses.shape[-1] > 7 else 1
    result[..., :3, :3] = frames.axes_of(poses[..., 3:7]) * scales
    result[..., 3, :3], result[..., 3, 3] = poses[..., :3], 1
    return result


def _read_clip(survey: Survey, animation: Usd.Prim, rig: Rig, above: Numbers) -> Message | None:
    joints = joints_of(animation)
    track = animation_track(animation, len(joints))
    moved = [(rig.numbers[joint], i) for i, joint in enumerate(joints) if joint in rig.numbers]
    if track is None or not moved:
        return None
    codes, per_second = track.codes, survey.stage.GetTimeCodesPerSecond()
    step = float(np.median(np.diff(codes))) if len(codes) > 1 else per_second / 30
    count = round((codes[-1] - codes[0]) / step) + 1
    if count * len(rig.joints) > MOST_POSES:
        raise BadInput(f"{animation.GetPath()} has over {MOST_POSES:,} poses of joints; shorten it")
    track.codes = np.linspace(codes[0], codes[-1], count)
    local = np.repeat(rig.rests[None], count, axis=0)
    own, theirs = np.array(moved).T
    local[:, own] = _matrices(track.block(0, count).reshape(count, len(joints), -1))[:, theirs]
    rate = per_second * (count - 1) / (codes[-1] - codes[0]) if count > 1 else 30
    poses = _packed(frames.rigid(_chained(local, rig.parents, above)), rig.parents)
    return {"name": names.original(animation), "rate": round(rate, 9), "poses": poses}


def read_model(survey: Survey, scope: Scope, rigging: Rigging) -> tuple[Message, dict[str, Numbers]]:
    """Of a scope's first skeleton; and each joint at rest by name, in the scope's space."""
    skeleton = scope.skeletons[0]
    rig = rigging.pose(skeleton)[1].rig
    above = survey.world(skeleton) @ frames.inverse(scope.frame)
    scaled = _chained(rig.rests, rig.parents, above)
    rests = frames.rigid(scaled)
    joint_names: list[str] = []
    for name in rig.names:
        joint_names.append(name if name not in joint_names else f"{name}_{len(joint_names) + 1}")
    skins = []
    for prim in scope.skins:
        bound = rigging.binding(prim)
        if bound is None or bound[1] != skeleton or not bound[0].has_joints or prim.GetTypeName() != "Mesh":
            survey.fault(prim, f"only meshes that are bound to {skeleton.GetPath()} are its skin, so it is left out")
            continue
        skin = shapes.Mesh(prim, bound[0]).skin()
        skin["to_joints"] = affine(matrices(skin["to_joints"]) @ (scaled @ frames.inverse(rests))[skin["joints"]])
        # They would not turn with the joints.
        skin["mesh"]["attributes"] = [each for each in skin["mesh"]["attributes"] if each["name"] != "N"]
        skins.append(skin | {"name": names.original(prim)})
    clips = [_read_clip(survey, animation, rig, above) for animation in scope.animations]
    model = {
        "joints": [{"name": name, "parent": parent} for name, parent in zip(joint_names, rig.parents, strict=True)],
        "rest": _packed(rests, rig.parents),
        "skins": skins,
        "clips": [clip for clip in clips if clip],
    }
    return model, dict(zip(joint_names, rests, strict=True))


def _outfit_skin(skin: Message, rests: Numbers, binds: dict[int, Numbers]) -> Message:
    """A skeleton has one bind pose, to which this adds. A skin that was bound in another is bound anew, at rest."""
    joints, to_joints = skin["joints"], matrices(skin["to_joints"])
    first = next((i for i, joint in enumerate(joints) if joint in binds), 0)
    space = to_joints[first] @ binds.get(joints[first], rests[joints[first]])
    for joint, to_joint in zip(joints, to_joints, strict=True):
        binds.setdefault(int(joint), frames.inverse(to_joint) @ space)
    points = skin["mesh"]["positions"].reshape(-1, 3)
    influences, weights = (skin[key].reshape(len(points), -1) for key in ("bindings", "weights"))
    theirs = space @ frames.inverse(np.array([binds[joint] for joint in joints]))
    if not np.allclose(theirs, to_joints, rtol=1e-4, atol=1e-5):
        old, new = (np.einsum("pk,pkij->pij", weights, (m @ rests[joints])[influences]) for m in (to_joints, theirs))
        points = np.einsum("pi,pij->pj", np.column_stack([points, np.ones(len(points))]), old @ frames.inverse(new))
    points = points[:, :3].astype("f")
    return {
        "name": skin["name"],
        "mesh": skin["mesh"]
        | {"positions": points, "extent": np.concatenate([points.min(axis=0), points.max(axis=0)])},
        "space": affine(space),
        "joints": joints[influences],
        "weights": weights,
        "influence_count": weights.shape[1],
    }


def write_model(model: Message, holder: Prim) -> Prim:
    """Gives its SkelRoot, which is in metres with Y up. It rests, and its clips lie in it unbound."""
    parents = [joint["parent"] for joint in model["joints"]]
    local = _matrices(model["rest"].reshape(-1, 7).astype(float))
    rests = _chained(local, parents)
    binds: dict[int, Numbers] = {}
    skins = [_outfit_skin(skin, rests, binds) for skin in model["skins"] if len(skin["weights"])]
    outfit = {
        "names": [joint["name"] for joint in model["joints"]],
        "parents": parents,
        "binds": affine([binds.get(joint, rest) for joint, rest in enumerate(rests)]),
        "rests": affine(local),
        "skins": skins,
    }
    prototype = Prototype(outfit, holder)
    folder = prototype.root.extra("Clips", "Scope") if model["clips"] else prototype.root
    for clip in model["clips"]:
        animation = folder.child(clip["name"], "SkelAnimation")
        animation.fix("joints", "token[]", prototype.joints)
        animation.put("scales", "half3[]", np.ones((len(parents), 3), np.float16))
        moves, turns = (animation.put(*each, []) for each in (("translations", "float3[]"), ("rotations", "quatf[]")))
        for track in (moves, turns):
            track.spec.ClearDefaultValue()
        for i, pose in enumerate(clip["poses"].reshape(-1, len(parents), 7)):
            code = i * holder.spec.layer.timeCodesPerSecond / clip["rate"]
            moves.put(pose[:, :3].copy(), code, always=True)
            turns.put(pose[:, 3:].copy(), code, always=True)
    return prototype.root
