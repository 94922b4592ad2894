"""A collider as the shapes of an asset, with what they weigh."""

from dataclasses import dataclass

import numpy as np
from pxr import Usd

from welter_usd.physics import frames, meshes
from welter_usd.physics.survey import Survey
from welter_usd.session import BadInput
from welter_usd.wire import Message, Numbers

#: Metres: the least that a shape may measure, and the slab that stands for an endless plane.
LEAST_SIZE = 1e-5
PLANE_WIDTH, PLANE_DEPTH = 80.0, 1.0
#: What an open surface counts as, for its mass.
SHEET_THICKNESS = 0.01
_AXES = {"X": 0, "Y": 1, "Z": 2}


@dataclass
class Solid:
    #: Its kind and its size.
    keys: Message
    #: From its space to the asset's.
    frame: Numbers
    #: For a hull or a concave shape, in its space.
    mesh: Message | None = None

    def moments(self) -> tuple[float, Numbers, Numbers]:
        """Its volume; and in its space its centre, and the mean of the outer product of the offsets from that."""
        if self.mesh is not None:
            return _mesh_moments(meshes.triangles_of(self.mesh))
        if self.keys["kind"] == "box":
            return float(np.prod(self.keys["size"])), np.zeros(3), np.diag(self.keys["size"] ** 2 / 12)
        r, h = self.keys["radius"], self.keys.get("length", 0)
        barrel, caps = np.pi * r * r * h, 0 if self.keys["kind"] == "cylinder" else 4 / 3 * np.pi * r**3
        across = barrel * r * r / 4 + caps * r * r / 5
        along = barrel * h * h / 12 + caps * (r * r / 5 + h * h / 4 + 3 * h * r / 8)
        return barrel + caps, np.zeros(3), np.diag([across, along, across]) / (barrel + caps)


def _mesh_moments(triangles: Numbers) -> tuple[float, Numbers, Numbers]:
    middle = triangles.mean(axis=(0, 1))
    corners = triangles - middle
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas, volumes = np.linalg.norm(normals, axis=1) / 2, np.linalg.det(corners) / 6
    is_solid = (
        np.linalg.norm(normals.sum(axis=0)) < 1e-4 * areas.sum() and abs(volumes.sum()) > 1e-9 * areas.sum() ** 1.5
    )
    # Each triangle stands for a tetrahedron with a corner in the middle, or in a sheet for itself.
    sizes, count = (volumes, 4) if is_solid else (areas * SHEET_THICKNESS, 3)
    shares, sums = sizes / sizes.sum(), corners.sum(axis=1)
    center = shares @ sums / count
    squares = np.einsum("t,tci,tcj->ij", shares, corners, corners) + np.einsum("t,ti,tj->ij", shares, sums, sums)
    return abs(float(sizes.sum())), middle + center, squares / (count * (count + 1)) - np.outer(center, center)


def _along_y(frame: Numbers, axis: int) -> Numbers:
    """The frame with one of its axes as Y."""
    return frames.frame(np.roll(np.identity(3), 1 - axis, axis=0)) @ frame


def _size(metres: float) -> float:
    return max(abs(metres), LEAST_SIZE)


def _exact_solid(survey: Survey, prim: Usd.Prim, frame: Numbers, scales: Numbers) -> Solid | None:
    """None unless it is one of our shapes, and its scale leaves it so."""
    kind, axis = prim.GetTypeName(), _AXES.get(survey.value(prim, "axis"), 2)
    if kind == "Cube":
        return Solid({"kind": "box", "size": np.maximum(scales * survey.number(prim, "size"), LEAST_SIZE)}, frame)
    radii = {survey.number(prim, name) for name in ("radius", "radiusTop", "radiusBottom") if prim.HasAttribute(name)}
    kind, across = kind.removesuffix("_1").lower(), np.delete(scales, axis)
    even = across if kind == "cylinder" else scales
    if kind not in ("sphere", "capsule", "cylinder") or len(radii) != 1 or np.ptp(even) > 1e-4 * even.max():
        return None
    keys = {"kind": kind, "radius": _size(radii.pop() * across[0])}
    if kind == "sphere":
        return Solid(keys, frame)
    return Solid(keys | {"length": _size(survey.number(prim, "height") * scales[axis])}, _along_y(frame, axis))


def _mesh_solid(survey: Survey, prim: Usd.Prim, world: Numbers, frame: Numbers) -> Solid | None:
    mesh = meshes.placed(meshes.read_mesh(prim, survey.code), world @ frames.inverse(frame))
    corners = meshes.triangles_of(mesh)
    if not np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).any():
        survey.fault(prim, "a collider with no area is left out")
        return None
    mesh |= {"uv": None, "colors": None, "face_sets": []}
    method = survey.value(prim, "physics:approximation", "none") if prim.GetTypeName() == "Mesh" else "convexHull"
    low, high = mesh["points"].min(axis=0).astype(float), mesh["points"].max(axis=0).astype(float)
    centred = frames.frame(origin=(low + high) / 2) @ frame
    if method == "boundingCube":
        return Solid({"kind": "box", "size": np.maximum(high - low, LEAST_SIZE)}, centred)
    if method == "boundingSphere":
        radius = np.linalg.norm(mesh["points"] - (low + high) / 2, axis=1).max()
        return Solid({"kind": "sphere", "radius": _size(radius)}, centred)
    if method not in ("convexHull", "none", "meshSimplification", "convexDecomposition", "sdf"):
        survey.fault(prim, f'the approximation "{method}" is unknown, so the mesh itself collides')
    return Solid({"kind": "hull" if method == "convexHull" else "concave"}, frame, mesh)


def _balls(survey: Survey, prim: Usd.Prim, world: Numbers, scale: float) -> list[Solid]:
    points = np.array(survey.value(prim, "points", []), float).reshape(-1, 3)
    widths = np.array(survey.value(prim, "widths", []), float)
    if len(widths) not in (1, len(points)) or not np.isfinite(points).all():
        raise BadInput(f"{prim.GetPath()} collides, but its widths do not fit its points; give each a width")
    return [
        Solid({"kind": "sphere", "radius": _size(width * scale / 2)}, frames.frame(origin=point))
        for point, width in zip(frames.moved(points, world), np.broadcast_to(widths, len(points)), strict=True)
    ]


def solids_of(survey: Survey, prim: Usd.Prim) -> list[Solid]:
    world = survey.world(prim)
    frame = frames.rigid(world)
    stretch = (world @ frames.inverse(frame))[:3, :3]
    scales = np.abs(np.diag(stretch))
    if prim.GetTypeName() == "Points":
        return _balls(survey, prim, world, scales.max())
    if prim.GetTypeName() == "Plane":
        survey.fault(
            prim, f"an endless plane is a slab {PLANE_WIDTH:g} m across; for more, import a layer with `plane`"
        )
        slab = frames.frame(origin=(0, -PLANE_DEPTH / 2, 0)) @ _along_y(frame, _AXES[survey.value(prim, "axis")])
        return [Solid({"kind": "box", "size": np.array([PLANE_WIDTH, PLANE_DEPTH, PLANE_WIDTH])}, slab)]
    if not meshes.has_faces(prim):
        survey.fault(prim, f"a {prim.GetTypeName()} cannot collide, and is left out")
        return []
    is_sheared = (np.abs(stretch - np.diag(np.diag(stretch))) > 1e-4 * scales[:, None]).any()
    solid = None if is_sheared else _exact_solid(survey, prim, frame, scales)
    solid = solid or _mesh_solid(survey, prim, world, frame)
    return [solid] if solid else []
