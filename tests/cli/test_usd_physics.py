"""UsdPhysics files as assets, and assets as UsdPhysics."""

import math
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pytest
from kit.soldier import write_soldier
from project import Project
from pytest import approx
from usd_physics_stages import BENCH, ZOO, ball, joint, stage

SAMPLES = Path(os.environ.get("WELTER_TEST_DATA", Path(__file__).parents[3] / "shared/data"))


def write_shot(project, last_frame, agents, floor=None):
    ground = "" if floor is None else f'colliders = "ground"\n[layers.ground]\nkind = "import"\nplane = {floor}\n'
    text = f'shot.frames = [0, {last_frame}]\n[layers.a]\nkind = "crowd"\n{agents}\n{ground}'
    project.write("usd.toml", text)


def points_at(project, frame):
    """Those of each mesh of the crowd, by its path within that."""
    project.run("export", "usd.toml", "-o", "frame.obj", "--frames", str(frame), "--layer", "a")
    meshes = {}
    for part in ("\n" + project.read("frame.obj").decode()).split("\no ")[1:]:
        lines = part.splitlines()
        meshes[lines[0].strip("/").removeprefix("a/")] = np.array(
            [line.split()[1:4] for line in lines if line.startswith("v ")], float
        )
    return meshes


def middles_at(project, frame):
    return {name: (each.min(axis=0) + each.max(axis=0)) / 2 for name, each in points_at(project, frame).items()}


@pytest.fixture(scope="module")
def zoo(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("zoo"))
    project.write("zoo.usda", ZOO)
    warnings = project.json("convert", "zoo.usda", "zoo.toml")["warnings"]
    assert "problem" in project.run("check", "zoo.toml", status=1).stdout
    return tomllib.loads(project.read("zoo.toml").decode()) | {"warnings": warnings}


def test_bodies_are_in_metres_and_kilograms_with_y_up(zoo):
    thrown, floor = zoo["bodies"]["thrown"], zoo["bodies"]["floor"]
    assert thrown["position"] == approx([0.1, 0.3, -0.2])
    assert (thrown["velocity"], thrown["spin"]) == ([1, 3, -2], [0, 90, 0])
    assert (thrown["shape"]["radius"], thrown["density"]) == approx((0.05, 2000))
    assert (thrown["friction"], thrown["restitution"]) == (0.9, 0.5)
    assert floor["static"] and zoo["bodies"]["held"]["static"] and "static" not in thrown
    assert (floor["shape"]["size"], floor["shape"]["rotation"]) == ([2, 4, 0.1], [-90, 0, 0])


def test_each_collider_has_its_shape(zoo):
    kinds = {"egg": "hull", "rod": "capsule", "convexHull": "hull", "none": "concave", "boundingSphere": "sphere"}
    assert {name: zoo["bodies"][name]["shape"]["kind"] for name in kinds} == kinds
    assert zoo["bodies"]["boundingCube"]["shape"]["size"] == approx([0.1] * 3)
    assert zoo["bodies"]["rod"]["shape"]["length"] == approx(0.3)


def test_masses_add_up_over_colliders(zoo):
    hammer, skewed = zoo["bodies"]["hammer"], zoo["bodies"]["skewed"]
    assert (hammer["mass"], *hammer["center_of_mass"]) == approx((4, 0.3, 0, 0))
    own, apart = 4 * 0.1**2 / 6, 3 * 0.1**2 + 0.3**2
    assert hammer["inertia"] == approx([own, own + apart, own + apart])
    assert (skewed["mass"], *skewed["inertia"]) == approx((0.5, 0.001, 0.002, 0.003))
    assert np.abs(skewed["center_of_mass"]) == approx([0, 0, 0.03], abs=1e-7)


def test_filters_become_ignores(zoo):
    pairs = {frozenset((name, other)) for name, body in zoo["bodies"].items() for other in body.get("ignore", [])}
    assert pairs == {frozenset(pair) for pair in (("egg", "rod"), ("bent", "hammer"), ("held", "thrown"))}


def test_joints_become_constraints(zoo):
    joints = zoo["constraints"]
    kinds = ["hinge", "slider", "ball", "rope", "ball", "hinge", "fixed", "hinge"]
    assert [each["kind"] for each in joints.values()] == kinds
    # It lies bent by 30 degrees.
    assert joints["elbow"]["limits"] == approx([-40, 60])
    assert joints["elbow"]["break"] == approx({"force": 100, "torque": 100})
    assert (joints["rail"]["bodies"], joints["rail"]["axis"]) == (["world", "rod"], [0, 1, 0])
    assert joints["rail"]["limits"] == approx([-0.2, 0.5])
    assert (joints["oval"]["swing"], joints["leash"]["length"]) == approx((40, 0.8))
    assert (joints["hip"]["swing"], joints["hip"]["twist"]) == (30, [-10, 20])
    assert joints["hip"]["swing_center"] == approx([math.sqrt(0.75), -0.5, 0])
    assert joints["knee"]["axis"] == [0, 1, 0] and "limits" not in joints["knee"]


def test_what_is_not_honoured_is_named(zoo):
    said = {warning.split(": ")[1]: warning for warning in zoo["warnings"]}
    assert set(said) == {f"/World/{name}" for name in ("moon", "oval", "leash", "screw", "decor")}
    assert "gravity = [0, -1.62, 0]" in said["/World/moon"]


def test_a_stage_moves_as_theory_says(project):
    project.write("bench.usda", BENCH)
    project.write("holder.toml", 'parts.bench = { asset = "bench.usda", heading = 90, position = [0, 0, -10] }')
    write_shot(
        project,
        24,
        'agents.b.asset = "bench.usda"\n'
        'agents.c = { asset = "holder.toml", muscle = 0, parts.bench.constraints.hook.break.force = 110 }',
    )
    assert project.json("run", "usd.toml")["warnings"] == []
    at = middles_at(project, 24)
    assert at["b/floor"] == approx([0, -0.1, 0], abs=1e-6)
    assert at["b/resting"] == approx([0, 0.1, 0], abs=2e-3)
    assert at["b/flying"] == approx([6, 5 - 9.81 / 2, 0], abs=0.01)
    assert at["b/bob"][0] == approx(10 + 0.1 * math.cos(math.sqrt(9.81)), abs=2e-3)
    assert at["b/arm"] == approx([20, 0, -1], abs=0.02)
    assert at["b/weight"][1] < -4
    assert at["c/bench/weight"] == approx([0, 0, -40], abs=2e-3)
    assert at["c/bench/arm"] == approx([0, 0, -31], abs=2e-3)
    assert at["c/bench/flying"] == approx([0, 5 - 9.81 / 2, -16], abs=0.01)

    # A lock that ends leaves the floor where it is, and the take remembers the file.
    project.edit("usd.toml", 'kind = "crowd"', 'kind = "crowd"\nlock = { take = 1, frames = [0, 8] }\nsubsteps = 12')
    assert project.json("run", "usd.toml")["parsed_files"] == []
    assert middles_at(project, 24)["b/resting"] == approx([0, 0.1, 0], abs=2e-3)


def test_a_release_holds_every_layer(project):
    project.write("parts/bench.usda", BENCH)
    over = '#usda 1.0\n(\nmetersPerUnit = 1\nsubLayers = [@parts/bench.usda@]\n)\nover "World" {\nover "flying" '
    project.write("bench.usda", over + "(\nactive = false\n) {\n}\n}\n")
    physics = project.json("info", "bench.usda")["physics"]
    assert (physics["bodies"], physics["constraints"]) == (5, 3)
    project.run("asset", "release", "bench.usda", "--library", "library")
    shutil.rmtree(project.folder / "parts")
    assert project.json("convert", "bench@1", "again.usdc", "--library", "library")["objects"] == 5


CART = """[bodies.bed]
position = [0, 0.3, 0]
shape = [
    { kind = "concave", mesh = { file = "ground.obj", scale = 0.02 } },
    { kind = "cylinder", radius = 0.2, length = 1, rotation = [0, 0, 90] },
]
mass = 40
inertia = [5, 9, 7]
center_of_mass = [0, -0.1, 0.1]
[parts]
man = { asset = "soldier.toml", clip = "march", position = [2, 0, 0], heading = 30, scale = 0.9, simulate.frame = 4 }
load = { asset = "crate.toml", position = [0, 1, 0] }
[constraints]
lid = { kind = "hinge", bodies = ["bed", "load"], limits = [-5, 40], friction = 2, break.frame = 9 }
leash = { kind = "rope", bodies = ["bed", "man/Hips"], length = 4, break.force = 5000 }
"""


def test_a_fitted_ragdoll_in_a_team_survives_the_round_trip(project):
    write_soldier(project.folder / "soldier.glb", clips=["march"])
    project.run("asset", "fit", "soldier.glb", "-o", "soldier.toml")
    project.write("cart.toml", CART)
    project.run("convert", "cart.toml", "out/cart.usda", "--unit", "cm", "--up", "z")
    checked = subprocess.run(["usdchecker", project.folder / "out/cart.usda"], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert project.json("convert", "out/cart.usda", "back.toml")["warnings"] == []
    results = []
    for asset in ("cart.toml", "out/cart.usda", "back.toml"):
        write_shot(project, 14, f'agents.b.asset = "{asset}"', floor=0)
        project.run("run", "usd.toml")
        events = [(each["kind"], each["part"]) for each in project.json("info", "usd.toml")["events"]]
        assert {("trigger", "man"), ("break", "lid")} <= set(events)
        results.append(points_at(project, 14))
    for other in results[1:]:
        assert list(other) == list(results[0])
        assert max(np.abs(other[name] - points).max() for name, points in results[0].items()) < 0.005


@pytest.mark.parametrize(
    ("text", "fault"),
    [(stage(), "has no rigid bodies"), (stage(ball("a"), joint("Fixed", "j", "a", "b")), "/World/j joins /World/b")],
)
def test_a_faulty_stage_is_refused(project, text, fault):
    project.write("bad.usda", text)
    assert fault in project.refuses("convert", "bad.usda", "bad.toml")


@pytest.mark.skipif(not SAMPLES.exists(), reason="no sample files; set WELTER_TEST_DATA")
def test_the_sample_scenes_simulate(project):
    files = [*(SAMPLES / "usd").glob("usdPhysics*"), *(SAMPLES / "usd").glob("newton_*")]
    places = {file.stem.removeprefix("usdPhysics").removeprefix("newton_"): file for file in sorted(files)}
    origins = {name: np.array([50.0 * i, 0, 0]) for i, name in enumerate(places)}
    agents = [f'agents.{n} = {{ asset = "{places[n]}", position = {at.tolist()} }}' for n, at in origins.items()]
    write_shot(project, 72, "\n".join(agents), floor=-1.5)
    project.run("run", "usd.toml")
    at = {name: middle - origins[name.split("/")[0]] for name, middle in middles_at(project, 72).items()}
    for box in ("BoxOnBox/BoxActor", "GroupFiltering/Box1", "GroupFiltering/Box2"):
        assert at[box][1] == approx(0.1 + 0.125, abs=2e-3)
    assert at["SpheresWithMaterial/RegularSphere"] == approx([0, 0.25, 0], abs=5e-3)
    assert at["SpheresWithMaterial/BouncySphere"][1] > 0.5
    assert np.linalg.norm(at["DistanceJoint/DynamicBox"] - [0, 10, -0.6]) < 0.5 + 0.6 + 5e-3
    turn = math.radians(30)
    assert at["Joints/DynamicBox"] == approx([-0.6 * math.sin(turn), 10, -0.6 - 0.6 * math.cos(turn)], abs=0.01)
    assert at["cartpole/rail"] == approx([0, 0, 0], abs=1e-3)
    assert at["humanoid/torso"][1] < -0.8
