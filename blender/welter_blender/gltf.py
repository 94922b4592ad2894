"""Calls Blender's own glTF add-on, whose options differ from release to release."""

import json
import re
import struct
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .objects import actions_of, find_material, shade_smooth
from .program import WelterError


def _call(operator: Any, path: Path, **options: object) -> None:
    try:
        known = operator.get_rna_type().properties.keys()
    except KeyError:
        raise WelterError("Blender's glTF add-on is off; enable it in the preferences") from None
    try:
        operator(filepath=str(path), **{name: value for name, value in options.items() if name in known})
    except RuntimeError as error:
        reason = str(error).strip().splitlines()[-1]
        raise WelterError(f"{path.name}: Blender's glTF add-on failed ({reason}); see Blender's console") from error


def export_selection(path: Path) -> None:
    """With modifiers applied, and every action that suits the armature."""
    whole = {"export_all_influences": True, "export_force_sampling": True, "export_anim_single_armature": True}
    options = {"export_format": "GLB", "export_image_format": "NONE", "export_frame_range": False, **whole}
    _call(bpy.ops.export_scene.gltf, path, use_selection=True, export_apply=True, export_yup=True, **options)


def import_crowd(path: Path, fps: float) -> list[Any]:
    """The objects of one of welter's files, keyed on the shot's frames. They are in the scene's own collection."""
    layer, render = bpy.context.view_layer, bpy.context.scene.render
    before = layer.active_layer_collection, render.fps_base, render.engine
    old_materials = set(bpy.data.materials)
    # Some releases of the importer leave out the base, so none is given it.
    layer.active_layer_collection, render.fps_base = layer.layer_collection, 1
    try:
        _call(bpy.ops.import_scene.gltf, path, import_shading="FLAT", merge_vertices=True, disable_bone_shape=True)
    finally:
        layer.active_layer_collection, render.fps_base, render.engine = before
    objects = list(layer.objects.selected)
    _retime(objects, fps / render.fps, _time_shift(path) * fps)
    for mesh in {each.data for each in objects if each.type == "MESH"}:
        shade_smooth(mesh)
    for new in set(bpy.data.materials) - old_materials:
        _prefer_earlier(new)
    return objects


def _time_shift(path: Path) -> float:
    with path.open("rb") as file:
        (size,) = struct.unpack("<12xI4x", file.read(20))
        return float(json.loads(file.read(size))["asset"]["extras"]["time_shift"])


def _retime(objects: list[Any], factor: float, frames_late: float) -> None:
    if factor == 1 and frames_late == 0:
        return
    for action in actions_of(objects):
        for curve in action.fcurves:
            keys = np.empty(2 * len(curve.keyframe_points), np.float32)
            curve.keyframe_points.foreach_get("co", keys)
            keys[::2] = keys[::2] * factor - frames_late
            curve.keyframe_points.foreach_set("co", keys)
            curve.update()


def _prefer_earlier(new: Any) -> None:
    """Keeps the user's shading from take to take."""
    key = re.sub(r"\.\d{3,}$", "", new.name) + "".join(f" {channel:.3f}" for channel in new.diffuse_color)
    earlier = find_material(key)
    if earlier is None:
        new["welter"] = key
    else:
        new.user_remap(earlier)
        bpy.data.materials.remove(new)
