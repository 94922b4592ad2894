"""The skeletons of a stage, and which animation each plays."""

from collections.abc import Iterator

import numpy as np
from pxr import Sdf, Usd, UsdSkel

from welter_usd import names
from welter_usd.scene.clocks import NO_CODES
from welter_usd.scene.skeletons import Binding, Pose, Rig, joints_of
from welter_usd.scene.tracks import Track, animation_track
from welter_usd.session import BadInput, Session
from welter_usd.stage import shared
from welter_usd.wire import Message

#: What is drawn, even in a PointInstancer's prototypes, which often lie under an `over` or a `class`.
IN_PROTOTYPES = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimHasDefiningSpecifier)


def shared_path(prim: Usd.Prim) -> Sdf.Path:
    return shared(prim).GetPath()


def _prims(stage: Usd.Stage) -> Iterator[Usd.Prim]:
    for top in (stage.GetPseudoRoot(), *stage.GetPrototypes()):
        yield from Usd.PrimRange(top)


class Rigging:
    def __init__(self, stage: Usd.Stage, clip: str, tracks: list[Track], session: Session) -> None:
        """`clip` is the name of an animation to play in place of those that are bound, or empty."""
        self._tracks, self._session = tracks, session
        self._cache = UsdSkel.Cache()
        self._rigs: dict[Sdf.Path, tuple[int, Rig]] = {}
        self._animations: dict[Sdf.Path, tuple[int, dict[str, int]]] = {}
        self._poses: dict[Sdf.Path, tuple[int, Pose]] = {}
        self._queries: dict[Sdf.Path, tuple[UsdSkel.SkinningQuery, Usd.Prim]] = {}
        self._rig_table: list[Message] = []
        self._pose_table: list[Message] = []
        parts = [prim for prim in _prims(stage) if prim.GetTypeName() in ("SkelAnimation", "Skeleton")]
        self._all = [prim for prim in parts if prim.IsA(UsdSkel.Animation)]
        self._chosen = self._find(clip) if clip else None
        self._played: dict[Sdf.Path, str] = {}
        #: In a file with no skeleton, the animation that stands in for one.
        self.lone = (self._chosen or self._all[0]) if self._all and len(self._all) == len(parts) else None

    def _find(self, clip: str) -> Usd.Prim:
        known = [names.original(prim) for prim in self._all]
        for candidates, wanted in ((known, clip), ([name.lower() for name in known], clip.lower())):
            if wanted in candidates:
                return self._all[candidates.index(wanted)]
        remedy = f"use one of {', '.join(known[:12])}" if known else "it has none, so leave `clip` out"
        raise BadInput(f'has no clip "{clip}"; {remedy}')

    def enter(self, root: Usd.Prim) -> None:
        """Finds what the skeletons of a SkelRoot deform."""
        self._cache.Populate(UsdSkel.Root(root), IN_PROTOTYPES)
        for binding in self._cache.ComputeSkelBindings(UsdSkel.Root(root), IN_PROTOTYPES):
            for query in binding.GetSkinningTargets():
                self._queries[query.GetPrim().GetPath()] = (query, binding.GetSkeleton().GetPrim())

    def binding(self, prim: Usd.Prim) -> tuple[Binding, Usd.Prim] | None:
        """How a prim is deformed, and by which skeleton."""
        if prim.GetPath() not in self._queries:
            if (
                prim.HasAttribute("primvars:skel:jointWeights")
                and prim.GetAttribute("primvars:skel:jointWeights").HasAuthoredValue()
            ):
                self._session.warn(
                    f"{prim.GetPath()} has weights but no Skeleton under a SkelRoot, so it is not skinned"
                )
            return None
        query, skeleton = self._queries[prim.GetPath()]
        binding = Binding(query, self.pose(skeleton)[1])
        return (binding, skeleton) if binding.has_joints or binding.has_blend_shapes else None

    def _animation_of(self, skeleton: Usd.Prim, rig: Rig) -> Usd.Prim | None:
        if skeleton == self.lone:
            return skeleton
        if self._chosen is not None and any(joint in rig.numbers for joint in joints_of(self._chosen)):
            return self._chosen
        source = UsdSkel.BindingAPI(skeleton).GetInheritedAnimationSource()
        return source if source and source.IsA(UsdSkel.Animation) else None

    def _track_of(self, animation: Usd.Prim) -> tuple[int, dict[str, int]]:
        if (key := shared_path(animation)) not in self._animations:
            joints = joints_of(animation)
            track = animation_track(animation, len(joints))
            self._played[key] = names.original(animation)
            if track is not None:
                self._animations[key] = (len(self._tracks), {joint: i for i, joint in enumerate(joints)})
                self._tracks.append(track)
            else:
                self._animations[key] = (-1, {})
                if joints:
                    lack = "lacks translations, rotations or scales"
                    self._session.warn(f"{animation.GetPath()} {lack}, so its joints stay at rest, as in OpenUSD")
        return self._animations[key]

    def pose(self, skeleton: Usd.Prim) -> tuple[int, Pose]:
        """With its number."""
        if skeleton.GetPath() in self._poses:
            return self._poses[skeleton.GetPath()]
        if (key := shared_path(skeleton)) not in self._rigs:
            self._rigs[key] = (len(self._rigs), Rig(skeleton, self._cache))
            self._rig_table.append(self._rigs[key][1].description() | {"is_instanced": skeleton.IsInstanceProxy()})
        number, rig = self._rigs[key]
        animation = self._animation_of(skeleton, rig)
        track, order = (-1, {}) if animation is None else self._track_of(animation)
        sources = np.array([order.get(joint, -1) for joint in rig.joints], np.int32)
        codes = self._tracks[track].codes if (sources >= 0).any() else NO_CODES
        pose = Pose(rig, None if animation is None else self._cache.GetAnimQuery(animation), sources, codes)
        self._poses[skeleton.GetPath()] = (len(self._pose_table), pose)
        self._pose_table.append({"rig": number, "track": track if len(codes) else -1, "sources": sources})
        return self._poses[skeleton.GetPath()]

    def description(self) -> Message:
        spare = [names.original(prim) for prim in self._all if shared_path(prim) not in self._played]
        played = list(self._played.values())
        return {"rigs": self._rig_table, "poses": self._pose_table, "played": played, "spare_clips": spare}
