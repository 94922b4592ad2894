"""Faults get exit status 2, their place and a remedy, before any simulation, and leave nothing behind."""

import pytest
from project import Project

RUN = ("run", "shot.toml", "-o", "out/shot.abc")


@pytest.mark.parametrize(
    ("file", "old", "new", "place", "cause"),
    [
        ("shot.toml", "ground.obj", "gone.obj", "shot.toml:8", "gone.obj"),
        ("shot.toml", "crates.csv", "gone.csv", "shot.toml:13", "gone.csv"),
        ("shot.toml", "crate.toml", "gone.toml", "shot.toml:14", "gone.toml"),
        ("shot.toml", "colliders", "coliders", "shot.toml:12", "colliders"),
        ("crate.toml", "mass", "maas", "crate.toml:6", "mass"),
        ("shot.toml", "fps = 24", "fps = nan", "shot.toml:3", "fps"),
        ("crates.csv", "4,1,0", "4,NaN,0", "crates.csv:4", "y"),
        ("ground.obj", "v 20 0 20", "v 20 nan 20", "ground.obj:4", "nan"),
        ("crate.toml", "mass = 10", "mass = 0", "crate.toml:6", "mass"),
        ("shot.toml", "= 2 }\n", "=", "shot.toml:15", ""),
        ("ground.obj", " 3 4\n", "", "ground.obj:7", ""),
    ],
)
def test_a_fault_in_a_text_file(project: Project, file: str, old: str, new: str, place: str, cause: str) -> None:
    project.edit(file, old, new)
    message = project.refuses(*RUN)
    assert place in message
    assert cause in message.lower()
    assert project.refuses(*RUN, "--dry-run") == message


def test_a_missing_shot(project: Project) -> None:
    assert "gone.toml: there is no such file" in project.refuses("run", "gone.toml")
    assert "gone.toml: there is no such file" in project.refuses("info", "gone.toml@2")


@pytest.mark.parametrize("share", [0.0, 0.3, 0.99])
def test_a_cut_cache(project: Project, share: float) -> None:
    project.run("convert", "ground.obj", "ground.abc")
    whole = project.read("ground.abc")
    (project.folder / "ground.abc").write_bytes(whole[: int(len(whole) * share)])
    project.edit("shot.toml", "ground.obj", "ground.abc")
    assert "ground.abc" in project.refuses(*RUN)


def test_a_cut_capture(marchers: Project) -> None:
    marchers.write("walk.bvh", marchers.read("walk.bvh").decode()[:-40])
    assert "walk.bvh:" in marchers.refuses("run", "march.toml")


def test_a_layer_cycle(project: Project) -> None:
    project.edit("shot.toml", '["ground"]', '["ground", "more"]')
    more = '[layers.more]\nkind = "crowd"\ncolliders = ["crates"]\nplacements = "crates.csv"\nasset = "crate.toml"\n'
    project.write("shot.toml", project.read("shot.toml").decode() + more)
    message = project.refuses(*RUN)
    assert all(part in message for part in ("shot.toml:", "crates", "more"))


@pytest.mark.parametrize("output", ["shot.xyz", "ground.obj/shot.abc", "."])
def test_an_output_that_cannot_be_written(project: Project, output: str) -> None:
    assert output in project.refuses("run", "shot.toml", "-o", output)


def test_a_damaged_store_leaves_the_old_export_and_is_mended_by_a_run(project: Project) -> None:
    project.run("run", "shot.toml", "-o", "shot.abc")
    good = project.read("shot.abc")
    (pack,) = project.folder.glob(".welter/packs/*")
    content = bytearray(pack.read_bytes())
    content[1000:1500] = bytes(500)
    pack.write_bytes(content)
    assert pack.name in project.refuses("export", "shot.toml", "-o", "shot.abc")
    assert project.read("shot.abc") == good
    assert project.run("run", "shot.toml").stderr.count("damaged chunks") == 1
    project.run("export", "shot.toml@1", "-o", "shot.abc")
    assert project.read("shot.abc") == good
