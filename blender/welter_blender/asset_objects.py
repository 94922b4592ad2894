"""Shows an asset as objects. Under the topmost, coordinates are those of the asset's file."""

import json
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

from .array_objects import add_still_meshes
from .arrays import Arrays
from .limits import draw_limits
from .objects import TO_BLENDER, add_object, emptied_collection, find_collection, material, set_polygons, shade_smooth
from .program import Json

COLLECTION = "asset"
# Neighbouring bodies take different ones.
SHAPE_COLORS = ((0.05, 0.55, 0.7), (0.1, 0.25, 0.8), (0.1, 0.65, 0.3), (0.45, 0.2, 0.8))
LIMIT_COLOR, SWING_COLOR = (1.0, 0.35, 0.02), (1.0, 0.8, 0.05)


def shown_asset() -> Any:
    """The topmost object of the asset that the scene shows, or None."""
    collection = find_collection(COLLECTION)
    return next((each for each in collection.objects if each.welter.role == "asset"), None) if collection else None


def without_mesh(shape: Json) -> Json:
    return {key: value for key, value in shape.items() if key not in ("positions", "face_sizes", "corners")}


def _frame_along(axis: Any, towards: Any) -> Any:
    """A turn whose Z is `axis`, and whose X leans towards a direction."""
    side = towards - towards.project(axis)
    x = (side if side.length > 1e-4 else axis.orthogonal()).normalized()
    return Matrix((x, axis.cross(x), axis)).transposed().to_4x4()


class _Builder:
    def __init__(self, collection: Any, parts: list[Json]) -> None:
        self._collection = collection
        # By path: a body's centre of mass in the whole asset's space, and the size to draw its joint at.
        self._centers: dict[str, Any] = {}
        self._sizes: dict[str, float] = {}
        for part in parts:
            for body in part["bodies"]:
                path = f"{part['path']}/{body['name']}" if part["path"] else body["name"]
                self._centers[path] = Matrix(part["matrix"]) @ Matrix(body["matrix"]) @ Vector(body["center_of_mass"])
                reach = max(Vector(point).length for shape in body["shapes"] for point in shape["positions"])
                self._sizes[path] = 0.75 * reach

    def add_part(self, part: Json, top: Any) -> None:
        holder = self._add(part["path"], "look", top, part["matrix"]) if part["path"] else top
        before = set(self._collection.objects)
        for index, body in enumerate(part["bodies"]):
            self._add_body(body, holder, index % len(SHAPE_COLORS))
        for constraint in part["constraints"]:
            self._add_joint(constraint, holder, Matrix(part["matrix"]).inverted())
        # A part is edited in its own file.
        for each in {holder, *self._collection.objects} - before if part["path"] else ():
            each.welter.role, each.hide_select = "look", True

    def _add(self, name: str, role: str, parent: Any, matrix: Any, paint: Any = None) -> Any:
        """A mesh if it has a material, and else an empty."""
        made = add_object(self._collection, name, role, parent, paint and bpy.data.meshes.new(name))
        made.matrix_basis = Matrix(matrix)
        made.empty_display_size = 0.02
        made.lock_scale = [role != "shape"] * 3
        if paint:
            made.data.materials.append(paint)
        return made

    def _add_body(self, body: Json, holder: Any, color: int) -> None:
        space = self._add(body["name"], "body", holder, body["matrix"])
        space.lock_location = space.lock_rotation = [True] * 3
        space.welter.mass = body["mass"]
        space.welter.shown = json.dumps(body | {"shapes": [without_mesh(shape) for shape in body["shapes"]]})
        paint = material(f"welter shape {color + 1}", SHAPE_COLORS[color])
        for index, shape in enumerate(body["shapes"]):
            made = self._add(f"{body['name']} {shape['kind']}", "shape", space, shape["matrix"], paint)
            made.welter.index = index
            made.welter.shown = json.dumps(without_mesh(shape) | {"body": body["name"]})
            made.lock_scale = [shape["kind"] in ("hull", "concave")] * 3
            set_polygons(made.data, shape["positions"], shape["face_sizes"], shape["corners"])
            shade_smooth(made.data)
        center = self._add(f"{body['name']} centre", "center", space, Matrix.Translation(body["center_of_mass"]))
        center.empty_display_type, center.show_in_front = "SPHERE", True

    def _add_joint(self, constraint: Json, holder: Any, to_part: Any) -> None:
        first, second = constraint["bodies"]
        child = first if second == "world" else second
        anchor, axis = Vector(constraint["anchor"]), Vector(constraint["axis"])
        matrix = Matrix.Translation(anchor) @ _frame_along(axis, to_part @ self._centers[child] - anchor)
        joint = self._add(f"{constraint['name']} joint", "look", holder, matrix, material("welter limit", LIMIT_COLOR))
        joint.show_in_front = True
        own = joint.welter
        own.shown = json.dumps(constraint | {"drawn_size": self._sizes[child]})
        own.friction = constraint["friction"]
        own.has_limits, own.has_swing = constraint["limits"] is not None, constraint["swing"] is not None
        own.low, own.high = constraint["limits"] or ((-0.5, 0.5) if constraint["kind"] == "slider" else (-45, 45))
        if own.has_swing:
            own.swing = constraint["swing"]
        if constraint["kind"] == "ball":
            center = matrix.to_3x3().inverted() @ Vector(constraint["swing_center"] or axis)
            lean = Vector((0, 0, 1)).rotation_difference(center).to_matrix().to_4x4()
            cone = self._add(f"{constraint['name']} swing", "cone", joint, lean, material("welter swing", SWING_COLOR))
            cone.lock_location, cone.show_in_front, cone.display_type = [True] * 3, True, "WIRE"
        if constraint["kind"] == "rope":
            end = self._add(f"{constraint['name']} end", "end", holder, Matrix.Translation(constraint["far_anchor"]))
            end.welter.shown, end.show_in_front = json.dumps({"name": constraint["name"]}), True
        own.role = "joint"
        draw_limits(joint)


def show_asset(description: Json, file: Path, looks: Path) -> None:
    """Takes what `asset show` printed and wrote, in place of the asset that was shown and wherever that stood."""
    earlier = shown_asset()
    matrix = earlier.matrix_basis.copy() if earlier else TO_BLENDER
    collection = emptied_collection(COLLECTION, "welter asset")
    top = add_object(collection, f"{description['name']} asset", "asset")
    top.matrix_basis, top.empty_display_size = matrix, 0.1
    top.welter.file = str(file)
    builder = _Builder(collection, description["parts"])
    for part in description["parts"]:
        builder.add_part(part, top)
    with Arrays(looks) as arrays:
        for skin in add_still_meshes(arrays, collection, top):
            skin.display_type, skin.hide_select = "WIRE", True
    bpy.context.view_layer.update()
