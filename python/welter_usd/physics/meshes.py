"""Rigid meshes in a form that can be moved and joined, with texture coordinates and colours for each corner."""

from typing import Any

import numpy as np
from pxr import Usd, UsdGeom, UsdShade

from welter_usd import vocabulary as words
from welter_usd.physics import frames
from welter_usd.scene import shapes
from welter_usd.scene.primvars import Primvar
from welter_usd.session import BadInput
from welter_usd.wire import Message, Numbers

#: For each key, the attribute that it is, its width, and its value where a mesh has none.
_AT_CORNERS = {"uv": ("uv", 2, 0.0), "colors": ("Cd", 3, 0.5)}


def has_faces(prim: Usd.Prim) -> bool:
    kind = shapes.class_of(prim)
    return kind is not None and issubclass(kind, shapes.Mesh)


def has_look(prim: Usd.Prim) -> bool:
    """Whether it has a primvar, such as a colour, or a material to render with."""
    material = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0]
    return bool(material or UsdGeom.PrimvarsAPI(prim).FindPrimvarsWithInheritance())


def _at_corners(attribute: Message, width: int, sizes: Numbers, corners: Numbers) -> Numbers | None:
    if isinstance(attribute["values"], list) or attribute["width"] < width:
        return None
    faces = np.repeat(np.arange(len(sizes)), sizes)
    places = (np.zeros_like(faces), faces, corners, np.arange(len(corners)))[attribute["scope"]]
    try:
        places = places if attribute["indices"] is None else attribute["indices"][places]
        return np.asarray(attribute["values"].reshape(-1, attribute["width"])[places, :width], "f")
    except (IndexError, ValueError):
        return None


def read_mesh(prim: Usd.Prim, code: float) -> Message:
    """Of a prim that has faces, in its own space and with no skinning."""
    kind = shapes.class_of(prim)
    assert kind is not None
    sample = kind(prim).sample(code, is_whole=True)
    points, sizes, corners = sample["positions"], sample["face_sizes"], sample["corners"]
    is_sound = (sizes >= 0).all() and sizes.sum() == len(corners) and ((corners >= 0) & (corners < len(points))).all()
    if not is_sound or not np.isfinite(points).all():
        raise BadInput(f"{prim.GetPath()} has faces that do not fit its points, or points that are not finite; mend it")
    mesh = {"points": points, "face_sizes": sizes, "corners": corners, "face_sets": sample["face_sets"]}
    attributes = {each["name"]: each for each in sample["attributes"]}
    color = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance("displayColor")
    if "Cd" not in attributes and color and color.HasAuthoredValue():
        inherited = Primvar("Cd", color.GetAttr(), color.GetIndicesAttr(), "constant").sample(code, "mesh")
        attributes |= {"Cd": inherited} if inherited else {}
    for key, (name, width, _) in _AT_CORNERS.items():
        mesh[key] = _at_corners(attributes[name], width, sizes, corners) if name in attributes else None
    return mesh


def placed(mesh: Message, matrix: Numbers) -> Message:
    """It faces outward even after a mirror."""
    result = mesh | {"points": frames.moved(mesh["points"].reshape(-1, 3), matrix).astype("f")}
    if np.linalg.det(matrix) < 0:
        sizes = mesh["face_sizes"]
        order = np.repeat(2 * np.cumsum(sizes) - sizes - 1, sizes) - np.arange(len(mesh["corners"]))
        result |= {key: mesh[key][order] for key in ("corners", *_AT_CORNERS) if mesh[key] is not None}
    return result


def joined(meshes: list[Message]) -> Message:
    def starts(key: str) -> Any:
        return np.cumsum([0, *(len(mesh[key]) for mesh in meshes[:-1])])

    sets: dict[str, list[Numbers]] = {}
    for mesh, first in zip(meshes, starts("face_sizes"), strict=True):
        for each in mesh["face_sets"]:
            sets.setdefault(each["name"], []).append(each["faces"] + first)
    corners = [mesh["corners"] + first for mesh, first in zip(meshes, starts("points"), strict=True)]
    result: Message = {key: np.concatenate([mesh[key] for mesh in meshes]) for key in ("points", "face_sizes")}
    result["corners"] = np.concatenate(corners).astype("i")
    result["face_sets"] = [{"name": name, "faces": np.concatenate(faces).astype("i")} for name, faces in sets.items()]
    for key, (_, width, plain) in _AT_CORNERS.items():
        parts = [np.full((len(m["corners"]), width), plain, "f") if m[key] is None else m[key] for m in meshes]
        result[key] = np.concatenate(parts) if any(mesh[key] is not None for mesh in meshes) else None
    return result


def triangles_of(mesh: Message) -> Numbers:
    """The corners of a fan in each face, as points."""
    sizes = mesh["face_sizes"]
    first = np.repeat(np.cumsum(sizes) - sizes, sizes)
    last = np.flatnonzero(np.arange(len(first)) - first >= 2)
    return np.asarray(mesh["points"][mesh["corners"][np.column_stack([first[last], last - 1, last])]], float)


def as_sample(mesh: Message) -> Message:
    """As `scene.shapes.Mesh` gives one."""
    attributes = []
    for key, (name, width, _) in _AT_CORNERS.items():
        if mesh[key] is not None:
            meaning = words.MEANINGS.index("Color" if key == "colors" else "TextureCoordinate")
            attribute = {"name": name, "scope": words.CORNER, "meaning": meaning, "width": width}
            attributes.append(attribute | {"values": mesh[key], "indices": None})
    faces = {key: mesh[key] for key in ("face_sizes", "corners", "face_sets")}
    return faces | {"is_whole": True, "positions": mesh["points"], "velocities": None, "attributes": attributes}
