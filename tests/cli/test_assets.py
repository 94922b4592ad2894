"""Releasing, listing, trying and checking assets."""

import json
import math
import shutil
import struct
from pathlib import Path

import pytest
from project import CRATE, GROUND, SHOT, walk_bvh

KEPT = Path(__file__).parent / "kept"

WHEEL = '[bodies.wheel]\nshape = { kind = "cylinder", radius = 0.3, length = 0.1, rotation = [0, 0, 90] }\nmass = 5\n'
TRAY = "v -.4 0 -.5\nv .4 0 -.5\nv .4 0 .5\nv -.4 0 .5\nv -.4 .3 .5\nv .4 .3 .5\nf 4 3 2 1\nf 3 4 5 6\n"
CART = """[bodies.tray]
position = [0, 0.4, 0]
shape = { kind = "concave", mesh = "../meshes/tray.obj" }
mass = 20

[parts]
left = { asset = "wheel.toml", position = [0.5, 0.3, 0] }
right = { asset = "wheel@1", position = [-0.5, 0.3, 0] }
runner = { asset = "../figure.toml", clip = "../walk.bvh", position = [0, 0, 1.4] }

[constraints]
left = { kind = "hinge", bodies = ["tray", "left"], break = { force = 3000 } }
right = { kind = "hinge", bodies = ["tray", "right"] }
pole = { kind = "ball", bodies = ["tray", "runner"] }
"""
CART_SHOT = """[shot]
frames = [1, 30]
[layers.ground]
kind = "import"
plane = 0
[layers.carts]
kind = "crowd"
colliders = ["ground"]
[layers.carts.agents.cart]
asset = "cart@1"
constraints.right.break.frame = 10
detach = [{ joint = "runner/LeftForeArm", frame = 14 }]
"""
LIBRARY = ("--library", "the library")


@pytest.fixture
def workshop(project):
    """A cart in the folder "source", with a part that has been released."""
    project.write("source/walk.bvh", walk_bvh())
    project.run("asset", "fit", "source/walk.bvh", "-o", "source/figure.toml")
    project.write("source/meshes/tray.obj", TRAY)
    project.write("source/cart/wheel.toml", WHEEL)
    project.write("source/cart/cart.toml", CART)
    project.write("carts.toml", CART_SHOT)
    assert project.json("asset", "release", "source/cart/wheel.toml", *LIBRARY)["asset"] == "wheel@1"
    return project


def test_a_release_gives_the_same_bits_whatever_becomes_of_its_source_and_its_library(workshop):
    workshop.run("run", "carts.toml", "--set", "carts.agents.cart.asset=source/cart/cart.toml", "-o", "a.abc", *LIBRARY)
    workshop.run("asset", "release", "source/cart/cart.toml", "--comment", "first", *LIBRARY)
    workshop.edit("source/cart/wheel.toml", "mass = 5", "mass = 9")
    assert workshop.json("asset", "release", "source/cart/cart.toml", *LIBRARY)["version"] == 2
    shutil.rmtree(workshop.folder / "source")
    shutil.rmtree(workshop.folder / "the library/wheel")
    (workshop.folder / "the library").rename(workshop.folder / "moved")

    workshop.run("run", "carts.toml", "--no-reuse", "-o", "b.abc", "--library", "moved")
    assert workshop.read("a.abc") == workshop.read("b.abc")
    latest = workshop.json("run", "carts.toml", "--set", "carts.agents.cart.asset=cart@latest", "--library", "moved")
    assert "cart@latest is cart@2" in latest["notes"]
    assert not workshop.json("diff", "carts.toml")["same"]
    listed = workshop.json("asset", "list", "--library", "moved")["assets"]
    assert [(each["asset"], each["comment"]) for each in listed] == [("cart@1", "first"), ("cart@2", "")]
    assert "cart@2" in workshop.run("asset", "list", "c*", "--library", "moved").stdout


def test_a_release_keeps_what_lies_beside_each_link_and_a_clip_given_by_name(workshop):
    workshop.write("common.toml", '[bodies.b]\nshape = { kind = "hull", mesh = "m.obj" }\ndensity = 1000\n')
    for name, mesh in (("small", TRAY), ("large", TRAY.replace(".4", ".8"))):
        workshop.write(f"{name}/m.obj", mesh)
        (workshop.folder / name / "a.toml").symlink_to("../common.toml")
    runner = 'asset = "source/figure.toml", clip = { name = "source/walk.bvh" }'
    workshop.write("two.toml", f'[parts]\na.asset = "small/a.toml"\nb.asset = "large/a.toml"\nc = {{ {runner} }}\n')
    workshop.write("two_shot.toml", '[shot]\nframes = [1, 2]\n[layers.a]\nkind = "crowd"\nagents.a.asset = "two.toml"')
    workshop.run("run", "two_shot.toml", "-o", "a.abc")
    workshop.run("asset", "release", "two.toml", *LIBRARY)
    shutil.rmtree(workshop.folder / "source")
    workshop.run("run", "two_shot.toml", "--set", "a.agents.a.asset=two@1", "--no-reuse", "-o", "b.abc", *LIBRARY)
    assert workshop.read("a.abc") == workshop.read("b.abc")


def test_releases_at_once_get_different_numbers(project):
    started = [project.start("asset", "release", "crate.toml", "--json", *LIBRARY) for _ in range(12)]
    versions = [json.loads(process.communicate()[0])["version"] for process in started]
    assert sorted(versions) == list(range(1, 13))
    assert len(list((project.folder / "the library/crate").iterdir())) == 12


def test_faults_of_the_library_are_located(workshop):
    assert "carts.toml:10: there is no cart@1" in workshop.refuses("run", "carts.toml", *LIBRARY)
    workshop.run("asset", "release", "source/cart/cart.toml", *LIBRARY)
    workshop.edit("carts.toml", "cart@1", "cart@7")
    message = workshop.refuses("run", "carts.toml", *LIBRARY)
    assert "carts.toml:10:" in message
    assert "has no version cart@7; use one of: cart@1" in message
    workshop.edit("carts.toml", "cart@7", "cart")
    assert 'such as "cart@1"' in workshop.refuses("run", "carts.toml", *LIBRARY)

    copy = next((workshop.folder / "the library/cart").rglob("tray.obj"))
    assert copy.stat().st_mode & 0o222 == 0
    copy.chmod(0o644)
    copy.write_text(TRAY.replace(".3", ".4"))
    assert "tray.obj: has changed since it was released" in workshop.refuses("check", "cart@1", *LIBRARY)


def test_an_asset_with_a_fault_is_not_released(workshop):
    workshop.edit("source/figure.toml", "[asset]", '[clips.unused]\nfile = "lost.bvh"\n[asset]')
    assert "lost.bvh" in workshop.refuses("asset", "release", "source/cart/cart.toml", *LIBRARY)
    workshop.write("odd.toml", CRATE.replace('"crate"', '"../up"'))
    assert "cannot be released" in workshop.refuses("asset", "release", "odd.toml", *LIBRARY)


def test_kept_releases_and_takes_still_serve(project):
    """Never make these again: they stand for what users have."""
    shutil.copytree(KEPT, project.folder, dirs_exist_ok=True)
    events = project.json("info", "cart.toml", "--store", "store")["events"]
    assert [(each["part"], each["frame"]) for each in events if each["kind"] in ("break", "detach")] == [
        ("right", 2),
        ("runner/LeftForeArm", 3),
    ]
    flags = ("--store", "store", "--library", "library", "--set", "ground.plane=-1", "--set", "carts.lock.take=1")
    assert project.json("run", "cart.toml", *flags)["layers"][1]["replayed_agents"] == 1
    assert project.json("diff", "cart.toml", "--store", "store")["layers"][1]["change"] == "same"


def test_info_gives_events_and_loads_and_an_export_keeps_parts_under_their_agent(workshop):
    workshop.run("asset", "release", "source/cart/cart.toml", *LIBRARY)
    assert workshop.json("run", "carts.toml", *LIBRARY)["layers"][1]["breaks"] == 2
    info = workshop.json("info", "carts.toml")
    told = [(each["frame"], each["kind"], each["part"]) for each in info["events"] if each["kind"] != "impact"]
    assert told[:2] == [(10, "break", "right"), (14, "detach", "runner/LeftForeArm")]
    loads = {each["name"]: each for each in info["layers"][1]["elements"][0]["constraints"]}
    assert 60 < loads["left"]["peak_force"] < 3000
    text = workshop.run("info", "carts.toml").stdout
    assert "cart/right: break by frame" in text
    assert f"left: {loads['left']['peak_force']:.0f} N (cart, frame" in text

    workshop.run("export", "carts.toml", "-o", "out.abc", "--events")
    objects = workshop.objects("out.abc")
    assert objects["/carts/cart/right/wheel"]["change"] == "values"
    assert "part" in [each["name"] for each in objects["/events/carts"]["attributes"]]


def test_asset_test_reports_and_draws(workshop):
    workshop.write(
        "source/cart/cart.toml",
        CART + '[bodies.load]\nposition = [0.5, 0.3, 0]\nshape = { kind = "box", size = 0.2 }\n',
    )
    report = workshop.json("asset", "test", "source/cart/cart.toml", *LIBRARY)
    bodies = {each["name"]: each for each in report["bodies"]}
    assert bodies["load"]["mass"] == pytest.approx(8)
    assert bodies["left/wheel"]["inertia"][0] == pytest.approx(5 * 0.3**2 / 2)
    assert bodies["left/wheel"]["volume"] == pytest.approx(math.pi * 0.009)
    assert ["load", "left/wheel"] in [each["bodies"] for each in report["overlaps"]]
    trials = {each["name"]: each for each in report["trials"]}
    assert list(trials) == ["drop", "push", "roll", "tumble"]
    assert all(0 < each["worst_joint_gap"] < 0.01 for each in trials.values())
    assert "left" in trials["drop"]["broken"]
    assert trials["roll"]["end_speed"] > 1
    assert struct.unpack(">II", workshop.read(report["picture"])[16:24]) == (2024, 1220)

    crate = workshop.json("asset", "test", "crate.toml", "-o", "look.png")
    assert crate["trials"][0]["jitter"] < 1e-5
    assert crate["problems"] == []


def problems(project, *words):
    return " | ".join(
        f"{each['kind']}: {each['message']}" for each in project.json("check", *words, status=1)["problems"]
    )


def test_check_passes_what_is_sound_and_writes_nothing(marchers):
    before = marchers.listing()
    for name in ("shot.toml", "march.toml", "figure.toml", "crate.toml", "ground.obj", "walk.bvh"):
        assert "nothing to mend" in marchers.run("check", name).stdout
    assert marchers.listing() == before


def test_check_finds_agents_inside_the_ground_and_each_other(project):
    project.write("crates.csv", "name,x,y,z\nsunk,0,0.1,0\nburied,3,-2,0\nfine,6,0.25,0\na,9,2,0\nb,9.2,2,0\n")
    found = problems(project, "shot.toml")
    assert "inside the ground: buried by 2.25 m, sunk by 0.15 m;" in found
    assert "inside each other: a and b by 0.30 m;" in found
    assert "fine" not in found


def test_check_finds_wrong_units(marchers):
    assert "its colliders are 0.4 m across" in problems(marchers, "march.toml", "--set", "ground.unit=cm")
    assert "no ground over or under man_1" in problems(marchers, "march.toml", "--set", "ground.unit=mm")
    assert "in centimetres it would be" in problems(marchers, "march.toml", "--set", "army.scale=100")
    marchers.write("big.obj", GROUND.replace("20", "2000"))
    assert "units: big.obj is 4000 m across" in problems(marchers, "big.obj")
    marchers.write("crate.toml", CRATE + 'mesh = "ground.obj"\n')
    assert "the mesh of box is 40 m across and its shapes 0.5 m" in problems(marchers, "crate.toml")


def test_check_finds_short_colliders_misfit_clips_and_extreme_masses(marchers):
    for frame in (1, 2, 3):
        marchers.write(f"ground.{frame}.obj", GROUND.replace(" 0 ", f" -0.0{frame} "))
    marchers.write("shot.toml", SHOT.replace("ground.obj", "ground.#.obj"))
    assert "covers frames 1 to 3 of the 1 to 24 needed" in problems(marchers, "shot.toml")
    marchers.write("other.bvh", walk_bvh().replace("Leg", "Limb"))
    other = ("check", "march.toml", "--set", "army.clip=other.bvh")
    assert '"LeftLimb" = "LeftLeg"' in marchers.run(*other).stdout
    assert marchers.json(*other)["joint_maps"][0]["joints"]["LeftUpLimb"] == ["LeftUpLeg"]
    assert "LeftLeg" in marchers.refuses(*other, "--set", "army.joint_map.LeftLimb=false")
    assert "mass: army: man_0 (figure): Hips weighs 0.05 kg" in problems(
        marchers, "march.toml", "--set", "army.bodies.Hips.mass=0.05"
    )


def test_check_finds_constraints_and_parts_that_cannot_work(workshop):
    workshop.edit("carts.toml", "cart@1", "source/cart/cart.toml")
    assert "nothing to mend" in workshop.run("check", "carts.toml", *LIBRARY).stdout

    def with_lines(*lines):
        workshop.write("edited.toml", workshop.read("carts.toml").decode() + "\n".join(lines))
        return problems(workshop, "edited.toml", *LIBRARY)

    rope = 'kind = "rope", bodies = ["tray", "runner"], anchors = [[0, 0.4, 0], [0, 0.4, 1.4]], length = 0.5'
    assert "tow is 0.5 m long and its anchors are 1.4 m apart" in with_lines(f"constraints.tow = {{ {rope} }}")
    assert "left is anchored 58 m from its bodies" in with_lines("constraints.left.anchor = [50.1, 29.6, 0]")
    assert "runner is placed 0.85 m up" in with_lines("parts.runner.position = [0, 0.85, 1.4]")
    mate = 'parts.mate = { asset = "source/figure.toml", clip = "source/walk.bvh", position = [0.03, 0, 1.4] }'
    assert "runner and mate walk inside each other" in with_lines(mate)
    assert "last frame, 30: cart/left at 1024;" in with_lines("constraints.left.break.frame = 1024")
    welds = [f'constraints.{n}_weld = {{ kind = "fixed", bodies = ["tray", "{n}"] }}' for n in ("mate", "runner")]
    assert "a second clip turn the same body" in with_lines(mate, *welds)
