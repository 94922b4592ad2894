"""A stage's prims as welter's objects: rows that point into tables, as src/formats/usd/outline.h has them."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdSkel

from welter_usd import names
from welter_usd.scene.clocks import Clocks, codes_of
from welter_usd.scene.layers import clip_files, clip_gaps
from welter_usd.scene.primvars import Holder, InstanceHolder, primvars_of
from welter_usd.scene.rigging import IN_PROTOTYPES, Rigging, shared_path
from welter_usd.scene.shapes import BareInstancer, Camera, Shape, class_of
from welter_usd.scene.skeletons import DEEPEST
from welter_usd.scene.tracks import Instances, Track, transform_track
from welter_usd.session import BadInput, Session
from welter_usd.stage import Space
from welter_usd.vocabulary import KINDS
from welter_usd.wire import Message, Numbers

MOST_OBJECTS = 10_000_000
STILL, MOVING, JOINT, SHAPE = range(4)
_DRAWN = Usd.TraverseInstanceProxies(Usd.PrimDefaultPredicate)


class Row(NamedTuple):
    #: How many rows back its parent is, so that rows can be copied; 0 at the top.
    parent: int
    name: int
    role: int = STILL
    #: A matrix (or -1), a track, a pose or a shape.
    source: int = -1
    #: Which matrix of the track or joint of the pose; for a skin, how many rows on its skeleton is.
    slot: int = 0
    visibility: int = -1
    attributes: int = -1


@dataclass
class Branch:
    """Rows that stand alone: the stage's, or those of a PointInstancer's prototype."""

    rows: list[Row] = field(default_factory=list)
    skeletons: dict[Sdf.Path, int] = field(default_factory=dict)
    skins: list[tuple[int, Sdf.Path]] = field(default_factory=list)


class Visit(NamedTuple):
    prim: Usd.Prim
    parent: int = -1
    depth: int = 0
    purpose: str = "default"
    #: The nearest prim above any instance that may give it a material or weights.
    patron: Sdf.Path | None = None


def _purpose_of(prim: Usd.Prim) -> str | None:
    """Its own, if it has one."""
    attribute = prim.GetAttribute("purpose")
    return attribute.Get() if attribute and attribute.HasAuthoredValue() else None


def _lacks_points(mesh: UsdGeom.Mesh) -> bool:
    return bool(not mesh.GetPointsAttr().HasAuthoredValue() and mesh.GetFaceVertexCountsAttr().HasAuthoredValue())


def _check_count(count: int) -> None:
    if count > MOST_OBJECTS:
        raise BadInput(f"has more than {MOST_OBJECTS:,} objects, counting instances; export only what the shot needs")


def _count(top: Usd.Prim, known: dict[Sdf.Path, int], depth: int = 0) -> int:
    """The prims under one, without visiting each instance's."""
    if top.GetPath() not in known:
        if depth > 100:
            raise BadInput("has instances nested more than 100 deep; flatten some")
        inner = (_count(p.GetPrototype(), known, depth + 1) if p.IsInstance() else 1 for p in Usd.PrimRange(top))
        known[top.GetPath()] = sum(inner)
    return known[top.GetPath()]


class Tree:
    def __init__(self, stage: Usd.Stage, space: Space, clip: str, session: Session) -> None:
        self.stage, self._space, self._session = stage, space, session
        self.tracks: list[Track] = []
        self.shapes: list[Shape] = []
        self.holders: list[Holder] = []
        self._clocks = Clocks()
        self._names: dict[str, int] = {}
        self._matrices: list[Numbers] = []
        self._visibilities: list[Message] = [{"clock": 0, "is_shown": [False]}]
        self._known_shapes: dict[object, int] = {}
        self._known_transforms: dict[Sdf.Path, tuple[int, int] | None] = {}
        self._prototypes: dict[tuple[Sdf.Path, str], list[Row] | None] = {}
        self._has_render: dict[Sdf.Path, bool] = {}
        self._left_out: dict[str, list[Sdf.Path]] = {}
        _check_count(_count(stage.GetPseudoRoot(), {}))
        self._rigging = Rigging(stage, clip, self.tracks, session)
        self._rows = self._branch([Visit(p) for p in stage.GetPseudoRoot().GetFilteredChildren(_DRAWN)], _DRAWN)
        for what, paths in self._left_out.items():
            is_usual = what in ("guide", "proxy") and any(not isinstance(shape, Camera) for shape in self.shapes)
            more = f" and {len(paths) - 1} more" if paths[1:] else ""
            (session.note if is_usual else session.warn)(f"left out as a {what}: {paths[0]}{more}")

    def _name(self, name: str) -> int:
        return self._names.setdefault(name, len(self._names))

    def _branch(self, tops: list[Visit], predicate: object) -> list[Row]:
        branch, waiting = Branch(), tops[::-1]
        while waiting:
            visit = waiting.pop()
            if visit.depth > DEEPEST:
                raise BadInput(f"has prims nested more than {DEEPEST} deep; flatten some")
            below = self._add(visit, branch)
            if below is not None:
                waiting += [below._replace(prim=child) for child in visit.prim.GetFilteredChildren(predicate)[::-1]]
        for row, skeleton in branch.skins:
            if skeleton not in branch.skeletons:
                raise BadInput(f"a skin is bound to {skeleton}, which is not drawn with it; put both in one SkelRoot")
            branch.rows[row] = branch.rows[row]._replace(slot=branch.skeletons[skeleton] - row)
        return branch.rows

    def _add(self, visit: Visit, branch: Branch) -> Visit | None:
        """Gives what its children inherit, unless they are to be passed over."""
        prim, rows = visit.prim, branch.rows
        for _ in clip_files(prim):
            pass
        for gap in clip_gaps(prim):
            self._session.warn(f"{gap}; if the others are lost, restore them")
        is_skeleton = prim.IsA(UsdSkel.Skeleton) or prim == self._rigging.lone
        is_imageable = prim.IsA(UsdGeom.Imageable)
        if not is_imageable and not is_skeleton and prim.IsA(Usd.Typed):
            return None
        if prim.GetTypeName() in ("", "Scope") and self._holds_nothing(prim):
            return None
        visit = visit._replace(purpose=_purpose_of(prim) or visit.purpose)
        if not prim.IsInstanceProxy() and self._binds(prim):
            visit = visit._replace(patron=prim.GetPath())
        if prim.IsA(UsdSkel.Root):
            self._rigging.enter(prim)

        own, name = len(rows), names.original(prim)
        shape, skeleton = self._shape(visit)
        transform = None if skeleton is not None else self._transform(prim)
        row = Row(own - visit.parent if visit.parent >= 0 else 0, self._name(name))
        row = row._replace(visibility=self._visibility(prim) if is_imageable else -1)
        if transform is not None or shape is None:
            role, source = transform or (STILL, -1)
            rows.append(row._replace(role=role, source=source, attributes=self._holder(prim) if shape is None else -1))
            row = Row(1, self._name(name + "Shape"))
        if shape is not None:
            if skeleton is not None:
                branch.skins.append((len(rows), skeleton))
            holder = self._holder(prim) if prim.IsA(UsdGeom.Camera) else -1
            rows.append(row._replace(role=SHAPE, source=shape, attributes=holder))
        if is_skeleton:
            branch.skeletons[prim.GetPath()] = own
            number, pose = self._rigging.pose(prim)
            for i, (joint, parent) in enumerate(zip(pose.rig.names, pose.rig.parents.tolist(), strict=True)):
                rows.append(Row(i - parent, self._name(joint), JOINT, number, i))
        _check_count(len(rows))
        if prim.IsA(UsdGeom.PointInstancer):
            self._add_instances(visit, rows, own)
            return None
        return visit._replace(parent=own, depth=visit.depth + 1)

    @staticmethod
    def _binds(prim: Usd.Prim) -> bool:
        return any(n.startswith(("material:", "primvars:skel:")) for n in prim.GetAuthoredPropertyNames())

    def _holds_nothing(self, prim: Usd.Prim) -> bool:
        """Whether it is a folder of materials, animations or the like."""
        children = prim.GetFilteredChildren(IN_PROTOTYPES)
        return all(c.IsA(Usd.Typed) and not c.IsA(UsdGeom.Imageable) and c != self._rigging.lone for c in children)

    def _transform(self, prim: Usd.Prim) -> tuple[int, int] | None:
        key = shared_path(prim)
        if key in self._known_transforms:
            return self._known_transforms[key]
        track, found = transform_track(prim), None
        if track is not None and len(track.codes) > 1:
            found = (MOVING, len(self.tracks))
            self.tracks.append(track)
        elif track is not None:
            found = (STILL, len(self._matrices))
            self._matrices.append(track.block(0, 1)[0, :12])
        if track is None or not UsdGeom.Xformable(prim).GetResetXformStack():
            self._known_transforms[key] = found
        return found

    def _visibility(self, prim: Usd.Prim) -> int:
        attribute = prim.GetAttribute("visibility")
        if not attribute.HasAuthoredValue():
            return -1
        codes = codes_of([attribute])
        is_shown = [attribute.Get(code) != "invisible" for code in codes.tolist() or [0]]
        if all(is_shown) or not any(is_shown):
            return -1 if is_shown[0] else 0
        self._visibilities.append({"clock": self._clocks.number_of(codes), "is_shown": is_shown})
        return len(self._visibilities) - 1

    def _holder(self, prim: Usd.Prim, instances: Instances | None = None) -> int:
        primvars = [each for each in primvars_of(prim) if (each.interpolation == "constant") == (instances is None)]
        if not primvars:
            return -1
        self.holders.append(Holder(primvars) if instances is None else InstanceHolder(primvars, instances))
        return len(self.holders) - 1

    def _is_left_out(self, visit: Visit) -> bool:
        """A guide is, and a proxy is if something in the same model stands for it in a render."""
        if visit.purpose == "proxy":
            top = visit.prim
            while top.GetParent() and _purpose_of(top) != "proxy":
                top = top.GetParent()
            above = top.GetParent() or top
            if above.GetPath() not in self._has_render:
                self._has_render[above.GetPath()] = "render" in map(_purpose_of, Usd.PrimRange(above, IN_PROTOTYPES))
            if not self._has_render[above.GetPath()]:
                return False
        elif visit.purpose != "guide":
            return False
        self._left_out.setdefault(visit.purpose, []).append(visit.prim.GetPath())
        return True

    def _shape(self, visit: Visit) -> tuple[int | None, Sdf.Path | None]:
        """Its number, and the skeleton in whose space its points are."""
        prim = visit.prim
        kind = class_of(prim)
        if kind is None:
            if prim.IsA(UsdGeom.Gprim):
                self._left_out.setdefault(f"{prim.GetTypeName()}, which welter cannot read", []).append(prim.GetPath())
            return None, None
        if kind is not Camera and self._is_left_out(visit):
            return None, None
        if kind is Camera and prim.GetAttribute("projection").Get(0) == "orthographic":
            self._session.warn(f"{prim.GetPath()} is orthographic, and is read as a camera with perspective")
        binding, skeleton = self._rigging.binding(prim) or (None, None)
        key = (shared_path(prim), visit.patron, binding and (binding.pose.rig, binding.has_blend_shapes))
        number = self._known_shapes.get(key, len(self.shapes))
        if number == len(self.shapes):
            self.shapes.append(kind(prim, binding))
            if prim.IsA(UsdGeom.Mesh) and _lacks_points(UsdGeom.Mesh(prim)):
                self._session.warn(f"{prim.GetPath()} has faces but no points; check its value clips and references")
            if binding is None or self.shapes[-1].is_plain:
                self._known_shapes[key] = number
        return number, skeleton.GetPath() if skeleton is not None and binding and binding.has_joints else None

    def _prototype(self, path: Sdf.Path, visit: Visit) -> list[Row]:
        key, prim = (path, visit.purpose), self.stage.GetPrimAtPath(path)
        if key not in self._prototypes:
            if not prim:
                raise BadInput(f"{visit.prim.GetPath()} has the prototype {path}, which does not exist; restore it")
            self._prototypes[key] = None
            # Far fewer of these can nest than of prims, as each takes room on the stack.
            tops = [Visit(prim, depth=visit.depth + 20, purpose=visit.purpose)] if prim.IsActive() else []
            self._prototypes[key] = self._branch(tops, IN_PROTOTYPES)
        rows = self._prototypes[key]
        if rows is None:
            raise BadInput(f"{visit.prim.GetPath()} is part of its own prototype {path}; move it out of there")
        return rows

    def _add_instances(self, visit: Visit, rows: list[Row], own: int) -> None:
        paths = UsdGeom.PointInstancer(visit.prim).GetPrototypesRel().GetForwardedTargets()
        prototypes = [self._prototype(path, visit) for path in paths]
        if not any(row.role in (SHAPE, JOINT) for prototype in prototypes for row in prototype):
            if not self._is_left_out(visit):
                rows.append(Row(len(rows) - own, self._name("points"), SHAPE, len(self.shapes)))
                self.shapes.append(BareInstancer(visit.prim))
            return
        instances = Instances(visit.prim, len(paths))
        _check_count(len(rows) + int(np.array([len(each) + 1 for each in prototypes])[instances.prototypes].sum()))
        tops = [[row._replace(parent=1) for row in each[:1]] for each in prototypes]
        stems, holder = [path.name for path in paths], self._holder(visit.prim, instances)
        for slot, (number, which) in enumerate(zip(instances.ids.tolist(), instances.prototypes.tolist(), strict=True)):
            name = self._name(f"{stems[which]}_{number}")
            rows.append(Row(len(rows) - own, name, MOVING, len(self.tracks), slot, attributes=holder))
            rows += tops[which]
            rows += prototypes[which][1:]
        self.tracks.append(instances.track)

    def description(self) -> Message:
        clock = self._clocks.number_of
        shapes = [[KINDS.index(s.kind), s.change, clock(s.codes), s.is_plain] for s in self.shapes]
        holders = [
            {"clock": clock(each.codes), "count": each.count, "first": each.sample(next(iter(each.codes), 0))}
            for each in self.holders
        ]
        return self._rigging.description() | {
            "unit": self._space.unit,
            "up": self._space.up,
            "rate": self._space.rate,
            "rows": np.array(self._rows, np.int32),
            "names": list(self._names),
            "matrices": np.array(self._matrices, float),
            "tracks": np.array([[clock(track.codes), track.size, track.may_hide] for track in self.tracks], np.int32),
            "shapes": np.array(shapes, np.int32),
            "visibilities": self._visibilities,
            "holders": holders,
            "clocks": self._clocks.lists,
        }
