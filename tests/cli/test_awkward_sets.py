"""Sets that trouble solvers: far out, at odd times and rates, in other units, and with awkward triangles."""

import math

import numpy as np
import pytest
from shapes import BOX_FACES, box, box_corners, motion, obj, points_of

LAYERS = ("crates", "flag", "jelly", "rock", "water")


def every_kind(project, first=1, fps="24", at=(0, 0, 0), unit=("m", 1), more_ground=""):
    """Runs six frames in which something of each kind of layer falls on the ground, and gives each layer's points."""
    name, metres = unit

    def place(x, y, z):
        return np.add(at, (x, y, z))

    def source(file, points, faces, more=""):
        project.write(f"{file}.obj", obj(file, np.array(points) / metres, faces) + more)
        return f'{{ file = "{file}.obj", unit = "{name}" }}'

    def block(file, x):
        return source(file, box_corners(place(x, 0.125, 0), place(x + 0.5, 0.375, 0.25)), BOX_FACES)

    ground = source("ground", box_corners(place(-4, -1, -4), place(12, 0, 4)), BOX_FACES, more_ground)
    band = [place(2 + i / 8, 0.125, z) for i in range(5) for z in (0, 0.125)]
    flag = source("flag", band, [(i, i + 1, i + 3, i + 2) for i in range(0, 8, 2)])
    pool = [place(8, 0.125, 0).tolist(), place(8.5, 0.5, 0.5).tolist()]
    layers = {
        "crates": f'kind = "crowd"\nasset = "crate.toml"\nagents.a.position = {place(0, 0.375, 0).tolist()}',
        "flag": f'kind = "strip"\nanimation = {flag}\nfollow = 0\nthickness = 0.01',
        "jelly": f'kind = "flesh"\nenvelope = {block("jelly", 4)}\ncell_size = 0.125',
        "rock": f'kind = "fracture"\nsolid = {block("rock", 6)}\ncell_size = 0.125\nstrength = 1e9',
        "water": f'kind = "liquid"\nfill.box = {pool}\ncell_size = 0.125',
    }
    text = f'shot = {{ frames = [{first}, {first + 5}], fps = "{fps}" }}\n'
    text += f'layers.ground = {{ kind = "import", file = {ground} }}\n'
    text += "".join(f'[layers.{key}]\n{own}\ncolliders = "ground"\n' for key, own in layers.items())
    project.write("set.toml", text)
    assert project.json("run", "set.toml", "-o", "set.abc")["warnings"] == []
    return {
        layer: [
            motion(project, "set.toml", frame, frame, "--layer", layer)[0] - at
            for frame in (first, first + 2, first + 5)
        ]
        for layer in LAYERS
    }


def assert_alike(takes, others, tolerance):
    for layer in LAYERS:
        for points, other in zip(takes[layer], others[layer], strict=True):
            for end in (np.min, np.max):
                slack = 0.03 if layer == "water" else tolerance
                assert end(points, axis=0) == pytest.approx(end(other, axis=0), abs=slack), layer


def test_every_kind_of_layer_falls_alike_far_out_at_negative_frames_and_in_other_units(project):
    plain = every_kind(project)
    for layer in LAYERS:
        assert plain[layer][0][:, 1].min() > 0.06, layer
        assert plain[layer][2][:, 1].min() == pytest.approx(0, abs=0.06 if layer == "water" else 0.02), layer
    assert_alike(every_kind(project, at=(10000, 0, -10000)), plain, 1e-3)
    assert_alike(every_kind(project, first=-3), plain, 1e-4)
    assert_alike(every_kind(project, unit=("inch", 0.0254)), plain, 1e-3)
    assert_alike(every_kind(project, unit=("cm", 0.01)), plain, 1e-3)


def test_a_distant_object_in_the_grounds_file_changes_no_bit_of_any_kind_of_layer(project):
    plain = every_kind(project)
    beside = every_kind(project, more_ground=box("tower", (5000, -30, 0), (5010, 50, 10)))
    for layer in LAYERS:
        assert all(np.array_equal(a, b) for a, b in zip(plain[layer], beside[layer], strict=True)), layer


def test_an_ntsc_rate_holds_late_in_a_reel_through_exports_and_caches(project):
    first, rate = 100_001, 24000 / 1001
    crate = every_kind(project, first=first, fps="24000/1001")["crates"]
    assert (crate[0] - crate[1])[:, 1] == pytest.approx(9.81 / 2 * (2 / rate) ** 2, rel=0.02)
    project.run("bake", "set.toml", "-o", "set.wlt", "--layer", "crates", "--error", "0.1mm")
    for file in ("set.abc", "set.wlt"):
        info = project.json("info", file)
        assert info["fps"] == pytest.approx(rate, rel=1e-9)
        assert info["frames"] == pytest.approx([first, first + 5], abs=1e-3)
        for frame, points in zip((first, first + 2, first + 5), crate, strict=True):
            played = motion(project, file, frame, frame, "--layer", "crates")[0]
            assert np.sort(played[:, 1]) == pytest.approx(np.sort(points[:, 1]), abs=2e-4)


def test_balls_rest_on_the_triangles_supplied_where_diagonals_alternate(project):
    """Every other corner is raised. One diagonal makes a level ridge of a quad and the other a level valley."""
    side, rise, radius = 6, 0.2, 0.05
    points = [(x, rise * ((x + z) % 2), z) for x in range(side + 1) for z in range(side + 1)]
    faces, rows = [], "name,x,y,z\n"
    for x, z in np.ndindex(side, side):
        ring = np.roll([x * (side + 1) + z + step for step in (0, 1, side + 2, side + 1)], x + z + z // 2)
        faces += [ring[[0, 1, 2]], ring[[0, 2, 3]]]
        rows += f"ball_{x}_{z},{x + 0.5},0.3,{z + 0.5}\n"
    corners = np.array(points)[faces].reshape(-1, 2, 3, 3)
    normals = np.cross(corners[:, :, 1] - corners[:, :, 0], corners[:, :, 2] - corners[:, :, 0])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    is_ridge = corners[:, 0, 0, 1] > 0
    project.write("ground.obj", obj("ground", points, faces))
    project.write("crates.csv", rows)
    project.write("crate.toml", f'bodies.ball.shape = {{ kind = "sphere", radius = {radius} }}\n')
    project.run("convert", "ground.obj", "ground.abc")
    for file in ("ground.obj", "ground.abc"):
        project.run("run", "shot.toml", "--frames", "1-9", "--set", f"ground.file={file}")
        balls = motion(project, "shot.toml", 9, 9, "--layer", "crates").reshape(side**2, -1, 3)
        middles = (balls.min(axis=1) + balls.max(axis=1)) / 2
        clearances = ((middles[:, None] - corners[:, :, 0]) * normals).sum(axis=2).min(axis=1)
        assert clearances[~is_ridge] == pytest.approx(radius, abs=1e-3)
        assert middles[is_ridge, 1] == pytest.approx(rise + radius, abs=2e-3)


def loop(bend):
    """A band 2 m long whose middle curls about Z by that angle. Past half a turn its ends go through each other."""
    angles = bend * (np.clip((np.arange(40) - 9.5) / 20, 0, 1) - 0.5)
    line = np.cumsum([(0, 0), *(0.05 * np.stack([np.cos(angles), np.sin(angles)], axis=1))], axis=0)
    points = [(x, y + 2, z) for x, y in line - line[20] for z in (-0.05, 0.05)]
    return obj("arm", points, [(i, i + 1, i + 3, i + 2) for i in range(0, 80, 2)])


@pytest.mark.parametrize("start", [math.pi / 2, 1.5 * math.pi])
@pytest.mark.parametrize("key", ["animation", "rest_shape"])
def test_a_strip_whose_guide_crosses_itself_keeps_its_length_and_settles(project, start, key):
    for frame in range(1, 14):
        project.write(f"guide.{frame}.obj", loop(start + (1.5 * math.pi - start) * (frame - 1) / 12))
    keys = {"animation": '"guide.1.obj"', key: '"guide.#.obj"', "follow": 2 if key == "animation" else 0}
    strip = 'kind = "strip"\nthickness = 0.01\ndamping = 0.5\nbend_stiffness = 5\nself_collide = true\n'
    strip += "pin = { sphere = [0, 2, 0], radius = 0.08 }\n"
    text = "shot = { frames = [1, 60], gravity = [0, 0, 0] }\n[layers.arms]\n" + strip
    project.write("curl.toml", text + "".join(f"{name} = {value}\n" for name, value in keys.items()))
    project.run("run", "curl.toml")
    points = motion(project, "curl.toml", 1, 60)
    lengths = np.linalg.norm(np.diff(points[:, ::2], axis=1), axis=2)
    assert lengths == pytest.approx(0.05, rel=0.05)
    assert np.abs(np.diff(points, axis=0)).max() < 0.15
    assert np.abs(points[-1] - points[-2]).max() < 2e-3
    if start < math.pi:
        assert points[-1, 0, 0] < points[-1, -1, 0] or np.abs(points[-1, 0, 2] - points[-1, -1, 2]) > 0.05


def test_a_cube_with_no_normals_keeps_its_hard_edges_through_a_bake_and_a_ball_stays_smooth(project):
    project.write("ground.obj", box("ground", (-9, -1, -9), (9, 0, 9)))
    project.write("ball.toml", 'bodies.ball.shape = { kind = "sphere", radius = 0.5 }\n')
    project.run(
        "run", "shot.toml", "--frames", "1-3", "--set", "crates.agents.crate_3.asset=ball.toml", "-o", "set.abc"
    )
    for source in ("shot.toml", "set.abc"):
        project.run("bake", source, "-o", "set.wlt")
        for name in ("ground", "crate_1", "crate_3"):
            project.run("convert", "set.wlt", "one.obj", "--frames", "2", "--objects", name)
            text = project.read("one.obj")
            normals = points_of(text.replace(b"\nv ", b"\n# ").replace(b"\nvn ", b"\nv "))
            if name == "crate_3":
                assert len(np.unique(normals, axis=0)) == len(points_of(text))
            else:
                assert np.abs(normals).max(axis=1) == pytest.approx(1, abs=1e-3)
