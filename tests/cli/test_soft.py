"""Strips, flesh and suckers from shot files: passes, locks, reuse and refusals."""

import math

import pytest
from shapes import obj
from test_assets import TRAY

SHOT = """[shot]
frames = [1, 32]
[layers.floor]
kind = "import"
plane = 0
[layers.arms]
kind = "strip"
animation = "arms.####.obj"
thickness = 0.02
colliders = ["floor"]
"""

FLESH = """[layers.flesh]
kind = "flesh"
envelope = "skin.obj"
skeleton = "arms"
cell_size = 0.05
colliders = ["floor"]
[layers.suckers]
kind = "suckers"
on = "flesh"
count = 30
region = { box = [[-9, 0, -9], [9, 0.075, 9]] }
model = "tray.obj"
colliders = ["floor"]
"""


def arms(frame, cuts=10):
    """arm_1 comes down on the floor, arm_2 later across it, and arm_3 far from both."""
    text = ""
    for number, height in ((1, max(0.1 - 0.03 * (frame - 1), -0.05)), (2, min(0.4, 1.3 - 0.05 * frame)), (3, 0.1)):
        text += f"o arm_{number}\n"
        for along in (i / cuts - 0.5 for i in range(cuts + 1)):
            for across in (-0.03, 0.03):
                x, z = (-across, along) if number == 2 else (along, across + 5 * (number == 3))
                text += f"v {x} {height} {z} {along + 0.5} 0 0\n"
        text += "".join(f"f {i} {i + 1} {i + 3} {i + 2}\n" for i in range(-2 * cuts - 2, -2, 2))
    return text


def skin(name, z):
    """A box with UVs about an arm that lies along X."""
    corners = "".join(f"v {x} {y} {z + side}\n" for side in (-0.05, 0.05) for y in (0.06, 0.14) for x in (-0.5, 0.5))
    faces = ("1 5 7 3", "2 4 8 6", "1 2 6 5", "3 7 8 4", "1 3 4 2", "5 6 8 7")
    return f"o {name}\n{corners}vt 0 0\nvt 1 1\nusemtl hide\n" + "".join(
        "f " + " ".join(f"{int(i) - 9}/{-1 - int(i) % 2}" for i in face.split()) + "\n" for face in faces
    )


@pytest.fixture
def soft(project):
    for frame in range(1, 33):
        project.write(f"arms.{frame:04}.obj", arms(frame))
    project.write("skin.obj", skin("arm_1", 0) + skin("far_skin", 5))
    project.write("tray.obj", TRAY)
    project.write("soft.toml", SHOT)
    project.write("all.toml", SHOT + FLESH)
    return project


def run(project, *changes, shot="soft.toml", flags=()):
    words = [word for change in changes for word in ("--set", change)]
    return {layer["name"]: layer for layer in project.json("run", shot, *words, *flags)["layers"]}


def stale(layer):
    return {each["name"]: each["frame"] for each in layer["reuse"]["stale"]}


def changed(project, *takes, layer="arms", shot="soft.toml"):
    """For each element that differs between two takes, the first frame on which it does."""
    (found,) = (
        each for each in project.json("diff", f"{shot}@{takes[0]}", str(takes[1]))["layers"] if each["name"] == layer
    )
    return {each["path"].split("/")[1]: each["first_frame"] for each in found["objects"]}


def test_a_change_reruns_only_the_passes_that_it_reaches_from_when_it_does(soft):
    order, softer = "arms.order='arm_*'", "arms.elements.{}.follow={{ keys = [[18, 2], [19, 0.5]] }}"
    first = "arms.follow=2"
    run(soft, order, first)
    assert run(soft, order, first)["arms"]["reuse"]["reused"]
    assert stale(run(soft, order, first, softer.format("arm_2"))["arms"]) == {"arm_2": 16}
    assert changed(soft, 1, 3) == {"arm_2": 19}
    assert stale(run(soft, order, first, softer.format("arm_1"))["arms"]).keys() == {"arm_1", "arm_2"}
    run(soft, order, first, softer.format("arm_1"), flags=("--no-reuse", "--threads", "1"))
    assert changed(soft, 4, 5) == {}


def test_an_earlier_pass_pushes_an_arm_that_comes_from_afar(soft):
    """An earlier pass is only a collider, as a locked arm is; and that one is there whether it is near or not."""
    for frame in range(1, 33):
        text = arms(frame)
        start, end = text.index("o arm_2"), text.index("o arm_3")
        rise = max(0, 0.5 * (20 - frame)) if frame > 10 else 5
        lines = [line.split() for line in text[start:end].splitlines()]
        for words in (line for line in lines if line[0] == "v"):
            words[2] = str(float(words[2]) + rise)
        soft.write(f"arms.{frame:04}.obj", text[:start] + "".join(" ".join(line) + "\n" for line in lines) + text[end:])
    run(soft, "arms.order='arm_*'")
    run(soft, "arms.elements.arm_1.lock.take=1", "arms.elements.arm_1.density=30", flags=("--no-reuse",))
    assert changed(soft, 1, 2) == {}
    run(soft, "arms.order=['arm_2']")
    assert "arm_2" in changed(soft, 1, 3)


def test_a_long_grip_on_an_earlier_pass_outlasts_a_freeze_and_a_checkpoint(project):
    def ribbon(name, height, is_turned):
        points = [(i / 5 - 0.5, height, side) for i in range(6) for side in (-0.1, 0.1)]
        faces = [(i, i + 1, i + 3, i + 2) for i in range(0, 10, 2)]
        return obj(name, [(-z, y, x) if is_turned else (x, y, z) for x, y, z in points], faces)

    for frame in range(1, 33):
        height = 0.02 + 0.6 * min(8, max(0, frame - 3))
        project.write(f"arms.{frame:04}.obj", ribbon("arm_1", 0, False) + ribbon("arm_2", height, True))
    freeze = "time_scale = { keys = [[14, 1], [15, 0], [26, 0], [27, 1]] }\n"
    grip = "order = 'arm_*'\nfollow = 6\nsticky = { stiffness = 0.5, release_frame = 30 }\n"
    project.write("soft.toml", SHOT.replace('colliders = ["floor"]\n', freeze + grip))
    run(project, flags=("--frames", "1-24"))
    run(project)
    releases = [each for each in project.json("info", "soft.toml")["events"] if each["kind"] == "release"]
    assert {each["cause"] for each in releases} == {"frame"}
    run(project, flags=("--no-reuse",))
    assert changed(project, 2, 3) == {}


def test_arms_that_never_meet_keep_their_bits_and_a_far_collider_changes_nothing(soft):
    run(soft)
    run(soft, "arms.elements.arm_3.damping=0.9")
    assert changed(soft, 1, 2).keys() == {"arm_3"}
    far = "arms.colliders=['floor', { file = 'tray.obj', position = [50, 0, 0] }]"
    assert run(soft, far)["arms"]["reuse"]["reused"]


def test_a_longer_run_carries_on_to_the_bits_of_a_whole_one(soft):
    run(soft, shot="all.toml", flags=("--frames", "1-19"))
    assert run(soft, shot="all.toml")["flesh"]["reuse"]["simulated_frames"] == [16, 32]
    run(soft, shot="all.toml", flags=("--no-reuse", "--threads", "1"))
    assert soft.json("diff", "all.toml")["same"]
    assert all(layer["reuse"]["reused"] for layer in run(soft, shot="all.toml", flags=("--dry-run",)).values())


def test_a_lock_alone_changes_nothing_and_then_makes_a_pure_collider(soft):
    lock = "arms.elements.arm_1.lock.take=1"
    run(soft, "arms.colliders=[]")
    run(soft, "arms.colliders=[]", lock)
    assert changed(soft, 1, 2) == {}
    heavy = "arms.elements.arm_2.density=30"
    assert run(soft, "arms.colliders=[]", lock, heavy)["arms"]["replayed_agents"] == 1
    assert changed(soft, 1, 3).keys() == {"arm_2"}
    run(soft, "arms.colliders=[]", heavy)
    assert changed(soft, 1, 4).keys() == {"arm_1", "arm_2"}


def test_a_locked_arm_outlives_edits_its_removal_and_gc_and_goes_on_after_its_frames(soft):
    run(soft)
    soft.write("soft.toml", SHOT + "[layers.arms.elements.arm_3]\nlock = { take = 1, frames = [1, 14] }\nfollow = 9\n")
    assert "have no effect" in soft.json("run", "soft.toml")["warnings"][0]
    assert changed(soft, 1, 2) == {"arm_3": 17}
    run(soft, "arms.damping=0.5")
    assert soft.json("gc", "soft.toml")["removed"] == [2]
    soft.write("soft.toml", SHOT + "lock = { take = 1, agents = 'arm_3' }\n")
    run(soft, "arms.animation={ file = 'arms.####.obj', objects = 'arm_[12]' }")
    assert changed(soft, 1, 4) == {}


def test_the_artists_mesh_comes_out_and_suckers_grip_and_let_go(soft):
    layers = run(soft, "suckers.sticky.release_frame=20", shot="all.toml", flags=("-o", "out.abc"))
    assert (layers["flesh"]["tetrahedra"], layers["suckers"]["suckers"]) == (800, 30)
    objects = soft.objects("out.abc")
    flesh = objects["/flesh/far_skin/far_skin"]
    assert (flesh["points"], flesh["faces"], flesh["face_sets"], flesh["velocities"]) == (8, 6, ["hide"], True)
    assert "uv" in [each["name"] for each in flesh["attributes"]]
    assert objects["/suckers/arm_1/tray"]["points"] == 15 * 6
    events = soft.json("info", "all.toml")["events"]
    assert {each["kind"] for each in events} == {"grip", "release"}
    assert (events[-1]["frame"], events[-1]["cause"]) == (pytest.approx(20), "frame")
    assert 2 * sum(each["kind"] == "grip" for each in events) == len(events)


@pytest.mark.parametrize(
    ("follow", "root_sag", "tip_sag"),
    [
        ("{ ramp = [[0, 4], [1, 2]] }", 4, 2),
        ("{ attribute = 'Cd', value = 3, region = { box = [[-1, 0, 0], [0, 1, 9]] }, outside = 0.7 }", 0, 2.1),
        ("{ value = 2, region = { attribute = 'Cd' }, inside = 2 }", 2, 4),
    ],
)
def test_springs_can_be_ramped_painted_and_confined(soft, follow, root_sag, tip_sag):
    loose = ("arms.bend_stiffness=0", "arms.stretch_stiffness=1e-6", "arms.colliders=[]", "arms.damping=1")
    only = "arms.animation={ file = 'arms.0001.obj', objects = 'arm_3' }"
    run(soft, only, f"arms.follow={follow}", "arms.root.box=[[-1, 0, 0], [-0.49, 1, 9]]", *loose)
    soft.run("export", "soft.toml", "-o", "out.obj", "--layer", "arms", "--frames", "32")
    heights = [float(row.split()[2]) for row in soft.read("out.obj").decode().splitlines() if row.startswith("v ")]
    for height, hertz in ((heights[0], root_sag), (heights[-1], tip_sag)):
        assert hertz == 0 or 0.1 - height == pytest.approx(9.81 / (2 * math.pi * hertz) ** 2, rel=0.02)


def test_a_curve_and_a_chain_of_joints_make_strips(soft):
    soft.write(
        "curve.obj",
        "o feeler\n" + "".join(f"v {i / 8} 0.1 {(i / 8) ** 2}\n" for i in range(9)) + "l 1 2 3 4 5 6 7 8 9\n",
    )
    run(soft, "arms.animation=curve.obj", "arms.follow=0", "arms.bend_stiffness=1e-4")
    soft.run("export", "soft.toml", "-o", "out.obj", "--layer", "arms", "--frames", "32")
    assert soft.json("info", "out.obj")["bounds"][0][1] == pytest.approx(0.02, abs=0.002)

    run(
        soft,
        "arms.animation={ file = 'walk.bvh', loop = true }",
        "arms.chain=['LeftUpLeg', 'LeftFoot']",
        flags=("-o", "out.abc"),
    )
    paths = [each["path"] for each in soft.json("info", "out.abc")["objects"]]
    assert "/arms/arms/LeftUpLeg/LeftLeg/LeftFoot" in paths


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("arms.rest_shape=coarse.obj", "the guide /arm_1 has another topology than the strip arm_1"),
        ("arms.order=['arm_9']", "arm_9"),
        ("arms.elements.arm_4.follow=1", "arm_4"),
        ("arms.follow={ attribute = 'paint' }", "use one of: Cd"),
        ("arms.follow={ ramp = [[0, 1]] }", "no root"),
        ("arms.young=1", "young"),
        ("arms.chain=['a', 'b']", "joint"),
        ("flesh.poisson=0.5", "poisson"),
        ("flesh.cell_size=0.0001", "cell_size"),
        ("flesh.envelope={ file = 'skin.obj', position = [0, 3, 0] }", "no strip has the name of far_skin"),
        ("suckers.mesh=tray.obj", "either a mesh"),
        ("suckers.region.box=[[7, 7, 7], [8, 8, 8]]", "nowhere to scatter"),
    ],
)
def test_unfit_input_is_refused_by_name(soft, change, fault):
    soft.write("coarse.obj", arms(1, 5))
    assert fault in soft.json("run", "all.toml", "--set", change, "--frames", "1-2", status=2)["error"]
    assert soft.json("takes", "all.toml")["takes"] == []


def test_a_solve_that_fails_names_the_arm_and_the_frame_and_keeps_those_before(soft):
    soft.write("arms.0012.obj", arms(12).replace("0.03 0.4 ", "0.03 1e30 "))
    error = soft.json("run", "soft.toml", status=1)["error"]
    assert "arm_2 failed on the way to frame 12" in error
    assert not soft.json("info", "soft.toml")["complete"]
    soft.run("export", "soft.toml", "-o", "out.abc")
    assert soft.objects("out.abc")["/arms/arm_2/arm_2"]["samples"] >= 11
