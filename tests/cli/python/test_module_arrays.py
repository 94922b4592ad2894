import dataclasses
import gc
import random

import numpy as np
import pytest
import welter
from numpy.testing import assert_allclose, assert_array_equal
from welter import Attribute, Camera, Curves, Mesh, Points, Solid

CORNERS = np.array([[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0], [2, 1, 0]], np.float32)
FIVE = np.arange(5, dtype=np.float32)
ATTRIBUTES = {
    "mask": Attribute(FIVE, "point", "plain"),
    "Cd": Attribute(CORNERS / 2, "point", "color"),
    "name": Attribute(np.array(["a", "é", "", "b c", "a"]), "point", "plain"),
    "big": Attribute(np.array([2**40]), "object", "plain"),
}
SAMPLES = {
    "mesh": Mesh(
        CORNERS,
        np.array([0, 1, 2, 3, 3, 2, 4]),
        np.array([4, 3]),
        velocities=-CORNERS,
        attributes=ATTRIBUTES | {"uv": Attribute(np.arange(14).reshape(7, 2) / 16, "corner", "uv")},
        face_sets={"rock": np.array([1])},
    ),
    "points": Points(CORNERS, velocities=CORNERS, ids=np.arange(5) + 2**50, attributes=ATTRIBUTES),
    "curves": Curves(
        CORNERS,
        np.array([5]),
        basis="nurbs",
        orders=np.array([3]),
        knots=np.arange(8),
        weights=FIVE + 1,
        attributes={"widths": Attribute(FIVE[:4], "segment", "plain")},
    ),
    "camera": Camera(focal_length=50, offset_x=1),
}


def assert_same(got, wanted):
    if dataclasses.is_dataclass(wanted):
        got, wanted = vars(got), vars(wanted)
    if isinstance(wanted, dict):
        assert got.keys() == wanted.keys()
        for key in wanted:
            assert_same(got[key], wanted[key])
    else:
        assert got == pytest.approx(wanted) if isinstance(wanted, float) else np.array_equal(got, wanted), wanted


def test_all_that_is_written_is_read_back():
    welter.write("all.abc", {f"/set/{kind}": sample for kind, sample in SAMPLES.items()})
    scene = welter.read("all.abc")
    assert [each.kind for each in scene["set"].children] == list(SAMPLES)
    for kind, sample in SAMPLES.items():
        assert_same(getattr(scene[f"/set/{kind}"], kind)(), sample)
    assert scene["/set/mesh"].triangles().tolist() == [[0, 1, 2], [0, 2, 3], [3, 2, 4]]
    assert scene["/set/mesh"].solid() is None


def test_motion_keeps_its_frames_and_its_precision_far_away(project):
    start = np.array([[0, 0, 1, 1e4], [0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 0, 1]])
    end = start + np.outer([0, 2e-4, 0, 0], [0, 0, 0, 1])
    objects = {
        "/cart/tray": Mesh(CORNERS.astype(">f8")[::-1][::-1], [[0, 1, 2, 3], (3, 2, 4)]),
        "/cart": {1003: end, 1001: start},
        "/air/dust": {1001: Points([]), 1002: Points(np.asfortranarray(CORNERS), attributes={"age": FIVE})},
        "/air/zoom": {1001: Camera(20), 1003: Camera(40)},
    }
    welter.write("cart.abc", objects, fps=25, unit="cm", up="z")
    scene = welter.read("cart.abc", unit="cm", up="z")
    assert (scene.fps, scene.frames.tolist(), scene["/cart/tray"].frames.tolist()) == (
        25,
        [1001, 1002, 1003],
        [1001, 1003],
    )
    assert_allclose(scene["/cart/tray"].world_positions(1002)[4], [1e4, 1.0001, -2], rtol=0, atol=1e-6)
    assert [len(scene["/air/dust"].points(frame).positions) for frame in (1001, 1001.5, 1002)] == [0, 0, 5]
    assert scene["/air/zoom"].camera(1002).focal_length == pytest.approx(30)


def test_tetrahedra_go_both_ways():
    nodes = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0.2, 0.2, 0.2]])
    welter.write("solid.mesh", {"/rock": Solid(nodes, [[4, 1, 2, 3], [0, 4, 2, 3], [0, 1, 4, 3], [1, 0, 2, 4]])})
    [rock] = welter.read("solid.mesh").find(kind="mesh")
    solid = rock.solid()
    corners = solid.positions[solid.tetrahedra]
    assert np.linalg.det(corners[:, 1:] - corners[:, :1]).sum() == pytest.approx(1)
    assert (len(solid.positions), len(rock.mesh().positions), len(rock.triangles())) == (5, 4, 4)


def test_a_take_gives_agents_joints_and_events(marchers):
    take = welter.run("march.toml", "march.abc", frames=(1, 8), set={"layers.army.scale": 2})
    scene, report = welter.read(take), welter.info(take)
    assert scene.frames.tolist() == list(range(1, 9)) and scene.take == 1 and len(scene.agents) == 12
    assert [{name: event[name].tolist() for name in scene.events.dtype.names} for event in scene.events] == report[
        "events"
    ]
    assert welter.read(take, objects="man_3").events["element"].tolist() == ["man_3"]

    agent = scene["/army/man_6"]
    joints = agent.joints(1)
    at = dict(zip(joints.names, joints.positions, strict=True))
    assert_allclose(at["Hips"][[0, 2]], [1.6, 1], atol=0.1)
    assert np.linalg.norm(at["LeftLeg"] - at["LeftUpLeg"]) == pytest.approx(0.84, abs=1e-3)
    assert joints.names[joints.parents[joints.names.index("LeftLeg")]] == "LeftUpLeg"

    body = agent.children[0]
    del scene, agent
    gc.collect()
    assert_allclose(body.world_positions(8), welter.read("march.abc")[body.path].world_positions(8), atol=1e-6)


def test_attributes_cameras_and_mistakes_in_a_take():
    scene = welter.read(welter.run("shot.toml"))
    crate = scene["/crates/crate_3"]
    assert_array_equal(crate.attributes()["costume"].values, [2])
    assert crate.children[0].world_positions(5)[:, 1].mean() == pytest.approx(1 - 9.81 / 72, abs=1e-3)
    [camera] = scene.find(kind="camera")
    assert_allclose(camera.matrix()[:3, 3], [0, 3, 12])
    with pytest.raises(KeyError, match="the nearest is /crates/crate_3"):
        scene["/crates/crate3"]
    for attempt in (crate.mesh, camera.joints, lambda: crate.matrix(float("nan"))):
        with pytest.raises(welter.InputError, match="; "):
            attempt()


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        ({"a": {7: Mesh(CORNERS, [[0, 1, 5]])}}, r"a, frame 7: faces\[2\] is 5; give 0 to 4"),
        ({"a": Mesh(CORNERS, np.array([[0, 1, 2**32]]))}, r"faces\[0, 2\] is 4294967296"),
        ({"a": Mesh(CORNERS, np.array([[0, 1, 2.5]]))}, "give whole numbers"),
        ({"a": Mesh(CORNERS, [0, 1, 2], [4])}, "face_sizes add up to 4"),
        ({"a": Points([[0, 0, np.nan]])}, r"positions\[0, 2\] is nan"),
        ({"a": Points(CORNERS.T)}, r"has the shape \(3, 5\); give \(n, 3\)"),
        ({"a": Points(CORNERS, attributes={"mask": FIVE[:4]})}, "has 4 elements; give one for each point"),
        ({"a": Points(CORNERS, attributes={"N": FIVE})}, "has 1 values in each element; give 3"),
        ({"a": Points(np.broadcast_to(0.0, (2**40, 3)))}, "the limit is"),
        ({"a": Solid(CORNERS, [[0, 1, 2, 2]])}, "four different nodes"),
        ({"a": np.identity(4) + np.outer([0, 0, 0, 1], [1, 2, 3, 0])}, "in its last column"),
        ({"a": {1: Points(CORNERS), 2: Camera()}}, "keep it to one"),
        ({"a": {"one": Camera()}}, "samples by frame"),
        ({"a": Camera(), "a/b": Camera()}, "no transform"),
        ({"a": Camera(), "/a": Camera()}, "twice"),
        ({"a//b": Camera()}, "is empty"),
    ],
)
def test_a_bad_array_is_named_and_nothing_is_written(project, objects, message):
    with pytest.raises(welter.InputError, match=message):
        welter.write("bad.abc", objects)
    assert "bad.abc" not in project.listing()


def spoilt(dice, value):
    """Something in the place of a part of a sample, which is often just as good."""
    if isinstance(value, dict) and value and dice.random() < 0.9:
        key = dice.choice(list(value))
        name = dice.choice(
            [key, key, key, "N", "uv", "widths", "Cd", "P", ".geom", "id", "welter_buried", "a=b;c", "mask/x", "/"]
        )
        return {**value, name: spoilt(dice, value[key])}
    if dataclasses.is_dataclass(value):
        name = dice.choice(list(vars(value)))
        return dataclasses.replace(value, **{name: spoilt(dice, getattr(value, name))})
    if isinstance(value, np.ndarray) and value.size and dice.random() < 0.8:
        odd = value.astype(dice.choice(["f2", "f8", "i1", "u8", "?", "O", "U"]) if value.dtype.kind != "U" else "O")
        return dice.choice([odd, odd[:0], odd[1:], odd.T, odd.ravel(), odd[..., None], np.zeros_like(value), odd[::-1]])
    words = ["object", "face", "corner", "curve", "segment", "matrix", "quaternion", "normal", "bezier", "linear"]
    return dice.choice([*words, None, True, -1, 1e300, [], [255], [[]], {}, object()])


@pytest.mark.filterwarnings("ignore")
def test_no_spoilt_sample_crashes_or_gives_a_file_that_cannot_be_read():
    written = 0
    for seed in range(400):
        dice = random.Random(seed)
        sample = dice.choice(
            [*SAMPLES.values(), Solid(CORNERS, np.array([[0, 1, 2, 4], [0, 2, 3, 4]])), np.identity(4)]
        )
        samples = [sample, spoilt(dice, sample)]
        dice.shuffle(samples)
        output = dice.choice(["a.abc", "a.abc", "a.#.obj"])
        try:
            welter.write(output, {"/a": dict(enumerate(samples)), "/b": SAMPLES["mesh"]}, up=dice.choice("yz"))
        except welter.InputError:
            continue
        for each in welter.read(output).values():
            each.attributes(0.5)
            each.attributes(1)
        written += 1
    assert written > 40
