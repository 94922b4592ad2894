"""`export`, `convert`, `playblast` and `asset fit`, and `info` on files."""

import struct

import pytest
from project import GROUND, Project


def tops(project: Project, file: str) -> set[str]:
    return {path.split("/")[1] for path in project.objects(file)}


def png_size(content: bytes) -> tuple[int, ...]:
    assert content.startswith(b"\x89PNG")
    return struct.unpack(">II", content[16:24])


def test_a_take_exports_without_its_inputs(project: Project) -> None:
    project.run("run", "shot.toml", "-o", "run.abc")
    for name in ("shot.toml", "ground.obj", "crate.toml", "crates.csv"):
        (project.folder / name).unlink()
    assert project.json("export", "shot.toml@1", "-o", "out/again.abc")["take"] == 1
    assert project.read("out/again.abc") == project.read("run.abc")
    assert tops(project, "run.abc") == {"camera", "ground", "crates"}
    crate = project.objects("run.abc")["/crates/crate_1/box"]
    assert (crate["samples"], crate["velocities"]) == (24, True)
    agent = next(each for each in project.json("info", "run.abc")["objects"] if each["path"] == "/crates/crate_1")
    assert [(each["name"], each["value"]) for each in agent["attributes"]] == [("costume", 2)]


def test_export_picks_layers_and_objects(project: Project) -> None:
    project.run("run", "shot.toml", "--set", "layers.ground.export=false", "-o", "all.abc")
    assert tops(project, "all.abc") == {"camera", "crates"}
    project.run("export", "shot.toml", "-o", "ground.abc", "--layer", "ground")
    assert tops(project, "ground.abc") == {"ground"}
    project.run("export", "shot.toml", "-o", "some.abc", "--objects", "crate_[13]")
    assert list(project.objects("some.abc")) == ["/crates/crate_1/box", "/crates/crate_3/box"]
    assert "ground, crates" in project.refuses("export", "shot.toml", "-o", "none.abc", "--layer", "army")


def test_export_picks_frames_and_rate(project: Project) -> None:
    project.run("run", "shot.toml")
    project.run("export", "shot.toml", "-o", "fast.abc", "--frames", "6-12", "--fps", "48")
    fast = project.json("info", "fast.abc")
    assert (fast["time"], fast["fps"], fast["frames"]) == (pytest.approx([0.25, 0.5]), 48, [12, 24])
    assert "only 20 to 24" in project.json("export", "shot.toml", "-o", "a.abc", "--frames", "20-30")["warnings"][0]
    assert "1 to 24" in project.refuses("export", "shot.toml", "-o", "b.abc", "--frames", "30-40")


def test_export_keeps_the_samples_for_motion_blur(project: Project) -> None:
    project.run("run", "shot.toml", "--frames", "1-4", "--set", "shot.samples=[0, 0.25]", "-o", "blur.abc")
    assert project.objects("blur.abc")["/crates/crate_1/box"]["samples"] == 8


def test_units_and_up_axes_convert_both_ways(project: Project) -> None:
    project.run("convert", "ground.obj", "cm.abc", "--unit", "cm", "--up", "z")
    assert project.json("info", "cm.abc")["bounds"][1] == pytest.approx([2000, 2000, 0], abs=1e-3)
    project.run("convert", "cm.abc", "m.abc", "--input-unit", "cm", "--input-up", "z")
    assert project.json("info", "m.abc")["bounds"][1] == pytest.approx([20, 0, 20], abs=1e-5)
    assert project.json("info", "cm.abc", "--unit", "cm")["bounds"][1] == pytest.approx([20, 20, 0], abs=1e-5)


def test_a_sequence_converts_at_its_rate(project: Project) -> None:
    for frame in (10, 11, 12):
        project.write(f"rise.{frame:04}.obj", GROUND.replace(" 0 ", f" {frame} "))
    project.run("convert", "rise.####.obj", "rise.abc", "--fps", "25")
    project.run("convert", "rise.abc", "late.abc", "--frames", "11-12")
    late = project.json("info", "late.abc")
    assert (late["fps"], late["frames"], late["bounds"][0][1]) == (25, [11, 12], 11)


def test_info_describes_a_mesh_and_a_capture(project: Project) -> None:
    (slab,) = project.objects("ground.obj").values()
    assert (slab["points"], slab["faces"], slab["triangles"], slab["face_sets"]) == (4, 1, 2, ["rock"])
    capture = project.json("info", "walk.bvh")
    assert capture["joints"][1] == {"name": "LeftUpLeg", "parent": "Hips"}
    assert capture["clips"] == [{"name": "walk", "seconds": pytest.approx(2)}]
    assert (capture["unit"], capture["up"]) == (0.01, "y")
    told = project.json("info", "walk.bvh", "--unit", "mm", "--up", "z")
    assert (told["unit"], told["up"]) == (0.001, "z")
    inferred = project.run("info", "walk.bvh").stderr
    assert inferred.count("centimetres") == 1
    assert inferred.count("Y up") == 1


def test_asset_fit_sizes_a_figure(project: Project) -> None:
    small = project.json("asset", "fit", "walk.bvh", "-o", "assets/small.toml", "--height", "1")
    large = project.json("asset", "fit", "walk.bvh", "-o", "assets/large.toml", "--height", "2")
    assert small["bodies"] == small["constraints"] + 1 > 8
    assert large["mass"] == pytest.approx(8 * small["mass"], rel=0.1)
    assert b"../walk.bvh" in project.read("assets/small.toml")


def test_playblast_looks_through_a_camera_of_another_file(project: Project) -> None:
    project.run("run", "shot.toml", "--set", "camera.position=[9, 9, 9]", "-o", "other.abc")
    project.run("run", "shot.toml")
    small = ("--frames", "3", "--size", "64")
    project.run("playblast", "shot.toml@1", "-o", "own.png", *small)
    project.run("playblast", "shot.toml@2", "-o", "borrowed.png", "--camera", "other.abc", *small)
    assert project.read("borrowed.png") == project.read("own.png")
    assert "holds no camera" in project.refuses("playblast", "shot.toml", "-o", "a.png", "--camera", "ground.obj")


def test_playblast_draws_takes_and_files(project: Project) -> None:
    project.run("run", "shot.toml")
    still = project.json(
        "playblast", "shot.toml", "-o", "a.png", "--frames", "3", "--size", "96x54", "--layer", "crates"
    )
    assert (still["kind"], still["frames"], still["take"]) == ("picture", [3], 1)
    assert still["camera"] == "/camera/main/mainShape"
    assert png_size(project.read("a.png")) == (96, 54)
    sheet = project.json("playblast", "walk.bvh", "-o", "b.png", "--size", "320", "--sheet-frames", "3")
    assert (sheet["kind"], sheet["frames"], sheet["camera"]) == ("sheet", [0, 30, 60], "auto")
    project.run("playblast", "shot.toml@1", "-o", "c.mp4", "--size", "96", "--plate", "a.png", "--camera", "auto")
    assert project.read("c.mp4")[4:8] == b"ftyp"


def test_curves_go_through_a_take(project: Project) -> None:
    rope = "o rope\nv 0 0 0\nv 0 {} 0\nv 1 1 0\nl 1 2 3\n"
    shot = ("run", "shot.toml", "--frames", "1-2", "--set", 'layers.ropes={ kind = "import", file = "rope.obj" }')
    for height in (1, 25):
        (project.folder / "rope.obj").write_text(rope.format(height))
        project.run(*shot, "-o", "out.abc")
    objects = {each["path"]: each for each in project.json("info", "out.abc")["objects"]}
    assert [objects["/ropes/rope"][key] for key in ("kind", "curves", "points")] == ["curves", 1, 3]
    assert "rope: from frame 1" in project.run("diff", "shot.toml").stdout
