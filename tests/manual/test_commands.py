"""Each command of the manual and of the program's help, run as it is written among files of the names that it gives."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from follow_tutorial import DOCS, blocks_of
from kit.soldier import CLIPS, write_soldier
from project import CRATE, GROUND, SHOT, Project
from shapes import box
from test_bake import drop
from test_fracture import SHOT as CLIFF

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
# These build or install the program, and CI runs them in its other steps.
BUILDING = ("./task ", "cmake -S runtime ", "micromamba env create ", "~/welter-env/bin/pip wheel ")
# What stands for the reader's own machines and folders.
LOCAL = {"ssh -L 8000:localhost:8000 workstation ": "", "/show/": "", "build/bin/welter": "welter"}

POOL = "bounds = [[0, 0, 0], [1, 2, 1]]\nfill = { box = [[0, 0, 0], [1, 1, 1]] }\n"
CAPTAIN = """
[layers.army.agents.captain]
asset = "knight.toml"
position = [-4, 0, 0]
"""


def commands_of(page):
    for language, block in blocks_of(page.read_text()):
        for line in block.splitlines():
            if language == "sh" and not line.startswith(("#", *BUILDING)):
                yield line
            elif language == "console" and line.startswith("$ "):
                yield line[2:]


def examples_in_help(project, *command):
    """Those of a command and of all within it."""
    text = project.run(*command, "--help").stdout
    body, _, examples = text.partition("EXAMPLES:\n")
    lines = [line.strip() for line in examples.strip().splitlines()]
    assert lines, f"`welter {' '.join(command)} --help` has no examples"
    assert any(line.startswith(" ".join(["welter", *command])) for line in lines)
    inner = re.findall(r"^  (\w+)", body.partition("SUBCOMMANDS:\n")[2], re.MULTILINE)
    return lines + [line for name in inner for line in examples_in_help(project, *command, name)]


def write_assets(project):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(CLIPS, "Gallop", CLIPS["march"])
        write_soldier(project.folder / "knight.glb", armed=False, clips=["Gallop"])
    for name in ("horse", "soldier"):
        shutil.copy(project.folder / "knight.glb", project.folder / f"{name}.glb")
    project.run("asset", "fit", "knight.glb", "-o", "knight.toml")
    for name in ("soldier.usdc", "rig.usda"):
        project.run("convert", "knight.glb", name)
    subprocess.run(["usdzip", "soldier.usdz", "soldier.usdc"], cwd=project.folder, check=True)
    project.write("crate.toml", CRATE)
    project.write("chariot.toml", CRATE.replace("crate", "chariot"))
    project.run("convert", "crate.toml", "ragdoll.usda")
    for _ in range(3):
        project.run("asset", "release", "chariot.toml", "--library", "assets")


def write_geometry(project):
    project.write("ground.obj", GROUND)
    project.write("plank.obj", box("plank", (0, -1, 0), (6, 0, 2)))
    for frame in (1, 2):
        project.write(f"ground.000{frame}.obj", GROUND)
        project.write(f"drop.000{frame}.obj", drop(frame, 6 + frame))
    project.run("convert", "ground.obj", "ground.abc")
    for name in ("blood.abc", "blood.wlt", "crowd.abc", "army.abc", "spurts/blood.abc"):
        project.run(*(("bake", "drop.####.obj", "-o") if name == "blood.wlt" else ("convert", "drop.####.obj")), name)


def write_shots(project):
    project.write("crates.csv", "name,x,y,z\nrider_1,0,1,0\n")
    shot = SHOT.replace("[1, 24]", "[1001, 1090]").replace("layers.crates", "layers.army") + CAPTAIN
    project.write("ledge.toml", shot)
    project.write("ravine.toml", shot)
    project.write("cliff.toml", CLIFF.replace("[1, 40]", "[1, 3]"))
    project.run("run", "cliff.toml")
    for _ in range(5):
        project.run("run", "ledge.toml")
    project.run("keep", "ledge.toml@3", "--name", "approved")
    for frame, ending in ((1, "jpg"), (2, "jpg"), (1060, "png")):
        plate = ("-f", "lavfi", "-i", "color=size=64x36", "-frames:v", "1", f"plate.{frame:04}.{ending}")
        subprocess.run(["ffmpeg", "-v", "error", *plate], cwd=project.folder, check=True)


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("studio"))
    write_assets(project)
    write_geometry(project)
    write_shots(project)
    return project


def run_all(lines, studio, folder, reader):
    shutil.copytree(studio.folder, folder)
    (folder / "blender").symlink_to(ROOT / "blender")
    environment = reader | {"WELTER_LIBRARY": str(folder / "assets")}
    for line in lines:
        for theirs, ours in LOCAL.items():
            line = line.replace(theirs, ours)
        done = subprocess.run(["bash", "-c", line], cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("page", [page for page in PAGES if any(commands_of(page))], ids=lambda page: page.name)
def test_a_page(page, studio, tmp_path, reader):
    run_all(commands_of(page), studio, tmp_path / "a folder", reader)


def test_the_arrays_of_a_liquid_are_read_as_the_manual_says(tmp_path, monkeypatch):
    project = Project(tmp_path)
    project.write("a.toml", '[shot]\nframes = [1, 12]\n[layers.water]\nkind = "liquid"\ncell_size = 0.2\n' + POOL)
    project.run("run", "a.toml", "-o", "wave.npz")
    monkeypatch.chdir(tmp_path)
    names = {"numpy": np}
    exec(dict(blocks_of((DOCS / "files.md").read_text()))["python"], names)
    assert np.allclose(names["positions"].max(axis=0), 1, atol=0.1)


def test_the_help(studio, tmp_path, reader):
    lines = dict.fromkeys(examples_in_help(studio))
    assert len(lines) > 30
    # That one names a cluster of the reader's.
    run_all([line for line in lines if "--scheduler" not in line], studio, tmp_path / "a folder", reader)


@pytest.mark.parametrize("page", [*PAGES, *DOCS.glob("tutorials/*.md")], ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
