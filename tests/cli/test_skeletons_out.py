"""glTF and BVH, written and read again."""

import json
import re

import numpy as np
import pytest
from project import GROUND, Project, walk_bvh
from samples import Samples, gap, gltf_json, write_troop

QUAD = "v 0 0 0\nv 1 0 0\nv 1 1 {}\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 0.25\nvt 0 0.75\nusemtl silk\nf 1/1 2/2 3/3 4/4\n"
# A bone that turns over twice about X, a degree away from gimbal lock in the order ZXY.
ROLL = (
    "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Yrotation Xrotation Zrotation\n"
    "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 40\nFrame Time: 0.01\n"
) + "".join(f"0 1 0 0 {18 * frame} 1\n" for frame in range(40))


@pytest.fixture(scope="module")
def troop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("troop"))
    project.write("ground.obj", GROUND)
    write_troop(project)
    assert project.json("run", "troop.toml", "-o", "troop.glb")["warnings"] == []
    return project


def read_back(path):
    """A mesh's node is read as a transform over a shape."""
    return f"{path}/{path.split('/')[-1]}Shape"


def joints_of(project, agent, sample):
    """Where the joints of an agent are in its glTF."""
    project.run("export", "troop.toml", "-o", "one.glb", "--objects", agent)
    joints = Samples.of(project, "convert", "one.glb", "--frames", "1001-1016")
    return {path: joints.at(path, "world", sample)[:3, 3] for path in joints.paths if "_skeleton/" in path}


@pytest.mark.parametrize("name", ["troop.glb", "troop.gltf"])
def test_a_crowd_reads_back_to_the_same_points(troop, name):
    troop.run("export", "troop.toml", "-o", name)
    ours, back = Samples.of(troop, "export", "troop.toml"), Samples.of(troop, "convert", name, "--frames", "1001-1016")
    assert len(ours.of_kind("mesh")) == len(back.of_kind("mesh")) == 6
    for path in ours.of_kind("mesh"):
        for sample in (0, 15):
            assert gap(ours.points(path, sample), back.points(read_back(path), sample)) < 5e-5, path
    (lens,), (lens_back,) = ours.of_kind("camera"), back.of_kind("camera")
    assert back.at(lens_back, "focal_length", 0) == pytest.approx(50, rel=1e-5)
    np.testing.assert_allclose(back.at(lens_back, "world", 0), ours.at(lens, "world", 0), atol=1e-5)


def test_agents_share_meshes_and_keep_their_attributes(troop):
    gltf = gltf_json(troop.read("troop.glb"))
    nodes = {node["name"]: node for node in gltf["nodes"]}
    assert nodes["faller"]["extras"] == {"costume": 2, "troop": "left"}
    skinned = [node for node in gltf["nodes"] if "skin" in node]
    assert len({node["skin"] for node in skinned}) == 5
    assert len({node["mesh"] for node in skinned}) == 2, "one whole and one cut"
    assert {"cut", "rock"} <= {material["name"] for material in gltf["materials"]}
    assert nodes["giant_skeleton"]["scale"] == pytest.approx([1.5] * 3)
    before = troop.read("troop.glb")
    troop.run("export", "troop.toml", "-o", "troop.glb", "--threads", "1")
    assert troop.read("troop.glb") == before


def test_a_converted_rig_keeps_its_own_joints(troop):
    troop.run("convert", "soldier.glb", "again.glb")
    assert troop.json("info", "again.glb")["joints"] == troop.json("info", "soldier.glb")["joints"]
    ours, back = (Samples.of(troop, "convert", name, "--frames", "7") for name in ("soldier.glb", "again.glb"))
    assert gap(ours.points(*ours.of_kind("mesh")), back.points(*back.of_kind("mesh"))) < 1e-3


def test_a_deforming_mesh_becomes_morph_targets_with_its_uvs(project):
    for frame, bulge in ((-1, 0), (0, 0.5), (1, -0.25)):
        project.write(f"flag.{frame:04}.obj", QUAD.format(bulge))
    (warning,) = project.json("convert", "flag.####.obj", "flag.glb")["warnings"]
    assert "frame -1 is its time 0" in warning
    back = Samples.of(project, "convert", "flag.glb")
    (flag,) = back.of_kind("mesh")
    assert [back.points(flag, sample)[2, 2] for sample in range(3)] == [0, 0.5, -0.25]
    assert {*map(tuple, back.field(flag, "attributes/corner/uv"))} == {(0, 0), (1, 0), (1, 0.25), (0, 0.75)}
    assert back.field(flag, "face_sets/silk").tolist() == [0, 1]
    assert "limited to 1000" in project.refuses("convert", "flag.####.obj", "long.glb", "--frames", "0-1000")


def test_changing_topology_is_refused_but_for_one_frame(project):
    project.write("sea.1.obj", GROUND)
    project.write("sea.2.obj", GROUND.replace("f 1 2 3 4", "f 1 2 3\nf 1 3 4"))
    assert "write .npz" in project.refuses("convert", "sea.#.obj", "sea.glb")
    assert project.json("convert", "sea.#.obj", "sea.glb", "--frames", "2")["warnings"] == []


def test_rigid_motion_survives_a_shear(project):
    project.write("roll.bvh", ROLL)
    source = 'file = "roll.bvh"\nunit = "m"\nup = "y"\nscale = [1, 2, 0.5]\nrotation = [10, 20, 30]\n'
    project.write("bent.toml", '[shot]\nframes = [1, 9]\n[layers.bent]\nkind = "import"\n' + source)
    project.run("run", "bent.toml", "-o", "bent.glb")
    assert any(node["name"].endswith("_shear") for node in gltf_json(project.read("bent.glb"))["nodes"])
    ours, back = (
        Samples.of(project, "export", "bent.toml"),
        Samples.of(project, "convert", "bent.glb", "--frames", "1-9"),
    )
    for sample in (0, 4, 8):
        a, b = (np.concatenate([each.points(path, sample) for path in each.of_kind("mesh")]) for each in (ours, back))
        assert gap(a, b) < 2e-5


@pytest.mark.parametrize("agent", ["faller", "giant", "maimed", "bearer"])
def test_bvh_reads_back_to_the_same_joints(troop, agent):
    troop.run("export", "troop.toml", "-o", "one.bvh", "--objects", agent, "--unit", "cm", "--up", "z")
    places = Samples.of(troop, "convert", "one.bvh", "--input-unit", "cm", "--input-up", "z").places(15)
    joints = {path: place for path, place in joints_of(troop, agent, 15).items() if "_on_" not in path}
    assert len(joints) > 15
    for path, place in joints.items():
        name = ("rider/" in path) * "rider_" + path.split("/")[-1]
        assert np.linalg.norm(places[name] - place) < 1e-4, name


def test_bvh_has_the_frames_asked_for_and_plays_on_its_asset(troop):
    troop.run("export", "troop.toml", "-o", "fall.bvh", "--objects", "faller", "--frames", "1003-1006", "--fps", "48")
    assert "Frames: 7\nFrame Time: 0.0208333" in troop.read("fall.bvh").decode()
    troop.run("export", "troop.toml", "-o", "fall.bvh", "--objects", "faller")
    clip = 'clip = { file = "fall.bvh", loop = false, unit = "m", up = "y" }\nsimulate = false\nsnap = false\n'
    crowd = '[layers.army]\nkind = "crowd"\nasset = "soldier.toml"\nagents.faller = {}\n'
    troop.write("again.toml", "[shot]\nframes = [1001, 1016]\n" + crowd + clip)
    troop.run("run", "again.toml")

    def spans(shot):
        """Between points, which do not depend on where the clip is placed."""
        samples = Samples.of(troop, "export", shot, "--objects", "faller")
        points = samples.points(*samples.of_kind("mesh"), 15)[::7]
        return np.linalg.norm(points[:, None] - points[None], axis=2)

    assert np.abs(spans("again.toml") - spans("troop.toml")).max() < 2e-3


def test_bvh_angles_do_not_wrap_or_lock(project):
    project.write("roll.bvh", ROLL)
    project.run("convert", "roll.bvh", "out.bvh", "--input-unit", "m", "--input-up", "y")
    head, _, motion = project.read("out.bvh").decode().partition("Frame Time: 0.0100000000\n")
    assert len(re.findall("JOINT|ROOT", head)) == 1
    assert np.abs(np.diff(np.loadtxt(motion.splitlines())[:, 3:], axis=0)).max() < 21
    ours, back = (
        Samples.of(project, "convert", name, "--input-unit", "m", "--input-up", "y") for name in ("roll.bvh", "out.bvh")
    )
    np.testing.assert_allclose(back.track("/a/a_end", "world"), ours.track("/a/a_end", "world"), atol=1e-5)


def test_bvh_says_how_to_pick_one_agent(troop):
    message = troop.refuses("export", "troop.toml", "-o", "all.bvh")
    assert "there are 4" in message
    assert re.search(r"--objects '/army/\w+'", message)
    troop.run("export", "troop.toml", "-o", "rider.bvh", "--objects", "army/bearer/rider")
    assert b"rider_" not in troop.read("rider.bvh")


def test_odd_names_come_through_and_a_twin_in_bvh_takes_no_joints_name(project):
    name = '群衆 Ёж\'s "a", {0} \\ é'
    project.write("odd.bvh", walk_bvh().replace("LeftArm", "頭 b").replace("RightArm", "頭_b"))
    project.run("asset", "fit", "odd.bvh", "-o", "odd.toml")
    key = json.dumps(name, ensure_ascii=False)
    agent = f'agents.{key} = {{ asset = "odd.toml", clip = "odd.bvh", attributes.{key} = {key} }}'
    project.write("shot.toml", f'shot.frames = [1, 2]\n[layers.{key}]\nkind = "crowd"\n{agent}')
    project.run("run", "shot.toml", "-o", "out.glb")
    nodes = gltf_json(project.read("out.glb"))["nodes"]
    assert [node.get("extras") for node in nodes if node["name"] == name] == [None, {name: name}]
    ours = Samples.of(project, "export", "shot.toml")
    assert ours.field(f"/{name}/{name}", f"attributes/object/{name}").item() == name
    project.run("export", "shot.toml", "-o", "out.bvh", "--unit", "cm")
    places = Samples.of(project, "convert", "out.bvh", "--input-unit", "cm").places(0)
    assert [places[joint][0] for joint in ("頭_b", "頭_b_2")] == pytest.approx([-0.2, 0.2], abs=0.01)


def test_gltf_keeps_its_rate_at_frames_too_late_for_floats_to_show_it(project):
    project.run("run", "shot.toml", "--set", "frames=[86400, 86411]", "--set", "fps='24000/1001'", "-o", "late.glb")
    assert project.json("info", "late.glb")["fps"] == 24000 / 1001
