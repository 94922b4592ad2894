"""Makes and removes Blender's data."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

# From welter's space, with Y up and figures facing +Z, to Blender's, with Z up and figures facing -Y.
TO_BLENDER = Matrix(((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1))).freeze()
TO_WELTER = TO_BLENDER.transposed().freeze()
SHARP_ANGLE = math.radians(40)


def find_collection(key: str) -> Any:
    """The scene's collection for an asset or a shot, whatever the user has called it; or None."""
    return next((each for each in bpy.context.scene.collection.children_recursive if each.get("welter") == key), None)


def emptied_collection(key: str, name: str) -> Any:
    """The same, made if need be, without what the add-on put in it. The user's own objects stay."""
    collection = find_collection(key)
    if collection is None:
        collection = bpy.data.collections.new(name)
        collection["welter"] = key
        bpy.context.scene.collection.children.link(collection)
    doomed = [each for each in collection.objects if each.welter.role]
    data = {each.data for each in doomed if each.data} | actions_of(doomed)
    bpy.data.batch_remove(doomed)
    bpy.data.batch_remove([each for each in data if each.users == 0])
    return collection


def actions_of(objects: Iterable[Any]) -> set[Any]:
    return {each.animation_data.action for each in objects if each.animation_data and each.animation_data.action}


def add_object(collection: Any, name: str, role: str, parent: Any = None, data: Any = None) -> Any:
    made = bpy.data.objects.new(name, data)
    made.welter.role = role
    made.parent = parent
    collection.objects.link(made)
    return made


def set_polygons(mesh: Any, positions: Any, face_sizes: Any = (), corners: Any = (), edges: Any = ()) -> None:
    """Replaces a mesh's geometry. It takes lists or arrays."""
    sizes, ends = np.asarray(face_sizes, np.int32), np.asarray(edges, np.int32).ravel()
    mesh.clear_geometry()
    mesh.vertices.add(len(positions))
    mesh.vertices.foreach_set("co", np.asarray(positions, np.float32).ravel())
    mesh.edges.add(len(ends) // 2)
    mesh.edges.foreach_set("vertices", ends)
    mesh.loops.add(len(corners))
    mesh.loops.foreach_set("vertex_index", np.asarray(corners, np.int32))
    mesh.polygons.add(len(sizes))
    mesh.polygons.foreach_set("loop_start", np.cumsum(sizes, dtype=np.int32) - sizes)
    if bpy.app.version < (3, 6):
        mesh.polygons.foreach_set("loop_total", sizes)
    mesh.update(calc_edges=len(sizes) > 0)


def shade_smooth(mesh: Any) -> None:
    """But for its creases."""
    mesh.polygons.foreach_set("use_smooth", np.ones(len(mesh.polygons), bool))
    if hasattr(mesh, "set_sharp_from_angle"):
        mesh.set_sharp_from_angle(angle=SHARP_ANGLE)
    else:
        mesh.use_auto_smooth, mesh.auto_smooth_angle = True, SHARP_ANGLE


def find_material(key: str) -> Any:
    """One that the add-on made before, with whatever the user has done to it since; or None."""
    return next((each for each in bpy.data.materials if each.get("welter") == key), None)


def material(name: str, color: Sequence[float] = (0.8, 0.8, 0.8), attribute: str = "") -> Any:
    """Of one colour, or of that which an attribute holds."""
    key = f"{name}/{attribute}"
    made = find_material(key)
    if made is None:
        made = bpy.data.materials.new(name)
        made["welter"] = key
        made.diffuse_color = (*color, 1)
        made.use_nodes = True
        nodes = made.node_tree.nodes
        base = next(node for node in nodes if node.type == "BSDF_PRINCIPLED").inputs["Base Color"]
        base.default_value = made.diffuse_color
        if attribute:
            source = nodes.new("ShaderNodeAttribute")
            source.attribute_name = attribute
            made.node_tree.links.new(source.outputs["Color"], base)
    return made
