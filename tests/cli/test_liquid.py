"""Liquids, from shot files: exports, reuse, locks, what they carry, other programs' particles and refusals."""

import re

import numpy as np
import pytest
from shapes import BOX_FACES, box, box_corners, obj, points_of

SHOT = """[shot]
frames = [1, 26]
[layers.floor]
kind = "import"
plane = 0
export = false
[layers.water]
kind = "liquid"
cell_size = 0.1
bounds = [[0, -1, 0], [2, 2, 0.8]]
fill = { box = [[0, 0, 0], [0.6, 0.9, 0.8]] }
emitters = [{ sphere = [1.5, 1.2, 0.4], radius = 0.15, velocity = [0, -2, 0], frames = [18, 22] }]
spray = { amount = 4, life = 0.5 }
colliders = ["floor"]
"""
LATER_JET = "water.emitters={ sphere = [1, 1.2, 0.4], radius = 0.15, velocity = [0, -2, 0], frames = [18, 22] }"


@pytest.fixture
def tank(project):
    project.write("tank.toml", SHOT)
    return project


def run(project, *changes, flags=()):
    words = [word for change in changes for word in ("--set", change)]
    return {layer["name"]: layer for layer in project.json("run", "tank.toml", *words, *flags)["layers"]}


def frame_of(project, frame=26, take="tank.toml", objects="*"):
    project.run("export", take, "-o", "one.obj", "--frames", str(frame), "--objects", objects)
    return project.read("one.obj")


def test_it_exports_a_surface_and_spray_and_bakes_both_ways(tank):
    assert run(tank, flags=("-o", "tank.abc"))["water"]["quality"]["drops"] > 0
    objects = tank.objects("tank.abc")
    surface, spray = objects["/water/surface/surface"], objects["/water/spray/spray"]
    assert "mask" in str(surface["attributes"])
    assert all(name in str(spray["attributes"]) for name in ("widths", "Cd", "life", "age"))
    for flags in ((), ("--ellipsoids", "--error", "5cm")):
        tank.run("bake", "tank.toml", "-o", "tank.wlt", "--frames", "1-3", "--channel", "mask", *flags)
        tank.run("convert", "tank.wlt", "back.obj", "--frames", "1", "--objects", "*surface*")
        assert points_of(tank.read("back.obj")).max(axis=0) == pytest.approx([0.6, 0.9, 0.8], abs=0.15)


def test_a_note_runs_it_again_from_there_to_the_bits_of_a_full_run(tank):
    run(tank, flags=("--frames", "1-11"))
    assert run(tank)["water"]["reuse"]["simulated_frames"] == [8, 26]
    first = frame_of(tank)
    assert run(tank, "water.color=[1, 0, 0]", "water.spray.size=0.2")["water"]["reuse"]["simulated_frames"] is None
    assert run(tank, LATER_JET, flags=("--dry-run",))["water"]["reuse"]["simulated_frames"] == [16, 26]
    assert run(tank, LATER_JET)["water"]["reuse"]["simulated_frames"] == [16, 26]
    noted = frame_of(tank)
    assert noted != first
    tank.run("gc", "tank.toml")
    assert frame_of(tank) == noted
    run(tank, LATER_JET, flags=("--no-reuse", "--threads", "1"))
    assert frame_of(tank) == noted


def test_a_gust_between_frames_is_a_change_and_a_liquid_can_fill_another(tank):
    still = 'water.forces={ kind = "wind", velocity.keys = [[3, [0, 0, 0]], [3.05, [0, 0, 0]], [3.1, [0, 0, 0]]] }'
    run(tank, still, flags=("--frames", "1-4"))
    gust = still.replace("[3.05, [0,", "[3.05, [90,")
    assert run(tank, gust, flags=("--frames", "1-4"))["water"]["reuse"]["simulated_frames"] == [1, 4]
    tank.write("tank.toml", SHOT + '[layers.copy]\nkind = "liquid"\ncell_size = 0.1\nfill.mesh = "water"\n')
    layers = run(tank, flags=("--frames", "1-2"))
    assert layers["copy"]["quality"]["particles"] == pytest.approx(layers["water"]["quality"]["particles"], rel=0.1)


def test_a_lock_holds_it_and_it_carries_on_from_there(tank):
    run(tank)
    held, end = frame_of(tank, 16), frame_of(tank)
    run(tank, "water.lock={ take = 1 }", "water.cell_size=0.2")
    assert frame_of(tank) == end
    part = "water.lock={ take = 1, frames = [1, 16] }"
    run(tank, part)
    assert frame_of(tank) == end
    run(tank, part, "water.gravity=[0, -2, 0]")
    assert frame_of(tank, 16) == held
    assert frame_of(tank) != end
    assert "cell_size" in tank.refuses("run", "tank.toml", "--set", part, "--set", "water.cell_size=0.2")


def test_a_crate_floats_half_under_and_a_note_on_it_leaves_the_liquid_alone(tank):
    tank.write("light.toml", '[bodies.box]\nshape = { kind = "box", size = [0.6, 0.4, 0.6] }\ndensity = 500\n')
    crowd = '[layers.crates]\nkind = "crowd"\nliquids = ["water"]\nasset = "light.toml"\n'
    pool = SHOT[: SHOT.index("fill")].replace("26", "72") + "fill = { box = [[0, -1, 0], [2, -0.27, 0.8]] }\n"
    tank.write("tank.toml", pool + crowd + "agents.one.position = [1, -0.15, 0.4]\n")
    run(tank)
    heights = points_of(frame_of(tank, 72, objects="crates/*"))[:, 1]
    assert (-0.27 - heights.min()) / 0.4 == pytest.approx(0.5, rel=0.05)
    assert run(tank, "crates.agents.one.position=[1.2, 0, 0.4]")["water"]["reuse"]["simulated_frames"] is None


def test_the_samples_of_one_shutter_share_their_points(tank):
    run(tank, "shot.samples=[-0.25, 0.25]", flags=("--frames", "1-4"))
    tank.run("export", "tank.toml", "-o", "part.####.obj", "--fps", "96", "--objects", "*surface*")
    early, middle, late = (points_of(tank.read(f"part.{frame:04}.obj")) for frame in (11, 12, 13))
    assert early.shape == middle.shape == late.shape
    assert late[:, 0].max() > middle[:, 0].max() > early[:, 0].max()


@pytest.mark.parametrize(("frames", "samples"), [("1-4", "[-0.25, 0, 0.25]"), ("4", "[-0.25, 0.25]"), ("4", "[0]")])
def test_one_frame_bakes_to_ellipsoids_whatever_its_samples(tank, frames, samples):
    run(tank, f"shot.samples={samples}", "water.cell_size=0.2", flags=("--frames", frames))
    (cache,) = tank.json("bake", "tank.toml", "-o", "one.wlt", "--frames", "4", "--ellipsoids", "--error", "0.1")[
        "caches"
    ]
    assert cache["objects"][0]["kind"] == "ellipsoids"
    assert cache["ellipsoids"]["within_error"] > 0.98


def test_an_open_mesh_as_a_source_warns_but_one_in_parts_or_with_flipped_faces_does_not(tank):
    def warnings(text, key="fill"):
        tank.write("pool.obj", text)
        return tank.json("run", "tank.toml", "--dry-run", "--set", f"water.{key}=[{{ mesh = 'pool.obj' }}]")["warnings"]

    corners = box_corners((0, 0, 0), (0.6, 0.5, 0.8))
    for key in ("fill", "emitters"):
        (warning,) = warnings(obj("tub", corners, BOX_FACES[:3]), key)
        assert "this mesh is open" in warning
    assert warnings(box("pool", (0, 0, 0), (0.6, 0.5, 0.8))) == []
    assert warnings(obj("tub", corners, BOX_FACES[:3]) + obj("lid", corners, np.flip(BOX_FACES[3:], axis=1))) == []


def test_a_layer_whose_frames_lie_outside_the_shot_warns(tank):
    for frames, count in (("[101, 120]", 1), ("[-20, 0]", 1), ("[26, 40]", 0)):
        warnings = tank.json("run", "tank.toml", "--dry-run", "--set", f"water.frames={frames}")["warnings"]
        assert sum("holds still on all of 1 to 26" in warning for warning in warnings) == count


def test_another_programs_particles_get_a_surface_that_moves_as_they_do(project):
    lattice = np.mgrid[:12, :12, :12].reshape(3, -1).T * 0.05 + 0.025
    for frame in (1, 2, 3):
        project.write(f"cloud.{frame}.obj", "".join(f"v {x + frame / 10} {y} {z}\n" for x, y, z in lattice))
    project.write("tank.toml", '[shot]\nframes = [1, 3]\n[layers.water]\nkind = "liquid"\nparticles = "cloud.#.obj"\n')
    assert run(project)["water"]["quality"]["cell_size"] == pytest.approx(0.1, rel=0.3)
    points = points_of(frame_of(project, 2))
    assert points.min(axis=0) == pytest.approx([0.2, 0, 0], abs=0.025)
    assert points.max(axis=0) == pytest.approx([0.8, 0.6, 0.6], abs=0.025)
    assert "no effect" in project.refuses("run", "tank.toml", "--set", "water.viscosity=1")


def test_a_cell_size_that_cannot_fit_is_refused_with_one_that_would(tank):
    message = tank.refuses("run", "tank.toml", "--set", "water.cell_size=1e-5")
    size = re.search(r"a cell_size of (\S+) would fit", message)[1]
    tank.run("run", "tank.toml", "--dry-run", "--set", f"water.cell_size={size}")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("water.viscosty=1", "viscosity"),
        ('water.open=["up"]', "+x"),
        ("water.bounds=[[0, 0, 0], [1, 0, 1]]", "differ"),
        ("water.fill={ box = [[0, 0, 0], [1, 1, 1]], frames = [1, 2] }", "frames"),
        ("water.emitters={ sphere = [0, 0, 0], radius = 1, noise = 1 }", "velocity"),
        ("water.color=[255, 0, 0]", "color"),
    ],
)
def test_bad_settings_are_refused(tank, change, words):
    assert words in tank.refuses("run", "tank.toml", "--set", change)


def test_check_tells_of_sources_that_give_nothing(tank):
    lost = ("water.fill.box=[[5, 5, 5], [6, 6, 6]]", "water.emitters={ sphere = [1, 1, 0.4], radius = 0.02 }")
    told = tank.run("check", "tank.toml", "--set", lost[0], "--set", lost[1], status=1)
    assert "adds no liquid" in told.stdout + told.stderr
    assert "narrower than a cell" in told.stdout + told.stderr
