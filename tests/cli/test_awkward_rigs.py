"""Rigs that trouble importers and solvers: rotation orders, pre-rotations, scaled parents and extreme masses."""

import base64
import json
import math

import numpy as np
import pytest
from shapes import BOX_FACES, box, box_corners, motion

FLOOR = 'layers.floor = { kind = "import", plane = 0, export = false }\n'
# In the order in which FBX numbers them. The first axis is turned about first.
ORDERS = ("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX")


def turn(order, degrees):
    """About the fixed axes in that order; `degrees` are for X, Y and Z."""
    matrix = np.eye(3)
    for axis in map("XYZ".index, order):
        one, (i, j), angle = np.eye(3), ((axis + 1) % 3, (axis + 2) % 3), math.radians(degrees[axis])
        one[i, i] = one[j, j] = math.cos(angle)
        one[j, i], one[i, j] = math.sin(angle), -math.sin(angle)
        matrix = one @ matrix
    return matrix


def test_each_bvh_joint_turns_in_its_own_order(project):
    angles, offset = (20, -50, 75), np.array([0.1, 0.3, 0.2])
    text, row, rotation, tip = "HIERARCHY\n", [], np.eye(3), np.zeros(3)
    for order in ORDERS:
        channels = " ".join(f"{axis}rotation" for axis in order)
        text += f"{'JOINT' if row else 'ROOT'} {order}\n{{\nOFFSET 0.1 0.3 0.2\nCHANNELS 3 {channels}\n"
        row += [angles["XYZ".index(axis)] for axis in order]
        tip += rotation @ offset
        rotation = rotation @ turn(order[::-1], angles)
    text += "End Site\n{\nOFFSET 0.1 0.3 0.2\n" + "}\n" * 7 + "MOTION\nFrames: 2\nFrame Time: 0.0416667\n"
    project.write("chain.bvh", text + "0 " * 18 + "\n" + " ".join(map(str, row)) + "\n")
    bones = motion(project, "chain.bvh", 1, 1, "--input-unit", "m", "--input-up", "y")[0]
    assert bones[-1] == pytest.approx(tip + rotation @ offset, abs=1e-5)


def joint_fbx(order, pre, post, rest, keyed):
    """A joint that carries the three unit points, in metres, and turns to `keyed` in a second."""

    def vector(name, values):
        return f'P: "{name}", "Vector3D", "Vector", "",{",".join(map(str, values))}\n' if any(values) else ""

    objects = f"""Geometry: 1, "Geometry::", "Mesh" {{
Vertices: *9 {{\na: 1,0,0,0,1,0,0,0,1\n}}\nPolygonVertexIndex: *3 {{\na: 0,1,-3\n}}\n}}
Model: 2, "Model::bone", "Mesh" {{\nVersion: 232\n}}
Model: 3, "Model::joint", "LimbNode" {{\nVersion: 232\nProperties70: {{
P: "RotationActive", "bool", "", "",1\nP: "RotationOrder", "enum", "", "",{ORDERS.index(order)}
{vector("PreRotation", pre)}{vector("PostRotation", post)}{vector("Lcl Rotation", rest)}}}\n}}
AnimationStack: 4, "AnimStack::bend", "" {{\nProperties70: {{\nP: "LocalStop", "KTime", "Time", "",46186158000\n}}\n}}
AnimationLayer: 5, "AnimLayer::base", "" {{\n}}\nAnimationCurveNode: 6, "AnimCurveNode::R", "" {{\n}}\n"""
    links = 'C: "OO",3,0\nC: "OO",2,3\nC: "OO",1,2\nC: "OO",5,4\nC: "OO",6,5\n'
    for axis, end in enumerate(keyed or ()):
        objects += f'AnimationCurve: {7 + axis}, "AnimCurve::", "" {{\nKeyTime: *2 {{\na: 0,46186158000\n}}\n'
        objects += f"KeyValueFloat: *2 {{\na: {rest[axis]},{end}\n}}\n}}\n"
        links += f'C: "OP",{7 + axis},6, "d|{"XYZ"[axis]}"\n'
    links += 'C: "OP",6,3, "Lcl Rotation"\n' if keyed else ""
    settings = 'GlobalSettings: {\nProperties70: {\nP: "UnitScaleFactor", "double", "Number", "",100\n}\n}\n'
    header = "FBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
    return f"{header}{settings}Objects: {{\n{objects}}}\nConnections: {{\n{links}}}\n"


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("post", [(0, 0, 0), (15, 25, -35)])
@pytest.mark.parametrize("keyed", [None, (70, 10, -30)])
def test_fbx_pre_and_post_rotations_are_xyz_whatever_the_joints_order(project, order, post, keyed):
    pre, rest = (30, -40, 50), (10, 20, 30)
    project.write("joint.fbx", joint_fbx(order, pre, post, rest, keyed))
    frames = motion(project, "joint.fbx", 0, 1, "--fps", "1")
    for points, angles in zip(frames, (rest, keyed or rest), strict=True):
        assert points.transpose() == pytest.approx(
            turn("XYZ", pre) @ turn(order, angles) @ turn("XYZ", post).T, abs=1e-4
        )


def column_gltf(scale):
    """A skinned column 1.2 m tall that glides at 1 m/s and bows, whose joints lie under a parent of that scale."""
    data, accessors = bytearray(), []

    def add(values, kind, dtype=np.float32):
        array = np.array(values, dtype=dtype)
        code = 5126 if dtype == np.float32 else 5123
        accessors.append({"bufferView": 0, "byteOffset": len(data), "componentType": code, "count": len(array)})
        accessors[-1]["type"] = kind
        data.extend(array.tobytes())
        return len(accessors) - 1

    points = np.concatenate([box_corners((-0.1, 0.4 * i, -0.15), (0.1, 0.4 * i + 0.38, 0.15)) for i in range(3)])
    corners = [8 * i + face[k] for i in range(3) for face in BOX_FACES for k in (0, 1, 2, 0, 2, 3)]
    attributes = {
        "POSITION": add(points, "VEC3"),
        "JOINTS_0": add([[i // 8, 0, 0, 0] for i in range(24)], "VEC4", np.uint16),
        "WEIGHTS_0": add([[1, 0, 0, 0]] * 24, "VEC4"),
    }
    unbind = [[*np.eye(4)[:3].ravel() / scale, 0, -0.4 * i / scale, 0, 1] for i in range(3)]
    step, times = [0, 0.4 / scale, 0], add([0, 1], "SCALAR")
    keys = (add([[0, 0, 0], [0, 0, 1 / scale]], "VEC3"), add([[0, 0, 0, 1], [0.28, 0, 0, 0.96]], "VEC4"))
    targets = ({"node": 1, "path": "translation"}, {"node": 2, "path": "rotation"})
    content = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 4]}],
        "nodes": [
            {"name": "rig", "scale": [scale] * 3, "children": [1]},
            {"name": "low", "children": [2]},
            {"name": "middle", "translation": step, "children": [3]},
            {"name": "top", "translation": step},
            {"name": "skin", "mesh": 0, "skin": 0},
        ],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": add(corners, "SCALAR", np.uint16)}]}],
        "skins": [{"joints": [1, 2, 3], "inverseBindMatrices": add(unbind, "MAT4")}],
        "animations": [
            {
                "name": "bow",
                "samplers": [{"input": times, "output": each} for each in keys],
                "channels": [{"sampler": i, "target": each} for i, each in enumerate(targets)],
            }
        ],
    }
    buffer = {"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}
    views = [{"buffer": 0, "byteLength": len(data)}]
    return json.dumps(content | {"accessors": accessors, "bufferViews": views, "buffers": [buffer]})


def test_a_rig_under_a_scaled_parent_goes_over_to_physics_as_one_without(project):
    crowd = 'kind = "crowd"\ncolliders = "floor"\nasset = "column.toml"\nclip = "bow"\nmuscle = 0\n'
    project.write("fall.toml", f"shot.frames = [1, 60]\n{FLOOR}[layers.one]\n{crowd}agents.a.simulate.frame = 8\n")
    takes, masses = [], []
    for scale in (1, 0.1):
        project.write("column.gltf", column_gltf(scale))
        masses.append(project.json("asset", "fit", "column.gltf", "-o", "column.toml")["mass"])
        project.run("run", "fall.toml")
        takes.append(motion(project, "fall.toml", 1, 60))
    plain, scaled = takes
    assert masses[1] == pytest.approx(masses[0], rel=1e-3)
    assert scaled[:14] == pytest.approx(plain[:14], abs=2e-3)
    spans = np.linalg.norm(scaled[:, 16:, None] - scaled[:, None, 16:], axis=3).max(axis=(1, 2))
    assert spans == pytest.approx(math.hypot(0.2, 0.38, 0.3), abs=1e-3)
    assert -0.05 < scaled[-1, :, 1].min() < scaled[-1, :, 1].max() < 0.7


def limbs(*bodies):
    """An asset of boxes, each (name, mass, height of its middle, size), on ball joints to the first."""
    text = ""
    for name, mass, y, size in bodies:
        text += f'[bodies.{name}]\nmass = {mass}\nposition = [0, {y}, 0]\nshape = {{ kind = "box", size = {size} }}\n'
    root, _, height, size = bodies[0]
    for name, _, y, _ in bodies[1:]:
        anchor = height + math.copysign(size[1] / 2, y - height)
        text += f'[constraints.{name}]\nkind = "ball"\nbodies = ["{root}", "{name}"]\nanchor = [0, {anchor}, 0]\n'
        text += "swing = 45\ntwist = 30\n"
    return text


def test_a_root_of_50_grams_between_heavy_bodies_holds_them_and_comes_to_rest(project):
    chest, legs = ("chest", 30, 1.3, [0.4, 0.5, 0.25]), ("legs", 10, 0.55, [0.3, 0.8, 0.2])
    project.write("figure.toml", limbs(("hips", 0.05, 1, [0.1, 0.1, 0.1]), chest, legs))
    throws = "".join(
        f"agents.a{i} = {{ position = [0, {1 + i}, {9 * i}], velocity = [{2 + i}, 0, 1] }}\n" for i in range(4)
    )
    crowd = f'[layers.men]\nkind = "crowd"\ncolliders = "floor"\nasset = "figure.toml"\n{throws}'
    project.write("drop.toml", f"shot.frames = [1, 120]\n{FLOOR}{crowd}")
    assert project.json("run", "drop.toml")["layers"][1]["quality"]["worst_joint_gap"] < 0.005
    points = motion(project, "drop.toml", 1, 120)
    assert points[:, :, 1].min() > -0.02
    assert np.abs(points[-1] - points[-2]).max() < 1e-3


@pytest.mark.parametrize("links", [1, 2])
def test_fixed_joints_do_not_fold_round_links_of_50_grams(project, links):
    bodies = [(f"link{i}", 0.05, 0.05 * i, 0.05) for i in range(links)] + [("weight", 30, 0.4, 0.3)]
    text, last = "", "world"
    for name, mass, x, size in bodies:
        text += f"bodies.{name} = {{ mass = {mass}, position = [{x}, 2, 0], "
        text += f'shape = {{ kind = "box", size = {[size] * 3} }} }}\n'
        text += f'constraints.{name} = {{ kind = "fixed", bodies = ["{last}", "{name}"], '
        text += f"anchor = [{min(x, 0.1) - 0.025}, 2, 0] }}\n"
        last = name
    project.write("bracket.toml", text)
    project.write("hang.toml", 'shot.frames = [1, 48]\n[layers.a]\nkind = "crowd"\nagents.b.asset = "bracket.toml"\n')
    project.run("run", "hang.toml")
    first, *_, last = motion(project, "hang.toml", 1, 48, "--objects", "weight")
    assert np.abs(last - first).max() < 0.02


def test_a_foot_that_clips_a_corner_at_30_metres_a_second_stays_on_and_adds_no_energy(project):
    project.write("figure.toml", limbs(("leg", 12, 0.55, [0.15, 0.9, 0.15]), ("foot", 1, 0.05, [0.1, 0.1, 0.25])))
    project.write("kerb.obj", "".join(box(f"kerb_{i}", (9 * i + 0.02, -2, 3), (9 * i + 3, 0.03, 6)) for i in range(6)))
    flights = "".join(f"agents.a{i}.position = [{9 * i}, {-0.012 * i}, {0.17 * i}]\n" for i in range(6))
    crowd = 'kind = "crowd"\ncolliders = "kerb.obj"\nasset = "figure.toml"\nvelocity = [0, 0, 30]\n'
    project.write("clip.toml", f"[shot]\nframes = [1, 12]\ngravity = [0, 0, 0]\n[layers.men]\n{crowd}{flights}")
    assert project.json("run", "clip.toml")["layers"][0]["quality"]["worst_joint_gap"] < 0.005
    middles = [
        motion(project, "clip.toml", 11, 12, "--objects", part).reshape(2, 6, -1, 3).mean(axis=2)
        for part in ("leg", "foot")
    ]
    leg, foot = (np.linalg.norm(24 * (each[1] - each[0]), axis=1) for each in middles)
    energy = (12 * leg**2 + foot**2) / (13 * 30**2)
    assert energy.max() < 0.99
    assert energy.min() > 0.4
    assert np.linalg.norm(middles[0] - middles[1], axis=2).max() < 0.505
