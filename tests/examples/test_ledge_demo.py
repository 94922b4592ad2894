"""A tiny version of the demo from end to end, and the models that it makes."""

import struct
from collections import Counter

import numpy as np
import pytest
from kit.march import HEEL, SKELETON, STANCE, TOE, pose
from ledge.shelf import shelf

AGENTS = 126


@pytest.fixture(scope="module")
def ledge(demo):
    return demo("ledge", "--agents", str(AGENTS), "--width", "48")


def test_it_ends_by_naming_its_results(ledge):
    folder, printed = ledge[0].folder, ledge[1].stdout
    for name in ("ledge.abc", "sheet.png", "still.png", "ledge.mp4"):
        assert any(line.endswith(str(folder / name)) for line in printed.splitlines()[-5:])
        assert (folder / name).stat().st_size > 1000
    assert struct.unpack(">II", (folder / "still.png").read_bytes()[16:24]) == (96, 54)


def test_the_first_ranks_get_across_and_the_rest_fall(ledge):
    project, _ = ledge
    fallen = {event["element"] for event in project.json("info", "ledge.toml")["events"]}
    assert "ledge" in fallen, "it cracks"
    assert "soldier_000" not in fallen
    assert f"soldier_{AGENTS - 1:03}" in fallen

    project.json("convert", "ledge.abc", "end.abc", "--frames", "144")
    objects = project.json("info", "end.abc")["objects"]
    soldiers = [each for each in objects if each["kind"] == "mesh" and each["path"].startswith("/army/")]
    assert len(soldiers) == AGENTS
    lowest = min(each["bounds"][0][1] for each in soldiers)
    assert -14 < lowest < -6, "they land on the slope, and none passes through it"


def test_too_many_or_no_agents_are_refused(demo):
    assert "has room for 1 to 720" in demo("ledge", "--agents", "100000", status=2)[1].stderr
    assert "use at least 1" in demo("ledge", "--agents", "0", status=2)[1].stderr


def test_a_planted_foot_does_not_slide_or_sink():
    def sole(phase, point):
        place, turned = pose(phase)
        for joint in ("LeftUpLeg", "LeftLeg", "LeftFoot"):
            parent, rest = SKELETON[joint]
            place = place + turned[parent] @ (rest - SKELETON[parent][1])
        return place + turned["LeftFoot"] @ point

    for point, start, end in ((HEEL, 0, 0.35), (TOE, 0.1, STANCE)):
        assert np.ptp([sole(phase, point) for phase in np.linspace(start, end, 20)], axis=0).max() < 1e-3
        assert min(sole(phase, point)[1] for phase in np.linspace(0, 1, 100)) > -1e-3


def test_the_shelf_is_closed():
    edges = Counter((t[i], t[i - 1]) for t in shelf().triangles.tolist() for i in range(3))
    assert all(count == 1 and edges[b, a] == 1 for (a, b), count in edges.items())
