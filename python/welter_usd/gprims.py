"""USD's implicit shapes as polygons, counter-clockwise from outside, in their prim's space."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from pxr import Usd

from welter_usd.wire import Numbers

#: Faces around a round shape. Its points lie on the true surface, and the middle of an edge within 0.5% of the radius.
AROUND = 32

#: For each type, the attributes that give its size.
SIZES = {
    "Cube": ("size",),
    "Sphere": ("radius",),
    "Plane": ("width", "length"),
    "Cone": ("radius", "height"),
    "Cylinder": ("radius", "height"),
    "Capsule": ("radius", "height"),
    "Cylinder_1": ("radiusBottom", "radiusTop", "height"),
    "Capsule_1": ("radiusBottom", "radiusTop", "height"),
}


class Polygons(NamedTuple):
    points: Numbers
    face_sizes: Numbers
    corners: Numbers


def _polygons(points: Any, faces: list[list[int]]) -> Polygons:
    sizes = np.array([len(face) for face in faces], np.int32)
    return Polygons(np.array(points, float), sizes, np.concatenate(faces).astype(np.int32))


def _cube(size: float) -> Polygons:
    points = [[x, y, z] for z in (-0.5, 0.5) for y in (-0.5, 0.5) for x in (-0.5, 0.5)]
    faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
    return _polygons(np.array(points) * size, faces)


def _plane(width: float, length: float) -> Polygons:
    return _polygons(
        np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * [width / 2, length / 2, 0], [[0, 1, 2, 3]]
    )


def _lathed(bottom: float, rings: list[tuple[float, float]], top: float) -> Polygons:
    """About Z: a pole, rings as (radius, height) from the bottom up, and a pole."""
    angles = np.arange(AROUND) * (2 * np.pi / AROUND)
    circle = np.stack([np.cos(angles), np.sin(angles), np.zeros(AROUND)], axis=1).round(12)
    points = np.vstack([*(circle * r + [0, 0, z] for r, z in rings), [0, 0, bottom], [0, 0, top]])
    last, pole = (len(rings) - 1) * AROUND, len(rings) * AROUND
    edges = [(i, (i + 1) % AROUND) for i in range(AROUND)]
    faces = [[j, i, pole] for i, j in edges]
    faces += [[k + i, k + j, k + j + AROUND, k + i + AROUND] for k in range(0, last, AROUND) for i, j in edges]
    return _polygons(points, faces + [[last + i, last + j, pole + 1] for i, j in edges])


def _arc(radius: float, height: float, first: float, last: float) -> list[tuple[float, float]]:
    """Rings between two latitudes, both included."""
    return [(radius * np.cos(a), height + radius * np.sin(a)) for a in np.linspace(first, last, AROUND // 4 + 1)]


def _sphere(radius: float) -> Polygons:
    return _lathed(-radius, _arc(radius, 0, -np.pi / 2, 0)[1:] + _arc(radius, 0, 0, np.pi / 2)[1:-1], radius)


def _capsule(bottom: float, top: float, height: float) -> Polygons:
    waist = float(np.arcsin(np.clip((bottom - top) / height, -1, 1))) if height > 0 else 0
    rings = _arc(bottom, -height / 2, -np.pi / 2, waist)[1:] + _arc(top, height / 2, waist, np.pi / 2)[:-1]
    return _lathed(-height / 2 - bottom, rings, height / 2 + top)


def _cylinder(bottom: float, top: float, height: float) -> Polygons:
    return _lathed(-height / 2, [(bottom, -height / 2), (top, height / 2)], height / 2)


_MAKERS: dict[str, Callable[..., Polygons]] = {
    "Cube": _cube,
    "Sphere": _sphere,
    "Plane": _plane,
    "Cone": lambda radius, height: _lathed(-height / 2, [(radius, -height / 2)], height / 2),
    "Cylinder": lambda radius, height: _cylinder(radius, radius, height),
    "Capsule": lambda radius, height: _capsule(radius, radius, height),
    "Cylinder_1": _cylinder,
    "Capsule_1": _capsule,
}


def polygons_of(prim: Usd.Prim, time: Usd.TimeCode) -> Polygons:
    """Of a prim whose type is in SIZES."""
    kind = prim.GetTypeName()
    sizes = [prim.GetAttribute(name).Get(time) for name in SIZES[kind]]
    axis = prim.GetAttribute("axis").Get(time) if prim.HasAttribute("axis") else "Z"
    # A plane's length lies along Y unless that is its axis, and its width along X unless that is.
    if kind == "Plane" and axis != "Z":
        sizes.reverse()
    shape = _MAKERS[kind](*sizes)
    return shape._replace(points=np.roll(shape.points, {"X": 1, "Y": 2}.get(axis, 0), axis=1))
