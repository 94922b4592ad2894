"""Keeps the objects that came as arrays on the scene's frame."""

import os
from pathlib import Path
from typing import Any

import bpy

from .array_objects import pose
from .arrays import Arrays
from .jobs import Status
from .program import WelterError

_open_files: dict[str, Arrays] = {}


def close_files() -> None:
    while _open_files:
        _open_files.popitem()[1].close()


def _arrays_of(own: Any) -> Arrays:
    """Its file is where it was, or else has moved with the .blend file."""
    if own.file not in _open_files:
        beside = Path(bpy.data.filepath).parent / own.relative_file
        has_moved = not Path(own.file).exists() and beside.is_file()
        _open_files[own.file] = Arrays(beside if has_moved else Path(own.file))
    return _open_files[own.file]


def on_frame(scene: Any, *_: object) -> None:
    for each in [each for each in scene.objects if each.welter.role == "sampled" and each.mode == "OBJECT"]:
        try:
            pose(each, _arrays_of(each.welter), scene.frame_current_final)
        except WelterError as error:
            if ("ERROR", str(error)) not in Status.messages:
                Status.messages.append(("ERROR", str(error)))
                print(f"welter: {error}")


def note_relative_file(own: Any, blend_file: str) -> None:
    """A .blend file that has no place yet is taken to go beside the shot."""
    if not blend_file:
        own.relative_file = str(Path(*Path(own.file).parts[-3:]))
    elif Path(own.file).exists():
        own.relative_file = os.path.relpath(own.file, Path(blend_file).parent)


def before_saving(target: object = None, *_: object) -> None:
    """Only later releases of Blender say where the file is going."""
    for each in bpy.data.objects:
        if each.welter.role == "sampled":
            note_relative_file(each.welter, target if isinstance(target, str) else bpy.data.filepath)


def after_loading(*_: object) -> None:
    close_files()
    on_frame(bpy.context.scene)
