"""Brings a take into the scene: crowds as glTF, and all else as arrays."""

import tempfile
from pathlib import Path
from typing import Any

import bpy

from . import playback
from .array_objects import add_objects
from .arrays import Arrays
from .gltf import import_crowd
from .jobs import Steps
from .objects import add_object, emptied_collection
from .program import Json, WelterError


def _set_clock(scene: Any, take: Json) -> None:
    whole = max(round(take["fps"]), 1)
    scene.render.fps, scene.render.fps_base = whole, whole / take["fps"]
    first, last = take["frames"]
    # Blender's own range cannot be negative, though its frame can.
    scene.frame_start, scene.frame_end = max(first, 0), max(last, 0)
    if not first <= scene.frame_current <= last:
        scene.frame_current = first
    # Or the viewport could read a mesh while a render's change of frame rebuilds it.
    scene.render.use_lock_interface = True


def _add_crowd(file: Path, fps: float, collection: Any) -> None:
    for each in import_crowd(file, fps):
        each.welter.role = "take"
        each.select_set(False)
        collection.objects.link(each)
        bpy.context.scene.collection.objects.unlink(each)


def _add_layer(file: Path, collection: Any) -> None:
    scene = bpy.context.scene
    with Arrays(file) as arrays:
        top = add_object(collection, arrays.paths[0][1:], "take")
        for each in add_objects(arrays, collection, top, "take"):
            if len(arrays.track(each.welter.index, "times")) > 1:
                each.welter.role, each.welter.file = "sampled", str(file)
                playback.note_relative_file(each.welter, bpy.data.filepath)
            if each.type == "CAMERA" and scene.camera is None:
                scene.camera = each


def _camera_path(take: Json) -> str:
    name = "camera"
    while any(layer["name"] == name for layer in take["layers"]):
        name = f"shot_{name}"
    return f"/{name}"


def bring_take(shot: Path, wanted: str, skipped: list[str]) -> Steps:
    """Replaces the take that the scene had of this shot, once all of the new one is exported."""
    take = yield ["info", f"{shot}@{wanted}" if wanted else shot]
    export = ["export", f"{shot}@{take['take']}"]
    folder = shot.with_name(f"{shot.stem}_blender") / f"take_{take['take']}"
    layers = [layer for layer in take["layers"] if layer["export"] and layer["name"] not in skipped]
    if not layers:
        raise WelterError(f"{shot.name} has no layer to bring; clear Leave Out, or drop export = false from the shot")
    with tempfile.TemporaryDirectory(prefix="welter") as scratch:
        files = [folder / "camera.npz"] if take["camera"] else []
        if files:
            yield [*export, f"--objects={_camera_path(take)}", "--up=z", "-o", files[0]]
        for layer in layers:
            name = f"{take['layers'].index(layer)}_{bpy.path.clean_name(layer['name'])}"
            is_crowd = layer["kind"] == "crowd"
            files.append(Path(scratch, f"{name}.glb") if is_crowd else folder / f"{name}.npz")
            yield [*export, f"--layer={layer['name']}", *([] if is_crowd else ["--up=z"]), "-o", files[-1]]
        yield f"importing take {take['take']}"
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        playback.close_files()
        collection = emptied_collection(f"take of {shot.name}", f"welter {shot.stem}")
        _set_clock(bpy.context.scene, take)
        for file in files:
            if file.suffix == ".glb":
                _add_crowd(file, take["fps"], collection)
            else:
                _add_layer(file, collection)
    bpy.context.scene.frame_set(bpy.context.scene.frame_current)
    return f"brought take {take['take']} of {shot.name}: {', '.join(layer['name'] for layer in layers)}"
