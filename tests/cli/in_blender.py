"""An artist's day with the add-on, run inside Blender by test_blender.py, which checks what it notes."""

import json
import shutil
import sys
from math import radians
from pathlib import Path

import bpy
import numpy as np

FOLDER = Path(sys.argv[-1])
notes = {}


def error_of(operator, **options):
    try:
        operator(**options)
    except RuntimeError as error:
        return str(error)
    return None


def select(*objects):
    for each in bpy.context.view_layer.objects:
        each.select_set(each in objects)
    bpy.context.view_layer.objects.active = objects[0]


def vertices(each):
    """In the world, as they are drawn, or for points and curves as they are held."""
    drawn = (
        each
        if each.modifiers and each.modifiers[0].type == "NODES"
        else each.evaluated_get(bpy.context.evaluated_depsgraph_get())
    )
    points = np.empty((len(drawn.data.vertices), 3), np.float32)
    drawn.data.vertices.foreach_get("co", points.ravel())
    matrix = np.array(drawn.matrix_world)
    return (points @ matrix[:3, :3].T + matrix[:3, 3]).tolist()


def meshes_at(collection, frame):
    bpy.context.scene.frame_set(frame)
    meshes = [each for each in bpy.data.collections[collection].objects if each.type == "MESH"]
    return {f"{each.parent.name}/{each.name}": vertices(each) for each in meshes}


def start():
    bpy.ops.wm.read_homefile(use_empty=True)
    own = bpy.context.scene.welter
    own.folder, own.library = str(FOLDER / "sent"), str(FOLDER / "library")
    return own


def rig_and_adjust():
    own = start()
    notes["nothing selected"] = error_of(bpy.ops.welter.send_rig)
    bpy.ops.import_scene.gltf(filepath=str(FOLDER / "soldier.glb"), import_shading="FLAT")
    select(next(each for each in bpy.data.objects if each.type == "ARMATURE"))
    bpy.ops.welter.send_rig()
    own.height = 1.6
    bpy.ops.welter.fit_asset()
    notes["rig"], notes["asset"] = own.rig, own.asset
    file, objects = Path(own.asset), bpy.data.objects
    notes["head"] = list(objects["Neck centre"].matrix_world.translation)
    file.write_text(file.read_text().replace("[bodies.Neck]\n", "[bodies.Neck] # mine\nrestitution = 0.25\n"))
    notes["fitted"] = file.read_text()
    bpy.ops.welter.save_asset()
    notes["saved untouched"] = file.read_text()
    notes["fitted again"] = error_of(bpy.ops.welter.fit_asset)

    shape = min((each for each in objects["Neck"].children if each.type == "MESH"), key=lambda each: each.welter.index)
    shape.scale = (1.5, 1.5, 1.5)
    objects["Neck"].welter.mass = 7
    centre = objects["Neck centre"]
    centre.matrix_world.translation.z += 0.05
    knee = objects["LeftLeg joint"]
    knee.welter.low, knee.welter.high = 5, -5
    notes["bad limits"] = error_of(bpy.ops.welter.save_asset)
    notes["after bad limits"] = file.read_text()
    knee.welter.low, knee.welter.high = -5, 100
    objects["Neck joint"].welter.swing = 20
    select(shape)
    bpy.ops.welter.add_shape(kind="box")
    notes["edited"] = file.read_text()
    notes["head after"] = list(objects["Neck centre"].matrix_world.translation)
    bpy.data.objects.remove(objects["Neck box"])
    own.comment = "--lighter; $(head)"
    bpy.ops.welter.release_asset()

    own.asset = str(FOLDER / "crate.toml")
    bpy.ops.welter.test_asset()
    notes["picture"] = list(bpy.data.images["crate_test.png"].size)


def send_and_run():
    own = start()
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base = 101, 108, 30, 1.001
    bpy.ops.mesh.primitive_plane_add(size=20)
    for frame, height in ((101, 1), (108, 1.1)):
        bpy.context.object.location.z = height
        bpy.context.object.keyframe_insert("location", frame=frame)
    bpy.ops.welter.send_ground(animated=True)
    bpy.ops.object.empty_add(location=(1, 2, 1), rotation=(0, 0, radians(90)))
    bpy.context.object.name = 'a, "b"'
    bpy.context.object["welter.attributes.costume"] = 3
    bpy.context.object["welter.attributes.badge"] = "007"
    bpy.ops.welter.send_placements()
    own.asset = notes["asset"]
    bpy.ops.welter.make_shot()
    bpy.ops.welter.run_shot()
    notes["own take"] = meshes_at("welter shot", 108)
    notes["own rate"] = scene.render.fps / scene.render.fps_base
    agent = next(each for each in bpy.data.objects if "costume" in each)
    notes["attributes"] = [agent["costume"], agent["badge"]]


def bring_and_reopen():
    own = start()
    own.shot = str(FOLDER / "broken.toml")
    notes["broken"] = error_of(bpy.ops.welter.run_shot)
    own.shot = str(FOLDER / "troop.toml")
    sys.modules["welter_blender.takes"].BATCH_SIZE = 3
    bpy.ops.welter.run_shot()
    bpy.data.collections["welter troop"].objects.link(bpy.data.objects.new("mine", None))
    kinds = (bpy.data.objects, bpy.data.meshes, bpy.data.armatures, bpy.data.actions, bpy.data.materials)
    notes["first names"] = [kind.keys() for kind in kinds]
    bpy.ops.welter.bring_take()
    notes["second names"] = [kind.keys() for kind in kinds]
    scene = bpy.context.scene
    notes["clock"] = [scene.frame_start, scene.frame_end, scene.render.fps]
    notes["camera"] = [*scene.camera.matrix_world.translation, scene.camera.data.lens]
    notes["troop"] = {frame: meshes_at("welter troop", frame) for frame in (1001, 1009)}

    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "day.blend"))
    moved = FOLDER / "moved"
    moved.mkdir()
    for name in ("day.blend", "troop_blender"):
        shutil.move(FOLDER / name, moved)
    bpy.ops.wm.open_mainfile(filepath=str(moved / "day.blend"))
    notes["troop"][1016] = meshes_at("welter troop", 1016)


def cancel():
    from welter_blender.jobs import Task

    def steps():
        yield ["run", FOLDER / "shot.toml", "--frames=1-1000000", "--threads=1"]
        notes["went on"] = True

    task = Task(steps())
    task.advance()
    task.cancel()
    while task.advance(1):
        pass
    notes["cancelled"] = task.outcome


bpy.ops.preferences.addon_install(filepath=str(FOLDER / "welter_blender.zip"))
bpy.ops.preferences.addon_enable(module="welter_blender")
start().shot = str(FOLDER / "shot.toml")
notes["no program"] = error_of(bpy.ops.welter.run_shot)
bpy.context.preferences.addons["welter_blender"].preferences.program = sys.argv[-2]
for part in (rig_and_adjust, send_and_run, bring_and_reopen, cancel):
    part()
bpy.ops.preferences.addon_disable(module="welter_blender")
(FOLDER / "notes.json").write_text(json.dumps(notes))
