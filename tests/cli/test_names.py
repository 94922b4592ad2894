"""Users' names and paths stay text, in any script and with any marks, through every command."""

import csv
import io
import json

import pytest
from project import GROUND, Project, walk_bvh

NAME = '群衆 Ёж\'s "$(a)" `b`; <i>&amp; {0} %s, =é'


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def test_names_and_paths_come_through_every_command(tmp_path):
    project, shot = Project(tmp_path / NAME), f"{NAME}/{NAME}.toml"
    project.write(f"{NAME}/{NAME}.obj", GROUND.replace("slab", NAME).replace("rock", NAME))
    project.write(f"{NAME}/{NAME}.bvh", walk_bvh().replace("Head", "頭 <b>"))
    asset = f"{NAME}/{NAME} asset.toml"
    project.run("asset", "fit", f"{NAME}/{NAME}.bvh", "-o", asset)
    table = io.StringIO()
    csv.writer(table).writerows([("name", "x", f"attributes.{NAME.replace('"', '')}"), (NAME, 1, NAME)])
    project.write(f"{NAME}/{NAME}.csv", table.getvalue())
    ground, army = quoted(f"{NAME} ground"), quoted(NAME)
    project.write(
        shot,
        f"""shot.frames = [1, 3]
layers.{ground} = {{ kind = "import", file = {quoted(f"{NAME}.obj")} }}
[layers.{army}]
kind = "crowd"
colliders = {ground}
placements = {quoted(f"{NAME}.csv")}
asset = {quoted(f"{NAME} asset.toml")}
clip = {quoted(f"{NAME}.bvh")}
agents.{army}.attributes.{army} = 2
""",
    )
    store, library = ("--store", f"{NAME} store"), ("--library", f"{NAME} library")
    assert project.json("check", shot, *store)["problems"] == []
    project.run("run", shot, *store, "--comment", NAME, "-o", f"{NAME}.abc")
    project.edit(f"{NAME}/{NAME}.csv", '",1,', '",2,')
    project.run("run", shot, *store, "--layer", NAME)
    project.run("keep", f"{shot}@1", *store, "--name", "approved")
    project.run("gc", shot, *store)
    assert project.json("takes", shot, *store)["takes"][0]["comment"] == NAME
    assert project.json("diff", shot, *store)["layers"][1]["agents"][0]["name"] == NAME
    (agent,) = project.json("info", f"{shot}@approved", *store)["layers"][1]["elements"]
    assert agent["name"] == NAME
    assert agent["attributes"] == {NAME: 2, NAME.replace('"', ""): NAME}

    objects = project.objects(f"{NAME}.abc")
    assert objects[f"/{NAME} ground/{NAME}"]["face_sets"] == [NAME]
    assert sum(path.startswith(f"/{NAME}/{NAME}/") for path in objects) > 5
    project.run("export", shot, *store, "--objects", NAME, "-o", f"{NAME}.####.obj")
    project.run("convert", f"{NAME}.####.obj", f"{NAME} again.abc")
    project.run("bake", f"{NAME}.abc", "-o", f"{NAME} caches/")
    assert set(project.objects(f"{NAME} caches/{NAME}.wlt")) >= {f"/{NAME} ground/{NAME}"}
    project.run("playblast", shot, *store, "--size", "64", "--frames", "1", "-o", f"{NAME}.png")
    project.run("playblast", shot, *store, "--size", "64", "-o", f"./-{NAME}.mp4", "--plate", f"{NAME}.png")
    project.run("playblast", f"{NAME}.abc", "--size", "64", "--frames", "1", "-o", "over.png")
    project.edit(asset, f'name = {army[:-1]} asset"', 'name = "soldier"')
    assert project.json("asset", "release", asset, *library, "--comment", NAME)["asset"] == "soldier@1"
    assert project.json("asset", "list", *library)["assets"][0]["comment"] == NAME
    assert [path.name for path in tmp_path.iterdir()] == [NAME]


def test_an_agent_that_differs_from_a_placement_only_in_letter_case_warns(project):
    project.write(
        "shot.toml",
        project.read("shot.toml").decode()
        + "agents.Crate_1.scale = 2\nagents.crate_2.scale = 2\nagents.New.scale = 2\n",
    )
    (warning,) = project.json("run", "shot.toml", "--dry-run")["warnings"]
    assert warning.startswith("shot.toml:16: 'Crate_1' is another agent than 'crate_1';")


@pytest.mark.parametrize("name", ["../out", "a/b", "..", ".", "/tmp", "a\\\\b"])
def test_a_name_is_never_taken_for_a_path(project, name):
    project.edit("crate.toml", '"crate"', f'"{name}"')
    project.refuses("asset", "release", "crate.toml", "--library", "library")
    project.run("run", "shot.toml")
    project.refuses("keep", "shot.toml", "--name", name)


@pytest.mark.parametrize("name", ["take #2", "set #final", "$FX", "100% dry"])
def test_a_sign_in_a_name_is_not_taken_for_a_frame_number(project, name):
    project.run("run", "shot.toml", "--frames", "1-2", "-o", f"out/{name}.abc")
    project.run("convert", f"out/{name}.abc", f"out/{name}.##.obj")
    project.run("bake", f"out/{name}.##.obj", "-o", "out/")
    made = [file for file in project.listing() if file.startswith("out/")]
    assert made == [f"out/{name}.{end}" for end in ("01.obj", "02.obj", "abc", "wlt")]


def test_names_that_make_one_word_stay_apart_in_obj(project):
    names = ("a b", "a#b", "a_b", "a_b_2")
    project.write("same.csv", "name,x\n" + "".join(f"{name},{3 * i}\n" for i, name in enumerate(names)))
    project.run("run", "shot.toml", "--set", "crates.placements=same.csv")
    project.run("export", "shot.toml", "--layer", "crates", "--frames", "1", "-o", "same.obj")
    assert len({line for line in project.read("same.obj").splitlines() if line.startswith(b"o ")}) == len(names)


def test_a_name_that_alembic_could_not_read_back_is_not_written(project):
    project.write("long.obj", f"o {'a' * 5000}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert "over 4096 bytes" in project.refuses("convert", "long.obj", "long.abc")
    assert not (project.folder / "long.abc").exists()
