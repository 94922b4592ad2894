"""Solids that fracture, from shot files: reuse, locks, crowds as loads, exports and refusals."""

import pytest

SHOT = """[shot]
frames = [1, 40]
[layers.floor]
kind = "import"
plane = -3
[layers.cliff]
kind = "fracture"
solid = "plank.obj"
cell_size = 0.3
strength = { margin = 1.3 }
pin = { box = [[-1, -9, -9], [0.01, 9, 9]] }
loads = [{ box = [[4, -1, -9], [6, 1, 9]], mass = { keys = [[18, 0], [20, 2e4]] } }]
colliders = ["floor"]
[layers.crates]
kind = "crowd"
colliders = ["cliff", "floor"]
asset = "crate.toml"
agents.near.position = [5, 0.5, 1]
agents.far.position = [30, -2.5, 1]
"""
BY_CROWD = 'cliff.loads={ crowd = "crates", scale = { keys = [[18, 0], [20, 1000]] } }'


@pytest.fixture
def plank(project):
    corners = "".join(f"v {x} {y} {z}\n" for z in (0, 2) for y in (-1, 0) for x in (0, 6))
    faces = ("1 5 7 3", "2 4 8 6", "1 2 6 5", "3 7 8 4", "1 3 4 2", "5 6 8 7")
    project.write("plank.obj", corners + "".join(f"f {face}\n" for face in faces))
    project.write("cliff.toml", SHOT)
    return project


def run(project, *changes, flags=()):
    words = [word for change in changes for word in ("--set", change)]
    return {layer["name"]: layer for layer in project.json("run", "cliff.toml", *words, *flags)["layers"]}


def last_frame(project, take="cliff.toml", frame=40):
    project.run("export", take, "-o", "last.obj", "--frames", str(frame))
    return project.read("last.obj")


def test_a_key_runs_it_again_from_there_to_the_bits_of_a_full_run(plank):
    assert run(plank, flags=("--frames", "1-21"))["cliff"]["cracks"] > 0
    assert run(plank)["cliff"]["reuse"]["simulated_frames"] == [16, 40]
    resumed = last_frame(plank)
    assert run(plank, flags=("--no-reuse", "--threads", "1"))["cliff"]["pieces"] > 1
    assert last_frame(plank) == resumed
    assert run(plank, "cliff.strength.keys=[[30, 1], [31, 2]]")["cliff"]["reuse"]["simulated_frames"] == [24, 40]
    assert {event["kind"] for event in plank.json("info", "cliff.toml")["events"]} >= {"crack"}


def test_a_note_on_the_crowd_reaches_it_only_through_its_weight_and_no_lock(plank):
    def is_simulated(*changes):
        return run(plank, *changes)["cliff"]["reuse"]["simulated_frames"] is not None

    moved = "crates.agents.near.position=[4, 0.5, 1]"
    assert is_simulated()
    assert not is_simulated(moved)
    assert run(plank, BY_CROWD)["cliff"]["pieces"] > 1
    assert not is_simulated(BY_CROWD, "crates.agents.far.position=[35, -2.5, 1]")
    assert is_simulated(BY_CROWD, moved)
    assert not is_simulated(BY_CROWD, "crates.agents.near.position=[3, 0.5, 1]", "cliff.lock.take=3")
    assert {layer["name"]: layer for layer in plank.json("diff", "cliff.toml@3")["layers"]}["cliff"]["change"] == "same"
    assert set(run(plank, BY_CROWD, flags=("--layer", "cliff"))) == {"floor", "cliff"}


def test_it_carries_on_from_a_lock_and_keeps_that_through_gc(plank):
    run(plank)
    approved = last_frame(plank, frame=24)
    plank.edit("cliff.toml", "cell_size", "lock = { take = 1, frames = [1, 24] }\ngravity = [0, -3, 0]\ncell_size")
    assert run(plank)["cliff"]["reuse"]["simulated_frames"] == [24, 40]
    plank.run("gc", "cliff.toml")
    assert "is locked to take 1" in plank.run("run", "cliff.toml", "--no-reuse").stderr
    points = [
        {line for line in text.splitlines() if line.startswith(b"v ")}
        for text in (approved, last_frame(plank, frame=24))
    ]
    # Each has the faces of its own later cracks too.
    assert len(points[0] & points[1]) > 0.8 * len(points[1])
    assert not plank.json("diff", "cliff.toml@1")["same"]
    assert "another solid" in plank.refuses("run", "cliff.toml", "--set", "cliff.seed=2")


def test_its_tetrahedra_serve_as_the_same_collider_and_it_bakes(plank):
    run(plank)
    plank.run("export", "cliff.toml", "-o", "out.abc")
    plank.run("export", "cliff.toml", "-o", "tets/cliff.####.mesh")
    assert len({plank.read(f"tets/cliff.{frame:04}.mesh").partition(b"Tetrahedra")[2] for frame in (1, 22, 40)}) == 1
    imported = (
        SHOT[: SHOT.index('kind = "fracture"')] + 'kind = "import"\nfile = "tets/cliff.####.mesh"\nfriction = 0.8\n'
    )
    plank.write("again.toml", imported + SHOT[SHOT.index("[layers.crates]") :])
    ends = []
    for shot in ("cliff.toml", "again.toml"):
        plank.run("run", shot, "--frames", "32", "-o", "end.abc")
        ends.append(next(each["bounds"] for path, each in plank.objects("end.abc").items() if "/near/" in path))
    assert ends[0][0][1] < -0.5
    assert ends[1][0] == pytest.approx(ends[0][0], abs=0.05)
    plank.run("bake", "cliff.toml@1", "--layer", "cliff", "-o", "cliff.wlt")
    assert len(plank.read("cliff.wlt")) < len(plank.read("out.abc")) / 20


def test_an_overloaded_solid_warns_every_time(plank):
    plank.edit("cliff.toml", "{ margin = 1.3 }", "1e6")
    for command in ("check", "run", "run"):
        done = plank.run(command, "cliff.toml", status=int(command == "check"))
        assert "cliff is overloaded on its first frame" in done.stderr + done.stdout


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("cliff.cell_size=0.0001", "use cell_size ="),
        ("cliff.pin.box=[[20, 0, 0], [21, 1, 1]]", "the pin holds nothing"),
        ("cliff.pin=false", "no stress at rest"),
        ("cliff.depth=2", "closed already"),
        ("cliff.strength.margn=2", "margin"),
        ('cliff.loads={ crowd = "floor" }', 'of the kind "crowd"'),
        ('cliff.loads={ crowd = "crate" }', "crates"),
        ("cliff.loads={ box = [[0, 0, 0], [1, 1, 1]] }", "mass"),
        ('cliff.colliders=["crates"]', "cycle"),
    ],
)
def test_bad_settings_are_named_and_leave_no_take(plank, change, fault):
    assert fault in plank.json("run", "cliff.toml", "--set", change, status=2)["error"]
    assert plank.json("takes", "cliff.toml")["takes"] == []


@pytest.mark.parametrize("is_inside_out", [False, True])
def test_check_finds_the_ground_of_a_solid_that_has_yet_to_run(plank, is_inside_out):
    lines = [line.split() for line in plank.read("plank.obj").decode().splitlines()]
    turned = [["f", *words[:0:-1]] if is_inside_out and words[0] == "f" else words for words in lines]
    plank.write("plank.obj", "".join(" ".join(words) + "\n" for words in turned))
    plank.run("asset", "fit", "walk.bvh", "-o", "figure.toml")
    man = 'crates.agents.man={ asset = "figure.toml", clip = "walk.bvh", position = [%s, 0, 1] }'
    words = ("check", "cliff.toml", "--set", 'crates.colliders=["cliff"]', "--set", "crates.agents.far.remove=true")
    assert plank.json(*words, "--set", man % 2)["problems"] == []
    assert "no ground over or under man;" in plank.run(*words, "--set", man % 20, status=1).stdout
