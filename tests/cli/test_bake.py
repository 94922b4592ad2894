"""Baking caches, reading them back, and playing them with the C example."""

import math
import shutil
import subprocess

import pytest
from project import PROGRAM
from test_assets import KEPT


def ripple(frame, columns):
    """A square metre that drifts along X at 2.4 m/s."""
    side = range(columns + 1)
    points = [(x / columns, z / columns) for z in side for x in side]
    text = "".join(f"v {x + 0.1 * frame} {0.1 * math.sin(6 * x) * math.cos(5 * z)} {z} {x} 0 0\n" for x, z in points)
    corners = [1 + z * (columns + 1) + x for z in side[:-1] for x in side[:-1]]
    return text + "".join(f"f {i} {i + columns + 1} {i + columns + 2} {i + 1}\n" for i in corners)


@pytest.fixture
def liquid(project):
    for frame in range(1, 7):
        project.write(f"wave.{frame:04}.obj", ripple(frame, 20 + frame))
    return project


def drop(frame, rings):
    """A closed drop, 0.4 m long and 0.2 m thick, that flies along X at 2.4 m/s."""
    around = 2 * rings
    angles = [(math.pi * i / rings, math.pi * j / rings) for i in range(rings + 1) for j in range(around)]
    points = [(2 * math.cos(a), math.sin(a) * math.cos(b), math.sin(a) * math.sin(b)) for a, b in angles]
    text = "".join(f"v {0.1 * (x + frame):.6f} {0.1 * y + 1:.6f} {0.1 * z + 1:.6f} 0.6 0 0\n" for x, y, z in points)
    pairs = [(1 + i * around + j, 1 + i * around + (j + 1) % around) for i in range(rings) for j in range(around)]
    return text + "".join(f"f {a} {a + around} {b + around} {b}\n" for a, b in pairs)


@pytest.fixture
def drops(project):
    for frame in range(1, 7):
        project.write(f"drop.{frame:04}.obj", drop(frame, 14 + frame))
    return project


def test_ellipsoids_are_reported_and_read_back_as_a_surface(drops):
    words = ("bake", "drop.####.obj", "-o", "a.wlt", "--ellipsoids", "--error", "4mm", "--channel", "Cd.r")
    assert "is within 4 mm" in drops.run(*words).stdout
    (cache,) = drops.json(*words)["caches"]
    assert cache["objects"][0]["kind"] == "ellipsoids"
    assert cache["ellipsoids"] == {"total": 6, "most": 1, "ids": 1, "within_error": 1, "error": pytest.approx(0.004)}
    assert cache["error"]["rms"] < cache["error"]["largest"] < 0.004
    assert cache["bytes"] == sum(cache["streams"].values()) == len(drops.read("a.wlt"))
    (mesh,) = drops.objects("a.wlt").values()
    assert "Cd.r" in [each["name"] for each in mesh["attributes"]]
    drops.run("convert", "a.wlt", "between.obj", "--fps", "48", "--frames", "7")
    low, high = drops.json("info", "between.obj")["bounds"]
    assert [*low, *high] == pytest.approx([0.15, 0.9, 0.9, 0.55, 1.1, 1.1], abs=0.005)
    drops.run("playblast", "a.wlt", "-o", "a.png", "--frames", "3", "--size", "160")


def test_the_c_example_plays_ellipsoids_slowly(drops):
    drops.run("bake", "drop.####.obj", "-o", "a.wlt", "--ellipsoids", "--error", "4mm")
    command = [PROGRAM.with_name("wlt_play"), drops.folder / "a.wlt", "0.1"]
    rows = [row.split() for row in subprocess.check_output(command, text=True).splitlines()]
    assert {" ".join(row[3:5]) for row in rows} == {"1 ellipsoids"}
    assert [float(row[-3]) for row in rows] == pytest.approx([0.1 + tick * 0.004 for tick in range(126)], abs=0.003)


def test_many_files_bake_into_a_folder_with_one_table(liquid):
    table = liquid.run("bake", "wave.####.obj", "ground.obj", "-o", "out", "--error", "0.5mm").stdout.splitlines()
    assert [row.split()[:2] for row in table[-3:-1]] == [["wave.wlt", "changing"], ["ground.wlt", "rigid"]]
    assert table[-1].split()[2] == str(len(liquid.read("out/wave.wlt")) + len(liquid.read("out/ground.wlt")))


def test_json_accounts_for_every_byte_and_the_error(liquid):
    (cache,) = liquid.json("bake", "wave.####.obj", "-o", "a.wlt", "--error", "0.5mm", "--channel", "Cd.r")["caches"]
    assert cache["bytes"] == sum(cache["streams"].values()) == len(liquid.read("a.wlt"))
    assert cache["streams"]["channel"] > 0
    assert cache["error"]["rms"] < cache["error"]["largest"] <= cache["error_bound"] == 0.0005
    assert 5e-5 < cache["half_precision_error"]["rms"] < 2e-4
    assert cache["vertices"] == sum((21 + frame) ** 2 for frame in range(1, 7))


def test_a_budget_bounds_the_file(liquid):
    liquid.run("bake", "wave.####.obj", "-o", "a.wlt", "--budget", "3kB")
    assert 2700 < len(liquid.read("a.wlt")) <= 3000


def test_a_cache_reads_back_in_metres_with_its_channel_and_its_in_betweens(liquid):
    liquid.run("bake", "wave.####.obj", "-o", "a.wlt", "--unit", "cm", "--up", "z", "--channel", "Cd.r")
    liquid.run("convert", "a.wlt", "slow.####.obj", "--fps", "96")
    for frame in range(4, 25):
        low, high = liquid.json("info", f"slow.{frame:04}.obj")["bounds"]
        assert low == pytest.approx([frame / 40, -0.1, 0], abs=0.02)
        assert high[0] == pytest.approx(frame / 40 + 1, abs=0.02)
    (mesh,) = liquid.objects("a.wlt").values()
    assert "Cd.r" in [each["name"] for each in mesh["attributes"]]


def test_a_cache_counts_frames_at_its_own_rate(liquid):
    liquid.run("bake", "wave.####.obj", "-o", "a.wlt", "--fps", "15", "--frames", "2-5")
    info = liquid.json("info", "a.wlt")
    assert (info["fps"], info["frames"]) == (15, pytest.approx([2, 5]))


def test_a_detached_wheel_and_limb_come_through(project):
    shutil.copytree(KEPT, project.folder, dirs_exist_ok=True)
    project.run("run", "cart.toml", "--library", "library", "--frames", "1-40")
    (cache,) = project.json("bake", "cart.toml", "-o", "cart.wlt", "--error", "1mm")["caches"]
    assert {each["kind"] for each in cache["objects"]} <= {"rigid", "pieces", "skinned"}
    project.run("export", "cart.toml", "-o", "true.obj", "--frames", "40")
    project.run("convert", "cart.wlt", "played.obj", "--frames", "40")
    true, played = (project.objects(name) for name in ("true.obj", "played.obj"))
    assert len(played) == len(true) > 10
    for path, mesh in true.items():
        assert played[path]["triangles"] == mesh["triangles"]
        for corner in (0, 1):
            assert played[path]["bounds"][corner] == pytest.approx(mesh["bounds"][corner], abs=1e-3)


def test_the_c_example_moves_on_every_frame_at_a_tenth_of_the_speed(liquid):
    liquid.run("bake", "wave.####.obj", "-o", "a.wlt")
    command = [PROGRAM.with_name("wlt_play"), liquid.folder / "a.wlt", "0.1"]
    rows = [row.split() for row in subprocess.check_output(command, text=True).splitlines()]
    assert len(rows) == 126
    assert [float(row[-3]) for row in rows] == pytest.approx([0.6 + tick * 0.004 for tick in range(126)], abs=0.015)


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        (("-o", "a.abc"), "is no cache"),
        (("ground.obj", "-o", "a.wlt"), "several inputs"),
        (("missing.obj", "-o", "out"), "missing.obj"),
        (("-o", "a.wlt", "--error", "0"), "--error"),
        (("-o", "a.wlt", "--error", "1mm", "--budget", "1MB"), "--budget"),
        (("-o", "a.wlt", "--budget", "50"), "even at the lowest quality"),
        (("-o", "a.wlt", "--channel-range", "0:2"), "add --channel"),
        (("-o", "a.wlt", "--ellipsoids"), "has no liquid to fit with ellipsoids"),
    ],
)
def test_bad_usage_is_refused(liquid, words, fault):
    assert fault in liquid.refuses("bake", "wave.####.obj", *words)


def test_a_missing_channel_is_warned_of_and_a_cut_cache_refused(liquid):
    assert "it has Cd" in liquid.json("bake", "wave.####.obj", "-o", "a.wlt", "--channel", "mask")["warnings"][0]
    (liquid.folder / "a.wlt").write_bytes(liquid.read("a.wlt")[:-1])
    assert "a.wlt: is cut short" in liquid.refuses("convert", "a.wlt", "a.abc")
