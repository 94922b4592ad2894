"""Makes objects of a file of arrays, and poses them."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .array_meshes import Sample
from .arrays import Arrays, Moment
from .objects import add_object
from .thickness import give_thickness


def _between(track: Any, moment: Moment) -> float:
    return float(track[moment.before] + (track[moment.after] - track[moment.before]) * moment.weight)


def _set_lens(camera: Any, arrays: Arrays, index: int, moment: Moment) -> None:
    def number(name: str) -> float:
        return _between(arrays.track(index, name), moment)

    camera.sensor_fit = "HORIZONTAL"
    camera.lens, camera.sensor_width = number("focal_length"), number("aperture_width")
    camera.sensor_height = number("aperture_height")
    camera.shift_x, camera.shift_y = number("offset_x") / camera.sensor_width, number("offset_y") / camera.sensor_width
    camera.clip_start, camera.clip_end = number("near_clip"), number("far_clip")


def pose(made: Any, arrays: Arrays, frame: float) -> None:
    """Gives an object its place, shape and visibility at a frame. Its own transform is left to the user."""
    index = made.welter.index
    moment = arrays.moment(index, frame)
    worlds, visible = arrays.track(index, "world"), arrays.track(index, "visible")
    matrix = Matrix(worlds[moment.before].tolist())
    if not np.array_equal(worlds[moment.before], worlds[moment.after]):
        matrix = matrix.lerp(Matrix(worlds[moment.after].tolist()), moment.weight)
    if made.matrix_parent_inverse != matrix:
        made.matrix_parent_inverse = matrix
    if not visible.all():
        made.hide_viewport = made.hide_render = not visible[moment.before]
    if made.type == "MESH":
        Sample(arrays, index, moment).write_to(made.data)
    elif made.type == "CAMERA":
        _set_lens(made.data, arrays, index, moment)


def add_objects(arrays: Arrays, collection: Any, parent: Any, role: str) -> list[Any]:
    """One for each shape, camera and childless transform that ever shows, side by side under `parent`."""
    holders, objects = set(arrays.parents), []
    for index, (path, kind) in enumerate(zip(arrays.paths, arrays.kinds, strict=True)):
        if (kind == "transform" and index in holders) or not arrays.track(index, "visible").any():
            continue
        name = "/".join(dict.fromkeys(path.split("/")[2:][-3:])) or path[1:]
        maker = None if kind == "transform" else bpy.data.cameras if kind == "camera" else bpy.data.meshes
        made = add_object(collection, name, role, parent, None if maker is None else maker.new(name))
        made.welter.index, made.empty_display_size = index, 0.1
        if kind in ("points", "curves"):
            give_thickness(made, kind)
        pose(made, arrays, bpy.context.scene.frame_current)
        objects.append(made)
    return objects


def add_still_meshes(arrays: Arrays, collection: Any, parent: Any) -> list[Any]:
    return add_objects(arrays, collection, parent, "look") if "mesh" in arrays.kinds else []
