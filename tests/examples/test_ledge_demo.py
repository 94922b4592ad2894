"""A tiny version of the demo from end to end, and the models that it makes."""

import json
import os
import struct
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "ledge"
AGENTS = 126


@pytest.fixture(autouse=True)
def example_modules(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)


def run_demo(*arguments):
    command = [sys.executable, EXAMPLE / "demo.py", *arguments]
    environment = os.environ | {"PYTHONPATH": str(EXAMPLE.parent)}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def welter(*arguments):
    command = [os.environ["WELTER_PROGRAM"], *arguments, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("the demo")
    done = run_demo("--out", folder, "--agents", str(AGENTS), "--width", "48")
    assert done.returncode == 0, done.stdout + done.stderr
    return folder, done.stdout


def test_it_ends_by_naming_its_results(demo):
    folder, printed = demo
    for name in ("ledge.abc", "sheet.png", "still.png", "ledge.mp4"):
        assert any(line.endswith(str(folder / name)) for line in printed.splitlines()[-5:])
        assert (folder / name).stat().st_size > 1000
    assert struct.unpack(">II", (folder / "still.png").read_bytes()[16:24]) == (96, 54)


def test_the_first_ranks_get_across_and_the_rest_fall(demo):
    folder, _ = demo
    fallen = {event["element"] for event in welter("info", folder / "ledge.toml")["events"]}
    assert "ledge" in fallen, "it cracks"
    assert "soldier_000" not in fallen
    assert f"soldier_{AGENTS - 1:03}" in fallen

    welter("convert", folder / "ledge.abc", folder / "end.abc", "--frames", "144")
    objects = welter("info", folder / "end.abc")["objects"]
    soldiers = [each for each in objects if each["kind"] == "mesh" and each["path"].startswith("/army/")]
    assert len(soldiers) == AGENTS
    lowest = min(each["bounds"][0][1] for each in soldiers)
    assert -14 < lowest < -6, "they land on the slope, and none passes through it"


def test_too_many_agents_are_refused(tmp_path):
    done = run_demo("--out", tmp_path, "--agents", "100000")
    assert done.returncode == 2
    assert "the road has room for" in done.stderr


def test_a_planted_foot_does_not_slide_or_sink():
    from kit.march import HEEL, SKELETON, STANCE, TOE, pose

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
    from shelf import shelf

    edges = Counter((t[i], t[i - 1]) for t in shelf().triangles.tolist() for i in range(3))
    assert all(count == 1 and edges[b, a] == 1 for (a, b), count in edges.items())
