"""What all commands have in common."""

import re

import pytest
from project import Project


def test_version(project: Project) -> None:
    assert re.fullmatch(r"welter \d+\.\d+\.\d+\n", project.run("--version").stdout)
    assert project.json("--version")["version"] in project.run("--version").stdout


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", "needs a command"),
        ("asset", "use one of: fit"),
        ("simulate shot.toml", 'no command "simulate"'),
        ("run", "SHOT is required"),
        ("run shot.toml other.toml", 'no use for "other.toml"'),
        ("run shot.toml --frmes 1-2", "the nearest is --frames"),
        ("run shot.toml --frames 9-2", "2-9"),
        ("run shot.toml --frames 1:2", "1001-1120"),
        ("run shot.toml --threads 0", "--threads"),
        ("export shot.toml", "--output is required"),
        ("export shot.toml -o a.abc", "welter run"),
        ("export ground.obj -o a.abc", "welter convert"),
        ("convert shot.toml a.abc", "welter export"),
        ("convert ground.obj a.abc --fps 0", "--fps"),
        ("convert ground.obj a.abc --unit furlongs", "--unit"),
        ("convert ground.obj a.abc --up x", "y or z"),
        ("convert ground.obj a.abc --objects slob", '"slab"'),
        ("playblast ground.obj -o a.png --size 10x", "1920x1080"),
        ("asset fit walk.bvh -o a.toml --height nan", "--height"),
        ("asset fit walk.bvh -o walk.bvh", ".toml"),
    ],
)
def test_bad_usage(project: Project, line: str, expected: str) -> None:
    assert expected in project.refuses(*line.split())
    assert expected in project.json(*line.split(), status=2)["error"]


def test_control_characters_do_not_reach_the_terminal(project: Project) -> None:
    comment = "a\x1b[2Jb\x9bc é"
    project.run("run", "shot.toml", "--comment", comment)
    assert r"a\x1b[2Jb\xc2\x9bc é" in project.run("info", "shot.toml").stdout
    assert project.json("info", "shot.toml")["comment"] == comment
    assert r"x\x1by.obj" in project.refuses("info", "x\x1by.obj")
