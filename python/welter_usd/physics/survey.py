"""One walk over a stage, which sorts its prims by what they are to physics."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdPhysics, UsdSkel

from welter_usd.physics import frames
from welter_usd.physics.tables import PART
from welter_usd.session import BadInput, Session
from welter_usd.stage import Space, value_at
from welter_usd.wire import Numbers

EVERY_PRIM = Usd.TraverseInstanceProxies(Usd.PrimDefaultPredicate)
MOST_PRIMS = 1_000_000
MOST_BODIES = 1024
MOST_COLLIDERS = 4096
#: Early files of the schema's own examples put the words of a joint's type in another order.
_OLD_JOINTS = {kind + "PhysicsJoint": kind for kind in ("Fixed", "Revolute", "Prismatic", "Spherical", "Distance")}


def joint_kind(prim: Usd.Prim) -> str | None:
    """Such as "Revolute"; empty for a generic joint, and None for no joint."""
    if prim.IsA(UsdPhysics.Joint):
        return next((kind for kind in _OLD_JOINTS.values() if prim.IsA(getattr(UsdPhysics, kind + "Joint"))), "")
    return _OLD_JOINTS.get(prim.GetTypeName())


@dataclass(eq=False)
class Scope:
    """The asset, or a part at any depth."""

    prim: Usd.Prim
    #: From its space to the whole asset's.
    frame: Numbers
    parent: "Scope | None" = None
    name: str = ""
    parts: list["Scope"] = field(default_factory=list)
    bodies: list["Body"] = field(default_factory=list)
    skeletons: list[Usd.Prim] = field(default_factory=list)
    skins: list[Usd.Prim] = field(default_factory=list)
    animations: list[Usd.Prim] = field(default_factory=list)

    def lineage(self) -> list["Scope"]:
        """From the whole asset down to itself."""
        return [*(self.parent.lineage() if self.parent else []), self]


@dataclass(eq=False)
class Body:
    """A rigid body, or a collider that has none."""

    prim: Usd.Prim
    scope: Scope
    is_static: bool
    name: str = ""
    colliders: list[Usd.Prim] = field(default_factory=list)
    visuals: list[Usd.Prim] = field(default_factory=list)

    def path_from(self, scope: Scope) -> str:
        """As an asset that holds it names it."""
        return "/".join([*(each.name for each in self.scope.lineage()[len(scope.lineage()) :]), self.name])


class Survey:
    def __init__(self, stage: Usd.Stage, space: Space, session: Session) -> None:
        self.stage, self.unit, self.session = stage, space.unit, session
        self.kilograms = float(UsdPhysics.GetStageKilogramsPerUnit(stage))
        if not 0 < self.kilograms < np.inf:
            raise BadInput(f"kilogramsPerUnit is {self.kilograms:g}; use a positive number")
        #: The time code at which everything is read.
        self.code = float(stage.GetStartTimeCode())
        self.turn = space.turn()
        self._transforms = UsdGeom.XformCache(self.code)
        self._faults: dict[str, list[str]] = {}
        self.top = Scope(stage.GetDefaultPrim(), frames.IDENTITY)
        self.bodies: list[Body] = []
        self.joints: list[tuple[Usd.Prim, Scope]] = []
        self.groups: list[Usd.Prim] = []
        self.scenes: list[Usd.Prim] = []
        self.skel_roots: list[Usd.Prim] = []
        #: Every prim that has anything of physics.
        self.physical: list[Usd.Prim] = []
        self.owners: dict[Sdf.Path, Body] = {}
        self._walk()

    def value(self, prim: Usd.Prim, name: str, fallback: Any = None) -> Any:
        value = value_at(prim.GetAttribute(name), self.code)
        return fallback if value is None else value

    def number(self, prim: Usd.Prim, name: str, fallback: float = 0) -> float:
        """It may be infinite."""
        value = self.value(prim, name, fallback)
        if not isinstance(value, int | float) or np.isnan(value):
            raise BadInput(f"{name} of {prim.GetPath()} is no number; mend it")
        return float(value)

    def vector(self, prim: Usd.Prim, name: str) -> Numbers:
        vector = np.array(self.value(prim, name, (0, 0, 0)), float)
        if vector.shape != (3,) or not np.isfinite(vector).all():
            raise BadInput(f"{name} of {prim.GetPath()} is not three finite numbers; mend it")
        return vector

    def world(self, prim: Usd.Prim | None) -> Numbers:
        """From a prim's space, or the stage's, to the asset's in metres."""
        own = np.array(self._transforms.GetLocalToWorldTransform(prim)) if prim else frames.IDENTITY
        if prim and not (np.isfinite(own).all() and np.linalg.det(own) != 0):
            raise BadInput(f"{prim.GetPath()} has a scale of 0 or a transform that is not finite; mend it")
        return own @ frames.frame(self.turn * self.unit)

    def frame(self, prim: Usd.Prim) -> Numbers:
        """Rigid, and with Y for the axis that is up in the stage."""
        return frames.frame(self.turn.T) @ frames.rigid(self.world(prim))

    def is_moving(self, prim: Usd.Prim) -> bool:
        above = [UsdGeom.Xformable(self.stage.GetPrimAtPath(path)) for path in prim.GetPath().GetAncestorsRange()]
        return any(each and each.TransformMightBeTimeVarying() for each in above)

    def fault(self, prim: Usd.Prim, what: str) -> None:
        """Notes something that is not honoured. Prims with the same fault share a warning."""
        self._faults.setdefault(what, []).append(str(prim.GetPath()))

    def report(self) -> None:
        shown = 8
        for what, repeated in self._faults.items():
            paths = list(dict.fromkeys(repeated))
            more = f" and {len(paths) - shown} more" if len(paths) > shown else ""
            self.session.warn(f"{', '.join(paths[:shown])}{more}: {what}")

    def _walk(self) -> None:
        waiting: list[tuple[Usd.Prim, Scope, Body | None]] = []
        waiting += [(top, self.top, None) for top in self.stage.GetPseudoRoot().GetFilteredChildren(EVERY_PRIM)[::-1]]
        colliders = 0
        for _ in range(MOST_PRIMS):
            if not waiting:
                return
            prim, scope, body = waiting.pop()
            if prim.IsA(UsdGeom.PointInstancer):
                self.fault(prim, "the instances of a PointInstancer are left out; make them prims, or place agents")
                continue
            if self.value(prim, PART) is True:
                scope, body = Scope(prim, self.frame(prim), scope), None
                scope.lineage()[-2].parts.append(scope)
                if len(scope.lineage()) > 17:
                    raise BadInput(f"{prim.GetPath()} is a part more than 16 deep; put some side by side")
            body = self._sort(prim, scope, body)
            colliders += prim.HasAPI(UsdPhysics.CollisionAPI)
            if len(self.bodies) > MOST_BODIES or colliders > MOST_COLLIDERS:
                raise BadInput(
                    f"has over {MOST_BODIES} bodies or {MOST_COLLIDERS} colliders, the most of an asset; "
                    "split it, and import its set as a layer"
                )
            waiting += [(child, scope, body) for child in prim.GetFilteredChildren(EVERY_PRIM)[::-1]]
        raise BadInput(f"has more than {MOST_PRIMS:,} prims, counting instances; export the asset alone")

    def _add_body(self, prim: Usd.Prim, scope: Scope, *, is_static: bool) -> Body:
        body = self.owners[prim.GetPath()] = Body(prim, scope, is_static)
        self.bodies.append(body)
        scope.bodies.append(body)
        return body

    def _sort(self, prim: Usd.Prim, scope: Scope, body: Body | None) -> Body | None:
        """Gives the body that its children belong to."""
        is_joint = joint_kind(prim) is not None
        if "Phys" in prim.GetTypeName() or any("Physics" in each for each in prim.GetAppliedSchemas()):
            self.physical.append(prim)
        if is_joint:
            self.joints.append((prim, scope))
        lists = {
            UsdPhysics.CollisionGroup: self.groups,
            UsdPhysics.Scene: self.scenes,
            UsdSkel.Root: self.skel_roots,
            UsdSkel.Skeleton: scope.skeletons,
            UsdSkel.Animation: scope.animations,
        }
        for schema, prims in lists.items():
            if prim.IsA(schema):
                prims.append(prim)
        if prim.HasAPI(UsdPhysics.RigidBodyAPI):
            is_free = self.value(prim, "physics:rigidBodyEnabled") and not self.value(prim, "physics:kinematicEnabled")
            body = self._add_body(prim, scope, is_static=not is_free)
        owner, is_gprim = body, prim.IsA(UsdGeom.Gprim)
        if prim.HasAPI(UsdPhysics.CollisionAPI) and self.value(prim, "physics:collisionEnabled"):
            if is_gprim:
                owner = body or self._add_body(prim, scope, is_static=True)
                owner.colliders.append(prim)
            else:
                self.fault(prim, "only geometry collides; put its CollisionAPI on the meshes under it")
        if owner is not None:
            self.owners[prim.GetPath()] = owner
        if is_gprim and self._is_drawn(prim):
            if self.value(prim, "primvars:skel:jointWeights") is not None:
                scope.skins.append(prim)
            elif owner is not None:
                owner.visuals.append(prim)
            else:
                self.fault(prim, "geometry that is in no body and does not collide is left out; import it as a layer")
        return body

    def _is_drawn(self, prim: Usd.Prim) -> bool:
        image = UsdGeom.Imageable(prim)
        return image.ComputeVisibility(self.code) != "invisible" and image.ComputePurpose() in ("default", "render")
