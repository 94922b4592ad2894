"""Finds what the user has changed in a shown asset, and writes just that into the text of its file."""

import json
import math
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ._toml import KeyPath
from .asset_objects import without_mesh
from .program import Json, WelterError
from .toml_text import TomlText

# Metres, radians, or a share of a size: what Blender's floats may be off by.
ROUNDING = 2e-5


def _rounded(values: Any, decimals: int = 5) -> list[float]:
    return [round(value, decimals) for value in values]


def _differ(a: Any, b: Any) -> bool:
    """Numbers, lists of them, or None."""
    if a is None or b is None:
        return a is not b
    if isinstance(a, float | int):
        return not math.isclose(a, b, rel_tol=ROUNDING, abs_tol=ROUNDING)
    return any(_differ(x, y) for x, y in zip(a, b, strict=True))


def _relative(child: Any, parent: Any) -> Any:
    return parent.matrix_world.inverted_safe() @ child.matrix_world


def _with_role(objects: Any, role: str) -> list[Any]:
    """An original comes before its copies."""
    return sorted(
        (each for each in objects if each.welter.role == role and each.users_scene), key=lambda each: each.name
    )


def _sizes(shown: Json, scale: Any) -> Json:
    """Those of the shape that comes nearest to a scaled one."""
    x, y, z = map(abs, scale)
    if shown["kind"] == "box":
        return {"size": _rounded(side * factor for side, factor in zip(shown["size"], (x, y, z), strict=True))}
    if shown["kind"] == "sphere":
        return {"radius": round(shown["radius"] * (x + y + z) / 3, 5)}
    radius = shown["radius"] * (x + z) / 2
    caps = 2 * (shown["radius"] * y - radius) if shown["kind"] == "capsule" else 0
    return {"radius": round(radius, 5), "length": round(max(shown["length"] * y + caps, 0), 5)}


def _shape_keys(shape: Any, body: Any, *, is_new: bool) -> Json:
    """All its keys if it is new, and else those that have changed."""
    shown = json.loads(shape.welter.shown)
    matrix, before = _relative(shape, body), Matrix(shown["matrix"])
    position, rotation, scale = matrix.decompose()
    keys: Json = {"kind": shown["kind"]} if is_new else {}
    if is_new or _differ(scale, (1, 1, 1)):
        if shown["kind"] in ("hull", "concave"):
            raise WelterError(
                f"{shape.name} takes its form from a file; undo the copy or the scale, and edit that file"
            )
        keys |= _sizes(shown, scale)
    if is_new or _differ(position, before.translation):
        keys["position"] = _rounded(position)
    if is_new or _differ(rotation.to_matrix(), before.to_3x3()):
        keys["rotation"] = _rounded(map(math.degrees, rotation.to_euler("XYZ")), 3)
    return keys


def _edit_shapes(text: TomlText, body: Any, shown: Json) -> None:
    path: KeyPath = ("bodies", shown["name"], "shape")
    shapes, left = _with_role(body.children, "shape"), set(range(len(shown["shapes"])))
    if not shapes:
        raise WelterError(f"the body {shown['name']} has no shape left; undo that, since every body needs one")
    for shape in shapes:
        index = shape.welter.index
        if index in left and json.loads(shape.welter.shown)["body"] == shown["name"]:
            left.remove(index)
            for key, value in _shape_keys(shape, body, is_new=False).items():
                text.set((*text.item(path, index), key), value)
        else:
            text.append(path, _shape_keys(shape, body, is_new=True))
    for index in sorted(left, reverse=True):
        text.set((*path, index), None)


def _edit_body(text: TomlText, body: Any, now: dict[str, Json]) -> None:
    shown = json.loads(body.welter.shown)
    path: KeyPath = ("bodies", shown["name"])
    before = text.text
    _edit_shapes(text, body, shown)
    if text.text != before and [without_mesh(shape) for shape in now[shown["name"]]["shapes"]] != shown["shapes"]:
        raise WelterError(f"the shapes of {shown['name']} have changed in the file too; show the asset again")
    if _differ(body.welter.mass, shown["mass"]):
        text.set((*path, "mass"), body.welter.mass)
        text.set((*path, "density"), None)
    for center in _with_role(body.children, "center")[:1]:
        position = _relative(center, body).translation
        if _differ(position, shown["center_of_mass"]):
            text.set((*path, "center_of_mass"), _rounded(position))


def _z_axis(matrix: Any) -> Any:
    return (matrix.to_3x3() @ Vector((0, 0, 1))).normalized()


def _rope_keys(joint: Any, top: Any, shown: Json) -> Json:
    ends = [_relative(joint, top).translation, Vector(shown["far_anchor"])]
    for end in _with_role(top.children, "end"):
        if json.loads(end.welter.shown)["name"] == shown["name"]:
            ends[1] = _relative(end, top).translation
    keys: Json = {"length": joint.welter.high} if _differ(joint.welter.high, shown["limits"][1]) else {}
    if _differ(ends, (shown["anchor"], shown["far_anchor"])):
        keys |= {"anchors": [_rounded(end) for end in ends], "anchor": None}
    return keys


def _joint_keys(joint: Any, top: Any, shown: Json) -> Json:
    """Those that have changed, with None for one that goes."""
    if shown["kind"] == "rope":
        return _rope_keys(joint, top, shown)
    own, matrix = joint.welter, _relative(joint, top)
    limits = [own.low, own.high] if own.has_limits else None
    pairs = {
        "anchor": (_rounded(matrix.translation), shown["anchor"]),
        "axis": (_rounded(_z_axis(matrix)), shown["axis"]),
        "friction": (own.friction, shown["friction"]),
        "twist" if shown["kind"] == "ball" else "limits": (limits, shown["limits"]),
        "swing": (own.swing if own.has_swing else None, shown["swing"]),
    }
    for cone in _with_role(joint.children, "cone")[:1]:
        pairs["swing_center"] = (_rounded(_z_axis(_relative(cone, top))), shown["swing_center"] or _z_axis(matrix))
    return {key: value for key, (value, before) in pairs.items() if _differ(value, before)}


def apply_edits(text: TomlText, top: Any, description: Json) -> None:
    """`description` is of the file as it is now, which may have been edited since `top` was made of it."""
    bpy.context.view_layer.update()
    own = description["parts"][0]
    bodies = {body["name"]: body for body in own["bodies"]}
    constraints = {constraint["name"] for constraint in own["constraints"]}
    for role in ("body", "joint"):
        names = [json.loads(each.welter.shown)["name"] for each in _with_role(top.children, role)]
        if len(set(names)) < len(names):
            raise WelterError(f"a {role} has been copied; delete the copy, and add a new {role} in the asset's file")
    for body in _with_role(top.children, "body"):
        if json.loads(body.welter.shown)["name"] in bodies:
            _edit_body(text, body, bodies)
    for joint in _with_role(top.children, "joint"):
        shown = json.loads(joint.welter.shown)
        if shown["name"] in constraints:
            for key, value in _joint_keys(joint, top, shown).items():
                text.set(("constraints", shown["name"], key), value)
