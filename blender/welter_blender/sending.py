"""Writes what is selected as files for a shot, in welter's space."""

import csv
import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from .files import replacing, write_text
from .gltf import export_selection
from .objects import TO_WELTER
from .program import WelterError
from .toml_text import toml_value

AGENT_KEY_PREFIX = "welter."


def selected_names(what: str) -> set[str]:
    names = {each.name for each in bpy.context.selected_objects}
    if not names:
        raise WelterError(f"nothing is selected; select {what}")
    return names


def send_rig(folder: Path) -> Path:
    """The selected armature, or that of the selected skin, with all its meshes; or else the selection as a prop."""
    selected_names("an armature or its skin")
    before = set(bpy.context.selected_objects)
    armatures = {each if each.type == "ARMATURE" else each.find_armature() for each in before} - {None}
    if len(armatures) > 1:
        raise WelterError(f"{len(armatures)} armatures are selected; select one character")
    top = min(armatures or before, key=lambda each: each.name)
    belongings = {top, *top.children_recursive}
    skins = [each for each in bpy.context.visible_objects if each in belongings or each.find_armature() == top]
    path = folder / f"{bpy.path.clean_name(top.name)}.glb"
    for each in skins:
        each.select_set(True)
    try:
        with replacing(path) as draft:
            export_selection(draft)
    finally:
        for each in skins:
            each.select_set(each in before)
    return path


def _copies_of(names: set[str]) -> Iterator[tuple[str, Any]]:
    """Those objects and whatever they instance, as they are now, each with a name. Each lasts until the next."""
    for copy in bpy.context.evaluated_depsgraph_get().object_instances:
        owner = (copy.parent if copy.is_instance else copy.object).original
        if owner.name in names:
            numbers = [n for n in copy.persistent_id if n < 2**31 - 1] if copy.is_instance else []
            yield "_".join([owner.name, *map(str, reversed(numbers))]), copy


def _obj_text(names: set[str]) -> str:
    lines, count = [], 0
    for name, copy in _copies_of(names):
        # A curve or a text comes again as an instance of its own mesh.
        if copy.object.type != "MESH" or not copy.show_self:
            continue
        mesh = copy.object.data
        mesh.calc_loop_triangles()
        points, triangles = (
            np.empty((len(mesh.vertices), 3), np.float32),
            np.empty((len(mesh.loop_triangles), 3), np.int32),
        )
        mesh.vertices.foreach_get("co", points.ravel())
        mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
        if len(triangles) == 0:
            continue
        used, corners = np.unique(triangles, return_inverse=True)
        matrix = np.array(TO_WELTER @ copy.matrix_world, np.float64)
        faces = corners.reshape(-1, 3)[:, :: -1 if copy.matrix_world.is_negative else 1] + count + 1
        lines.append("o " + "_".join(name.replace("\\", " ").replace("#", " ").split()))
        lines += [
            f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in (points[used] @ matrix[:3, :3].T + matrix[:3, 3]).tolist()
        ]
        lines += [f"f {a} {b} {c}" for a, b, c in faces.tolist()]
        count += len(used)
    if not lines:
        raise WelterError(f"the selection has no faces at frame {bpy.context.scene.frame_current}; select the ground")
    return "\n".join(lines) + "\n"


def send_still_ground(path: Path) -> None:
    write_text(path, _obj_text(selected_names("the ground")))


def send_moving_ground(pattern: Path) -> Iterator[str]:
    """Replaces the folder of `pattern` with a file for each frame of the scene, and tells of each."""
    names = selected_names("the ground")
    scene = bpy.context.scene
    frames, before = range(scene.frame_start, scene.frame_end + 1), scene.frame_current
    try:
        with replacing(pattern.parent) as draft:
            draft.mkdir()
            for frame in frames:
                bpy.context.scene.frame_set(frame)
                (draft / pattern.name.replace("####", f"{frame:04}")).write_bytes(_obj_text(names).encode())
                yield f"ground: frame {frame} of {frames[-1]}"
    finally:
        bpy.context.scene.frame_set(before)


def _cell(key: str, value: Any) -> str:
    """Text is as one would type it in a table, but an attribute's stays text."""
    return value if isinstance(value, str) and not key.startswith("attributes.") else toml_value(value)


def _placement(name: str, copy: Any) -> dict[str, str]:
    matrix = TO_WELTER @ copy.matrix_world
    forward = matrix.to_3x3() @ Vector((0, -1, 0))
    row = dict(zip("xyz", matrix.translation, strict=True))
    row["heading"] = round(math.degrees(math.atan2(forward.x, forward.z)), 4)
    row["scale"] = round(abs(matrix.determinant()) ** (1 / 3), 5)
    for source in (copy.object, copy.parent) if copy.is_instance else (copy.object,):
        keys = source.original.items()
        row |= {key.removeprefix(AGENT_KEY_PREFIX): value for key, value in keys if key.startswith(AGENT_KEY_PREFIX)}
    return {"name": name} | {key: _cell(key, value) for key, value in row.items()}


def send_placements(path: Path) -> int:
    """An agent for each selected object, or for each instance of one that has any. Gives their count."""
    names = selected_names("an object for each agent, or one that scatters instances")
    rows, instancers = [], set()
    for name, copy in _copies_of(names):
        is_own_mesh = copy.is_instance and copy.parent.type != "MESH" and copy.object.original == copy.parent.original
        if is_own_mesh:
            continue
        rows.append(_placement(name, copy))
        if copy.is_instance:
            instancers.add(copy.parent.original.name)
    rows = sorted((row for row in rows if row["name"] not in instancers), key=lambda row: row["name"])
    text = io.StringIO()
    table = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    table.writeheader()
    table.writerows(rows)
    write_text(path, text.getvalue())
    return len(rows)
