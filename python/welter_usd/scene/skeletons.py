"""UsdSkel: skeletons, the animations that pose them, and what they deform."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from pxr import Usd, UsdSkel, Vt

from welter_usd.scene.clocks import NO_CODES, codes_of, filled, united
from welter_usd.scene.tracks import affine
from welter_usd.session import BadInput
from welter_usd.stage import value_at
from welter_usd.wire import Message, Numbers

DEEPEST = 1000


def joints_of(prim: Usd.Prim) -> list[str]:
    return list(prim.GetAttribute("joints").Get() or [])


class Rig:
    """A Skeleton. A SkelAnimation can stand in for one, and then rests as it begins."""

    def __init__(self, prim: Usd.Prim, cache: UsdSkel.Cache) -> None:
        self.path = prim.GetPath()
        self.joints = joints_of(prim)
        self.numbers = {joint: i for i, joint in enumerate(self.joints)}
        self.topology = UsdSkel.Topology(Vt.TokenArray(self.joints))
        self.parents = np.asarray(self.topology.GetParentIndices(), np.int32)
        depths = [0] * (len(self.joints) + 1)
        for i, parent in enumerate(self.parents):
            depths[i] = depths[parent] + 1
            if parent >= i or depths[i] > DEEPEST:
                fault = "comes before its parent" if parent >= i else f"is more than {DEEPEST} deep"
                raise BadInput(f"the joint {self.joints[i][-80:]} of {self.path} {fault}; export it again")
        given = list(prim.GetAttribute("jointNames").Get() or []) if prim.IsA(UsdSkel.Skeleton) else []
        self.names = given if len(given) == len(self.joints) else [joint.rsplit("/", 1)[-1] for joint in self.joints]
        if prim.IsA(UsdSkel.Skeleton):
            self.binds = self._fitting(prim.GetAttribute("bindTransforms").Get())
            rests = self._fitting(prim.GetAttribute("restTransforms").Get())
        else:
            self.binds = None
            rests = self._fitting(cache.GetAnimQuery(prim).ComputeJointLocalTransforms(Usd.TimeCode.EarliestTime()))
        if rests is None and self.binds is not None:
            rests = self.binds @ np.where(
                (self.parents >= 0)[:, None, None], self.unbinds[self.parents], np.identity(4)
            )
        if rests is None:
            raise BadInput(f"{self.path} has no rest pose for its {len(self.joints)} joints; export it again")
        self.rests = rests

    def _fitting(self, matrices: Any) -> Numbers | None:
        array = np.asarray(matrices or [], float).reshape(-1, 4, 4)
        return array if len(array) == len(self.joints) and np.isfinite(array).all() else None

    @cached_property
    def unbinds(self) -> Numbers:
        if self.binds is None or (np.linalg.det(self.binds) == 0).any():
            raise BadInput(f"{self.path} lacks a sound bindTransform for some joint; bind its skin and export it again")
        return np.asarray(np.linalg.inv(self.binds))

    def description(self) -> Message:
        return {"names": self.names, "parents": self.parents, "rests": affine(self.rests)}


@dataclass
class Pose:
    """A skeleton with its animation."""

    rig: Rig
    animation: UsdSkel.AnimQuery | None
    #: For each joint, its place in the animation, or -1.
    sources: Numbers
    codes: Numbers

    def skinning_transforms(self, code: float) -> Vt.Matrix4dArray:
        local, moved = self.rig.rests.copy(), self.sources >= 0
        if self.animation is not None and moved.any():
            local[moved] = np.asarray(self.animation.ComputeJointLocalTransforms(code))[self.sources[moved]]
        joints = UsdSkel.ConcatJointTransforms(self.rig.topology, Vt.Matrix4dArray.FromNumpy(local))
        return Vt.Matrix4dArray.FromNumpy(self.rig.unbinds @ np.asarray(joints))


class Binding:
    """How a pose deforms one prim. welter skins it if that is plain linear blending, and else OpenUSD does."""

    def __init__(self, query: UsdSkel.SkinningQuery, pose: Pose) -> None:
        self._query, self.pose = query, pose
        self.has_joints = bool(query.HasJointInfluences()) and len(pose.rig.joints) > 0
        self._targets: list[int] = []
        self.weight_codes = NO_CODES
        if query.HasBlendShapes() and pose.animation is not None:
            weights = pose.animation.GetPrim().GetAttribute("blendShapeWeights")
            self.weight_codes = codes_of([weights])
            order = {name: i for i, name in enumerate(pose.animation.GetBlendShapeOrder())}
            targets = [order.get(name, -1) for name in query.GetBlendShapeOrder() or []]
            if max(targets, default=-1) >= 0 and (len(self.weight_codes) or any(value_at(weights, 0) or [])):
                self._targets = targets
        self.has_blend_shapes = bool(self._targets)

    def _own_codes(self) -> Numbers:
        # The query's own GetTimeSamples throws if there is no geomBindTransform.
        primvars = (self._query.GetJointIndicesPrimvar(), self._query.GetJointWeightsPrimvar())
        return codes_of([self._query.GetGeomBindTransformAttr(), *(each.GetAttr() for each in primvars)])

    def codes(self) -> Numbers:
        own = [self._own_codes(), self.pose.codes] if self.has_joints else []
        weights = filled(self.weight_codes, self._query.GetPrim().GetStage()) if self.has_blend_shapes else NO_CODES
        return united([*own, weights])

    def _influences(self) -> tuple[Numbers, Numbers]:
        """Joints of the skeleton, -1 for one that it lacks, and weights: a row for each point, or one for all."""
        found = self._query.ComputeJointInfluences(0)
        order, rig = self._query.GetJointOrder(), self.pose.rig
        joints = np.array([rig.numbers.get(each, -1) for each in order]) if order else np.arange(len(rig.joints))
        if found is None:
            raise BadInput(self._fault("joint indices and weights that do not fit together"))
        indices, weights = (np.asarray(each).reshape(-1, self._query.GetNumInfluencesPerComponent()) for each in found)
        if ((indices < 0) | (indices >= len(joints))).any() or not np.isfinite(weights).all():
            raise BadInput(self._fault("a weight that is not finite, or is on a joint that does not exist"))
        return joints[indices], weights

    def _fault(self, what: str) -> str:
        return f"{self._query.GetPrim().GetPath()} has {what}; bind its skin and export it again"

    def is_plain(self) -> bool:
        if not self.has_joints or self.has_blend_shapes or len(self._own_codes()):
            return False
        joints, weights = self._influences()
        is_rigid = weights.shape[1] == 1 and self._query.IsRigidlyDeformed()
        is_linear = self._query.GetSkinningMethod() != "dualQuaternion" or is_rigid
        is_whole = (np.abs(weights.sum(axis=1) - 1) < 1e-5).all() and (joints[weights != 0] >= 0).all()
        return bool(is_linear and is_whole)

    def linear_skin(self, point_count: int) -> Message:
        """The nearest that welter's own skins come, with weights that sum to 1."""
        joints, weights = self._influences()
        if self._query.IsRigidlyDeformed():
            joints, weights = (np.repeat(each[:1], point_count, axis=0) for each in (joints, weights))
        if len(joints) != point_count:
            raise BadInput(self._fault(f"weights for {len(joints)} points, and {point_count} points"))
        weights = np.where(joints >= 0, weights, 0)
        weights[weights.sum(axis=1) == 0, 0] = 1
        joints = np.maximum(joints, 0)
        used = np.unique(joints[weights != 0]) if point_count else np.zeros(1, int)
        to_joints = np.asarray(self._query.GetGeomBindTransform(0)) @ self.pose.rig.unbinds[used]
        return {
            "joints": used.astype(np.int32),
            "to_joints": affine(to_joints),
            "influence_count": weights.shape[1],
            "bindings": np.where(weights != 0, np.searchsorted(used, joints), 0).astype(np.uint32),
            "weights": (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32),
        }

    @cached_property
    def _blend_shapes(self) -> tuple[Any, Any, Any]:
        query = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(self._query.GetPrim()))
        return query, query.ComputeBlendShapePointIndices(), query.ComputeSubShapePointOffsets()

    def deformed(self, positions: Numbers, code: float) -> Numbers:
        """In the skeleton's space if it has joints."""
        points = Vt.Vec3fArray.FromNumpy(positions)
        if len(points) == 0:
            return positions
        if self.has_blend_shapes and self.pose.animation is not None:
            query, indices, offsets = self._blend_shapes
            weights = np.append(self.pose.animation.ComputeBlendShapeWeights(code), 0)[self._targets]
            shares = query.ComputeSubShapeWeights(Vt.FloatArray.FromNumpy(weights.astype(np.float32)))
            if not query.ComputeDeformedPoints(*shares, indices, offsets, points):
                raise BadInput(self._fault("blend shapes that do not fit its points"))
        if self.has_joints and not self._query.ComputeSkinnedPoints(self.pose.skinning_transforms(code), points, code):
            raise BadInput(self._fault("weights that do not fit its points"))
        return np.asarray(points)
