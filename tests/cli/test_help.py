"""The examples that end each command's help, run as they are written."""

import os
import re
import shlex
import shutil

from kit.soldier import CLIPS, write_soldier
from project import CRATE, GROUND, SHOT
from test_bake import drop

# These need a browser, a cluster or a folder of the user's, and are only read. So by default are the slow ones.
NOT_RUN = ("view", "farm", "/show/")
if not os.environ.get("WELTER_FULL_SIZE"):
    NOT_RUN += ("playblast", "asset test", "--budget")


def examples_of(project, *command):
    """Those of a command and of all within it."""
    text = project.run(*command, "--help").stdout
    body, _, examples = text.partition("EXAMPLES:\n")
    lines = [line.strip() for line in examples.strip().splitlines()]
    assert lines, f"`welter {' '.join(command)} --help` has no examples"
    assert all(line.startswith("welter ") for line in lines)
    assert any(line.startswith(" ".join(["welter", *command])) for line in lines)
    inner = re.findall(r"^  (\w+)", body.partition("SUBCOMMANDS:\n")[2], re.MULTILINE)
    return lines + [line for name in inner for line in examples_of(project, *command, name)]


def write_what_the_examples_name(project):
    write_soldier(project.folder / "knight.glb", armed=False, clips=["Gallop"])
    shutil.copy(project.folder / "knight.glb", project.folder / "horse.glb")
    project.write("ground.obj", GROUND)
    project.write("crate.toml", CRATE)
    project.write("chariot.toml", CRATE.replace("crate", "chariot"))
    project.write("crates.csv", "name,x,y,z\nrider_1,0,1,0\n")
    project.write("ledge.toml", SHOT.replace("[1, 24]", "[1059, 1061]").replace("layers.crates", "layers.army"))
    for frame in (1, 2):
        project.write(f"ground.000{frame}.obj", GROUND)
        project.write(f"drop.000{frame}.obj", drop(frame, 6 + frame))
    project.run("convert", "ground.obj", "ground.abc")
    project.run("convert", "drop.####.obj", "blood.abc")
    (project.folder / "spurts").mkdir()
    shutil.copy(project.folder / "blood.abc", project.folder / "spurts")
    for _ in range(5):
        project.run("run", "ledge.toml")
    for _ in range(3):
        project.run("asset", "release", "chariot.toml", "--library", "library")
    project.run("keep", "ledge.toml@3", "--name", "approved")


def test_every_example_works(project, monkeypatch):
    monkeypatch.setitem(CLIPS, "Gallop", CLIPS["march"])
    write_what_the_examples_name(project)
    lines = dict.fromkeys(examples_of(project))
    assert len(lines) > 30
    for line in lines:
        words = shlex.split(line.partition(" > ")[0].replace("spurts/*.abc", "spurts/blood.abc"))[1:]
        usage = project.run(*words, "--help").stdout
        assert all(word in usage.partition("EXAMPLES")[0] for word in words if word.startswith("--"))
        if not any(word in line for word in NOT_RUN):
            project.run(*words, *(["--library", "library"] if "--library DIR" in usage else []))
