"""The tutorials, followed to the letter in an empty folder. They are coarser unless WELTER_FULL_SIZE is set."""

import os
import re
import subprocess

from follow_tutorial import DOCS, follow
from project import Project

SMALLER = {
    "ravine": {
        "example ravine": "example ravine --agents 225",
        "size = 1.15": "size = 2",
        "size = 0.7": "size = 1.8",
        "[60, 120]": "[60, 1000]",
    },
    "octopus": {"cell_size = 0.018": "cell_size = 0.045"},
    "spurt": {"cell_size = 0.003": "cell_size = 0.006", "5MB": "1MB"},
}


def followed(name, folder, reader):
    text = (DOCS / f"tutorials/{name}.md").read_text()
    for usual, small in ({} if os.environ.get("WELTER_FULL_SIZE") else SMALLER[name]).items():
        assert text.count(usual) == 1
        text = text.replace(usual, small)
    printed = follow(text, folder, reader, capture=True)
    assert all("being locked" in line for line in printed.splitlines() if "warning:" in line)
    return Project(folder)


def layer(answer, name):
    return next(each for each in answer["layers"] if each["name"] == name)


def test_there_is_no_other():
    assert {page.stem for page in (DOCS / "tutorials").iterdir()} == set(SMALLER)


def test_the_ravine(tmp_path, reader):
    project = followed("ravine", tmp_path, reader)
    events = project.json("info", "ravine.toml@final")["events"]
    causes = {(each["element"].split("_")[0], each["cause"]) for each in events if each["kind"] == "trigger"}
    assert {("soldier", "unsupported"), ("soldier", "liquid"), ("rider", "liquid"), ("chariot", "impact")} <= causes
    broken = {each["part"] for each in events if each["kind"] == "break" and each["cause"] != "frame"}
    assert "pole" in broken and broken & {"left_wheel", "right_wheel"}
    diff = project.json("diff", "ravine.toml@approved")
    assert layer(diff, "ledge")["change"] == "same"
    changed = {each["name"]: each["first_frame"] for each in layer(diff, "army")["agents"]}
    assert {"chariot_1_1", "soldier_10_2"} <= set(changed) and min(changed.values()) >= 84
    assert not any(name.startswith(("soldier_13_", "soldier_14_")) for name in changed)
    assert layer(diff, "army")["same_agents"] > len(changed)
    subprocess.run(["usdchecker", tmp_path / "ravine.usdc"], check=True)


def test_the_octopus(tmp_path, reader):
    project = followed("octopus", tmp_path, reader)
    events = project.json("info", "arms.toml")["events"]
    for kind in ("grip", "release"):
        assert len({each["element"] for each in events if each["kind"] == kind}) == 8
    changed = {each["path"].split("/")[1] for each in layer(project.json("diff", "arms.toml"), "flesh")["objects"]}
    assert changed == {"arm_7"}


def test_the_spurt(tmp_path, reader):
    project = followed("spurt", tmp_path, reader)
    assert 0.75 < len(project.read("blood.wlt")) / (5e6 if os.environ.get("WELTER_FULL_SIZE") else 1e6) <= 1
    assert set(project.objects("blood.wlt")) == {"/blood/surface/surface", "/blood/spray/spray"}
    middles = re.findall(r"/blood/surface/surface .* at (.*)", project.read("played.txt").decode())
    # Each frame of the cache lasts 20 pictures, and no two of those are alike.
    assert len(middles) > 850
    assert len(set(middles[100:300])) > 190
