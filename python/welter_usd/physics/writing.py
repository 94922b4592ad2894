"""An asset, as src/shot/usd_physics/writing.cpp describes it, as prims of UsdPhysics."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Gf, Sdf

from welter_usd import names
from welter_usd.export.objects import Looks, Mesh
from welter_usd.export.specs import Prim, matrices
from welter_usd.physics import frames, tables
from welter_usd.physics.models import write_model
from welter_usd.stage import Space
from welter_usd.wire import Message, Numbers

_JOINT_TYPES = {"fixed": "Fixed", "hinge": "Revolute", "slider": "Prismatic", "ball": "Spherical", "rope": "Distance"}


@dataclass
class Placed:
    """A prim, with its rigid frame in the stage."""

    prim: Prim
    frame: Numbers


@dataclass
class Holder(Placed):
    """The asset or a part."""

    #: From its own space, in metres with Y up, to the stage's.
    to_stage: Numbers
    #: How many times its asset's size it is.
    scale: float
    #: Its own and those of its parts, by path.
    bodies: dict[str, Placed] = field(default_factory=dict)


def _apply(prim: Prim, *schemas: str) -> None:
    old = prim.spec.GetInfo("apiSchemas").prependedItems
    prim.spec.SetInfo("apiSchemas", Sdf.TokenListOp.Create([*old, *schemas]))


def _relate(prim: Prim, name: str, targets: list[Prim]) -> None:
    paths = list(dict.fromkeys(target.spec.path for target in targets))
    Sdf.RelationshipSpec(prim.spec, name, custom=False).targetPathList.explicitItems = paths


def _floats(prim: Prim, values: dict[str, float]) -> None:
    for name, value in values.items():
        prim.put(name, "float", float(value))


def _custom(prim: Prim, name: str, type_name: str, value: Any) -> None:
    prim.put(name, type_name, value).spec.custom = True


def _place(prim: Prim, matrix: Numbers, scale: Any = None) -> None:
    """`matrix` is rigid."""
    prim.put("xformOp:translate", "double3", matrix[3, :3].round(12))
    prim.put("xformOp:orient", "quatd", frames.quaternion_of(matrix).round(12))
    if scale is not None:
        prim.put("xformOp:scale", "double3", np.ones(3) * scale)
    prim.fix("xformOpOrder", "token[]", [name for name in prim.tracks if name.startswith("xformOp:")])


def top_prim(layer: Sdf.Layer, space: Space, name: str) -> Prim:
    """Begins an empty layer."""
    layer.timeCodesPerSecond = layer.framesPerSecond = space.rate
    for key, value in (("metersPerUnit", float(space.unit)), ("kilogramsPerUnit", 1.0), ("upAxis", space.up.upper())):
        layer.pseudoRoot.SetInfo(key, value)
    top = Prim(layer, names.valid(name), "Xform", name)
    layer.defaultPrim, top.spec.kind = top.spec.name, "component"
    return top


class Writer:
    def __init__(self, layer: Sdf.Layer, asset: Message, space: Space, folder: Path) -> None:
        """`folder` is where the file will lie."""
        self._unit, self._turn, self._folder = space.unit, space.turn(), folder
        top = top_prim(layer, space, asset["name"])
        self._looks = Looks(top)
        self._materials: dict[tuple[float, float], Prim] = {}
        self._all: list[tuple[Message, Holder]] = []
        self._add_asset(asset, Holder(top, frames.IDENTITY, frames.frame(self._turn.T / self._unit), 1))
        for body, holder in self._all:
            self._add_filters(body, holder)

    def _add_keys(self, prim: Prim, keys: Message) -> None:
        if kept := {key: value for key, value in keys.items() if value}:
            _custom(prim, tables.KEYS, "string", tables.entries_text(tables.rehomed(kept, Path("/"), self._folder)))

    def _child(self, holder: Holder, name: str, pose: Any) -> Placed:
        """An Xform whose up axis is the stage's, where ours is Y."""
        frame = frames.frame(self._turn) @ frames.rigid(matrices(pose)[0] @ holder.to_stage)
        prim = holder.prim.child(name, "Xform")
        _place(prim, frame @ frames.inverse(holder.frame))
        return Placed(prim, frame)

    def _add_asset(self, asset: Message, holder: Holder) -> None:
        holder.prim.children = names.Siblings(each["name"] for each in asset["bodies"] + asset["parts"])
        own = {"name": asset["name"]} | ({"joint_map": asset["joint_map"]} if "joint_map" in asset else {})
        directions = {part["name"]: part["keys"] for part in asset["parts"] if part["keys"]}
        self._add_keys(holder.prim, {"asset": own, "clips": asset["clips"], "parts": directions})
        if "model" in asset:
            root = write_model(asset["model"], holder.prim)
            _place(root, frames.frame(self._turn.T), holder.scale / self._unit)
        for body in asset["bodies"]:
            holder.bodies[body["name"]] = self._add_body(body, holder, asset.get("model"))
            self._all.append((body, holder))
        for part in asset["parts"]:
            placed = self._child(holder, part["name"], part["pose"])
            _custom(placed.prim, tables.PART, "bool", True)
            to_stage = frames.frame(np.identity(3) * part["scale"]) @ matrices(part["pose"])[0] @ holder.to_stage
            inner = Holder(placed.prim, placed.frame, to_stage, holder.scale * part["scale"])
            self._add_asset(part["asset"], inner)
            holder.bodies |= {f"{part['name']}/{path}": body for path, body in inner.bodies.items()}
        if asset["constraints"]:
            folder = holder.prim.extra("Joints", "Scope")
            for constraint in asset["constraints"]:
                self._add_joint(constraint, holder, folder)

    def _material(self, friction: float, restitution: float) -> Prim:
        if (friction, restitution) not in self._materials:
            material = self._materials[friction, restitution] = self._looks.material(
                f"surface_{len(self._materials) + 1}"
            )
            _apply(material, "PhysicsMaterialAPI")
            _floats(material, {"physics:staticFriction": friction, "physics:dynamicFriction": friction})
            _floats(material, {"physics:restitution": restitution})
        return self._materials[friction, restitution]

    def _add_mesh(self, prim: Prim, mesh: Message, size: float) -> None:
        written = Mesh(prim, self._looks, self._unit)
        written.add(mesh | {key: (mesh[key] * size).astype("f") for key in ("positions", "extent")}, None)
        written.finish()

    def _add_shape(self, shape: Message, body: Prim, size: float) -> Prim:
        """`size` is the stage's units in one of the asset's metres."""
        kind = {"box": "Cube", "hull": "Mesh", "concave": "Mesh"}.get(shape["kind"], shape["kind"].title())
        prim, pose = body.extra("shape", kind), matrices(shape["pose"])[0]
        pose[3, :3] *= size
        _place(prim, pose @ frames.frame(self._turn.T), np.array(shape["size"]) * size if kind == "Cube" else None)
        _apply(prim, "PhysicsCollisionAPI")
        if kind == "Mesh":
            self._add_mesh(prim, shape["mesh"] | {"attributes": []}, size)
            _apply(prim, "PhysicsMeshCollisionAPI")
            prim.fix(
                "physics:approximation", "token", "convexHull" if shape["kind"] == "hull" else "convexDecomposition"
            )
            return prim
        radius, length = shape["radius"] * size, shape["length"] * size * (kind != "Sphere")
        half = np.array([radius, length / 2 + radius * (kind != "Cylinder"), radius])
        if kind == "Cube":
            half = np.full(3, 0.5)
        prim.put("size" if kind == "Cube" else "radius", "double", 1.0 if kind == "Cube" else radius)
        if kind in ("Capsule", "Cylinder"):
            prim.put("height", "double", length)
            prim.fix("axis", "token", "Y")
        prim.put("extent", "float3[]", np.array([-half, half], "f"))
        return prim

    def _add_body(self, body: Message, holder: Holder, model: Message | None) -> Placed:
        placed = self._child(holder, body["name"], body["pose"])
        prim, size, growth = placed.prim, holder.scale / self._unit, holder.scale**3
        _apply(prim, "PhysicsRigidBodyAPI", "PhysicsMassAPI")
        _floats(prim, {"physics:mass": body["mass"] * growth})
        vectors = {
            "centerOfMass": ("point3f", np.array(body.get("center_of_mass", np.nan)) * size),
            "velocity": ("vector3f", np.array(body["velocity"]) * size if any(body["velocity"]) else np.nan),
            "angularVelocity": ("vector3f", np.degrees(body["spin"]) if any(body["spin"]) else np.nan),
        }
        for name, (type_name, vector) in vectors.items():
            if np.ndim(vector):
                prim.put("physics:" + name, type_name, (vector @ self._turn.T).astype("f"))
        if "inertia" in body:
            inertia = np.abs(np.array(body["inertia"]) @ self._turn.T) * growth * size**2
            prim.put("physics:diagonalInertia", "float3", inertia.astype("f"))
            prim.put("physics:principalAxes", "quatf", Gf.Quatf(1))
        if body["static"]:
            prim.put("physics:kinematicEnabled", "bool", True)
        if model is not None:
            _custom(prim, tables.JOINT, "string", body.get("joint", ""))
        more = {"joints": body.get("joints"), "rolling_friction": body["rolling_friction"]}
        self._add_keys(prim, more | {"group": body["groups"], "ignore": body["ignored_groups"]})
        for shape in body["shapes"]:
            collider = self._add_shape(shape, prim, size)
            _apply(collider, "MaterialBindingAPI")
            _relate(collider, "material:binding:physics", [self._material(body["friction"], body["restitution"])])
            if "mesh" in body or (model and model["skins"]):
                collider.fix("purpose", "token", "guide")
        if "mesh" in body:
            look = prim.extra("mesh", "Mesh")
            self._add_mesh(look, body["mesh"], size)
            _place(look, frames.frame(self._turn.T))
        return placed

    def _add_filters(self, body: Message, holder: Holder) -> None:
        others = [holder.bodies[path] for path in body.get("ignored", [])]
        for other, home in self._all if body["ignored_groups"] else ():
            if other is not body and set(other["groups"]) & set(body["ignored_groups"]):
                others.append(home.bodies[other["name"]])
        if others:
            prim = holder.bodies[body["name"]].prim
            _apply(prim, "PhysicsFilteredPairsAPI")
            _relate(prim, "physics:filteredPairs", [other.prim for other in others])

    def _add_joint(self, constraint: Message, holder: Holder, folder: Prim) -> None:
        kind, size, scale = constraint["kind"], holder.scale / self._unit, holder.scale
        is_generic = kind == "ball" and ("limits" in constraint or "drive" in constraint)
        prim = folder.child(constraint["name"], f"Physics{'' if is_generic else _JOINT_TYPES[kind]}Joint")
        along = frames.between([1, 0, 0], constraint["axis"])
        sides = [
            frames.frame(along @ frames.between(constraint["axis"], constraint["swing_center"]), constraint["anchor"]),
            frames.frame(along, constraint["far_anchor" if kind == "rope" else "anchor"]),
        ]
        for side, (path, frame) in enumerate(zip(constraint["bodies"], sides, strict=True)):
            local = frames.rigid(frame @ holder.to_stage)
            if path != "world":
                _relate(prim, f"physics:body{side}", [holder.bodies[path].prim])
                local = local @ frames.inverse(holder.bodies[path].frame)
            prim.put(f"physics:localPos{side}", "point3f", local[3, :3].round(9).astype("f"))
            prim.put(f"physics:localRot{side}", "quatf", frames.quaternion_of(local).round(9).astype("f"))
        _add_limits(prim, constraint, size, is_generic=is_generic)
        torque = 1 / self._unit**2
        if "drive" in constraint:
            stiffness, damping, angle, speed = constraint["drive"]
            for axis in ("rotX", "rotY", "rotZ") if is_generic else ("angular",):
                _apply(prim, "PhysicsDriveAPI:" + axis)
                values = {"stiffness": np.radians(stiffness), "damping": np.radians(damping)}
                values = {key: value * torque * scale**4 for key, value in values.items()}
                if axis in ("rotX", "angular"):
                    values |= {"targetPosition": np.degrees(angle), "targetVelocity": np.degrees(speed)}
                _floats(prim, {f"drive:{axis}:physics:{key}": value for key, value in values.items()})
        breaks, enabled = dict(constraint.get("break", {})), constraint.get("enabled", True)
        for key, unit in (("force", 1 / self._unit), ("torque", torque)):
            if key in breaks:
                _floats(prim, {"physics:break" + key.title(): breaks.pop(key) * unit})
        if enabled is False:
            prim.put("physics:jointEnabled", "bool", False)
        friction = constraint["friction"] * scale ** (3 if kind == "slider" else 4)
        self._add_keys(prim, {"friction": friction, "break": breaks, "enabled": isinstance(enabled, dict) and enabled})


def _add_limits(prim: Prim, constraint: Message, size: float, *, is_generic: bool) -> None:
    kind, swing = constraint["kind"], np.degrees(constraint.get("swing", np.nan))
    angles = np.degrees(constraint["limits"]) if "limits" in constraint else None
    if is_generic:
        # A low limit above the high one locks an axis.
        spans = {"trans" + axis: (1, -1) for axis in "XYZ"} | ({} if angles is None else {"rotX": angles})
        for axis, (low, high) in (spans | {"rot" + axis: (-swing, swing) for axis in "YZ" if swing >= 0}).items():
            _apply(prim, "PhysicsLimitAPI:" + axis)
            _floats(prim, {f"limit:{axis}:physics:low": low, f"limit:{axis}:physics:high": high})
    elif kind == "rope":
        _floats(prim, {"physics:maxDistance": constraint["slide"][1] * size})
        prim.put("physics:collisionEnabled", "bool", True)
    elif kind != "fixed":
        prim.fix("physics:axis", "token", "X")
        span = np.array(constraint["slide"]) * size if "slide" in constraint else angles
        if span is not None:
            _floats(prim, {"physics:lowerLimit": span[0], "physics:upperLimit": span[1]})
        if swing >= 0:
            _floats(prim, {"physics:coneAngle0Limit": swing, "physics:coneAngle1Limit": swing})
