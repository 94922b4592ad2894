"""The Blender add-on, installed from its zip in one run of Blender with no display."""

import json
import shutil
import subprocess
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest
from project import CRATE, GROUND, PLACEMENTS, PROGRAM, SHOT, Project
from samples import TROOP, Samples, gap, write_troop

HERE = Path(__file__).parent
EFFECTS = """
[layers.sea]
kind = "import"
file = "sea.####.obj"

[layers.hair]
kind = "import"
file = "hair.####.obj"

[layers.bones]
kind = "import"
file = { file = "soldier.glb", start = 1001, loop = true }
"""


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("blender") / "the shöt")


@pytest.fixture(scope="module")
def notes(studio):
    blender = shutil.which("blender")
    if blender is None:
        pytest.skip("Blender is not on the PATH; on Debian, install blender and python3-numpy")
    for name, text in {"ground.obj": GROUND, "crate.toml": CRATE, "crates.csv": PLACEMENTS, "shot.toml": SHOT}.items():
        studio.write(name, text)
    write_troop(studio)
    studio.write("troop.toml", TROOP + EFFECTS)
    studio.write("broken.toml", SHOT.replace("fps", "fsp"))
    for step in range(16):
        fan = "".join(f"v {i} {step} 1\nv {i + 1} 0 1\nv {i} 0 2\nf -3 -2 -1\n" for i in range(step + 1))
        studio.write(f"sea.{1001 + step}.obj", fan)
        studio.write(f"hair.{1001 + step}.obj", f"v 0 0 0\nv 0 1 {step}\nv 1 1 0\nl 1 2 3\n")
    zipfile.main(["-c", str(studio.folder / "welter_blender.zip"), str(HERE.parents[1] / "blender/welter_blender")])
    command = [blender, "--background", "--factory-startup", "--threads", "1", "--python-exit-code", "1"]
    command += ["--python", HERE / "in_blender.py", "--", PROGRAM, studio.folder]
    # Debian's Blender takes its Python from the PATH.
    environment = {"HOME": str(studio.folder), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False, timeout=600)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    assert "Traceback" not in done.stderr, done.stderr
    return json.loads(studio.read("notes.json"))


def assert_same_meshes(in_blender, ours, sample):
    """Each of ours has a twin. Blender's names are its own."""
    paths = ours.of_kind("mesh") + ours.of_kind("curves")
    assert len(in_blender) == len(paths)
    for path in paths:
        points = ours.points(path, sample)
        twin = min(map(np.array, in_blender.values()), key=lambda each: np.abs(each.max(0) - points.max(0)).max())
        assert gap(points, twin) < 1e-4, path


def test_a_rig_goes_out_with_its_actions_and_is_shown_upright(studio, notes):
    assert [clip["name"][:5] for clip in studio.json("info", notes["rig"])["clips"]] == ["march"]
    assert notes["head"] == pytest.approx([0, 0, 1.4], abs=0.1)


def test_saving_writes_just_what_was_adjusted(notes):
    assert notes["saved untouched"] == notes["after bad limits"] == notes["fitted"]
    assert "[bodies.Neck] # mine\nrestitution = 0.25\n" in notes["edited"]
    before, after = tomllib.loads(notes["fitted"]), tomllib.loads(notes["edited"])
    head, old_head = after["bodies"].pop("Neck"), before["bodies"].pop("Neck")
    old_shape = old_head["shape"][0] if isinstance(old_head["shape"], list) else old_head["shape"]
    assert head["shape"][0]["radius"] == pytest.approx(1.5 * old_shape["radius"], abs=1e-5)
    assert (head["shape"][-1]["kind"], head["mass"]) == ("box", 7)
    assert np.subtract(notes["head after"], notes["head"]) == pytest.approx([0, 0, 0.05], abs=1e-4)
    before["constraints"]["LeftLeg"]["limits"] = [-5, 100]
    before["constraints"]["Neck"]["swing"] = 20
    assert after == before


def test_an_asset_is_tested_and_released(studio, notes):
    assert min(notes["picture"]) > 100
    (release,) = studio.json("asset", "list", "--library", "library")["assets"]
    assert release["comment"] == "--lighter; $(head)"
    (whole,) = studio.json("asset", "show", release["asset"], "--library", "library")["parts"]
    (head,) = (body for body in whole["bodies"] if body["name"] == "Neck")
    assert head["mass"] == 7
    assert "box" not in [shape["kind"] for shape in head["shapes"]]


def test_a_ground_and_placements_make_a_shot_at_the_scenes_rate(studio, notes):
    assert studio.read("sent/placements.csv").decode().splitlines()[1] == '"a, ""b""",1,1,-2,90,1,3,"""007"""'
    ours = Samples.of(studio, "export", "sent/shot.toml")
    assert [ours.points(ours.of_kind("mesh")[0], sample)[0, 1] for sample in (0, 7)] == pytest.approx([1, 1.1])
    assert [notes["own rate"], ours.arrays["fps"].item()] == pytest.approx([30000 / 1001] * 2)
    assert notes["attributes"] == [3, "007"]
    assert_same_meshes(notes["own take"], Samples.of(studio, "export", "sent/shot.toml", "--up=z", "--layer=crowd"), 7)


def test_blender_plays_a_take_as_we_do_even_when_it_is_moved_and_reopened(studio, notes):
    assert notes["clock"] == [1001, 1016, 24]
    assert notes["camera"] == pytest.approx([1, -8, 2, 50])
    ours = Samples.of(studio, "export", "troop.toml", "--up", "z")
    for frame in (1001, 1009, 1016):
        assert_same_meshes(notes["troop"][str(frame)], ours, frame - 1001)


def test_a_take_replaces_the_last_and_leaves_the_users_objects(notes):
    assert list(map(sorted, notes["second names"])) == list(map(sorted, notes["first names"]))
    assert "mine" in notes["second names"][0]
    assert [name for name in notes["second names"][0] if name.startswith("army")] == ["army"]


def test_faults_are_told_in_the_programs_words(studio, notes):
    assert studio.json("run", str(studio.folder / "broken.toml"), status=2)["error"] in notes["broken"]
    assert "(not saved):" in notes["bad limits"]
    assert "preferences" in notes["no program"]
    assert "select an armature" in notes["nothing selected"]
    assert "may hold your edits" in notes["fitted again"]


def test_a_cancelled_job_goes_no_further(notes):
    assert notes["cancelled"] == "cancelled"
    assert "went on" not in notes
