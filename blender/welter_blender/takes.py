"""Brings a take into the scene: crowds as glTF, and all else as arrays."""

import glob
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from . import playback
from .array_objects import add_objects
from .arrays import Arrays
from .gltf import import_crowd
from .jobs import Steps
from .objects import add_object, emptied_collection, find_collection
from .program import Json, WelterError

BATCH_SIZE = 16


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


def _add_agents(file: Path, layer: str, fps: float, collection: Any) -> None:
    """Under the layer's one topmost object, which an earlier batch may have brought."""
    top = next((each for each in collection.objects if each.welter.shown == layer), None)
    objects = import_crowd(file, fps)
    (own_top,) = (each for each in objects if each.parent is None)
    if top is None:
        own_top.welter.shown = layer
    else:
        for each in objects:
            if each.parent == own_top:
                each.parent = top
        objects.remove(own_top)
        bpy.data.objects.remove(own_top)
    for each in objects:
        each.welter.role = "take"
        each.select_set(False)
        collection.objects.link(each)
        bpy.context.scene.collection.objects.unlink(each)


def _batches(layer: Json) -> list[list[str]]:
    """Flags that pick a crowd's agents a few at a time. Blender's importer takes time by the square of their number."""
    names = [agent["name"] for agent in layer["elements"]]
    # An export numbers or mends names such as these, so they could not be picked.
    if len(names) <= BATCH_SIZE or any("/" in name or not name for name in (layer["name"], *names)):
        return [[]]
    flags = [f"--objects={glob.escape('/'.join(['', layer['name'], name]))}" for name in names]
    return [flags[start : start + BATCH_SIZE] for start in range(0, len(flags), BATCH_SIZE)]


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


def _import_files(key: str, name: str, take: Json, files: list[tuple[str, Path]]) -> Iterator[str]:
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    playback.close_files()
    # The importer evaluates all that shows for each armature that it makes.
    emptied_collection(key, name).hide_viewport = True
    _set_clock(bpy.context.scene, take)
    try:
        for number, (layer, file) in enumerate(files, 1):
            yield f"importing {layer}: file {number} of {len(files)}"
            if find_collection(key) is None:
                raise WelterError(f"the collection {name} went while the take was coming; bring the take again")
            if file.suffix == ".glb":
                _add_agents(file, layer, take["fps"], find_collection(key))
            else:
                _add_layer(file, find_collection(key))
    finally:
        if collection := find_collection(key):
            collection.hide_viewport = False
    bpy.context.scene.frame_set(bpy.context.scene.frame_current)


def bring_take(shot: Path, wanted: str, skipped: list[str]) -> Steps:
    """Replaces the take that the scene had of this shot, once all of the new one is exported."""
    take = yield ["info", f"{shot}@{wanted}" if wanted else shot]
    export = ["export", f"{shot}@{take['take']}"]
    folder = shot.with_name(f"{shot.stem}_blender") / f"take_{take['take']}"
    layers = [layer for layer in take["layers"] if layer["export"] and layer["name"] not in skipped]
    if not layers:
        raise WelterError(f"{shot.name} has no layer to bring; clear Leave Out, or drop export = false from the shot")
    with tempfile.TemporaryDirectory(prefix="welter") as scratch:
        files = [("camera", folder / "camera.npz")] if take["camera"] else []
        if files:
            yield [*export, f"--objects={_camera_path(take)}", "--up=z", "-o", files[0][1]]
        for layer in layers:
            name = f"{take['layers'].index(layer)}_{bpy.path.clean_name(layer['name'])}"
            is_crowd = layer["kind"] == "crowd"
            for number, flags in enumerate(_batches(layer) if is_crowd else [["--up=z"]]):
                file = Path(scratch, str(number), f"{name}.glb") if is_crowd else folder / f"{name}.npz"
                yield [*export, f"--layer={layer['name']}", *flags, "-o", file]
                files.append((layer["name"], file))
        yield from _import_files(f"take of {shot.name}", f"welter {shot.stem}", take, files)
    return f"brought take {take['take']} of {shot.name}: {', '.join(layer['name'] for layer in layers)}"
