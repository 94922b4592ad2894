"""Text files as editors and spreadsheets save them give the clean result, or say what is ambiguous."""

import re

import pytest
from project import walk_bvh
from shapes import motion

GEOMETRY = {
    "rock.obj": "o rôc\nv 0 0 0\nv 1.5 0 0\nv 0 -0.25 1200\nf 1 2 3\n",
    "rock.mesh": "Dimension 3\nVertices 4\n0 0 0 1\n1.5 0 0 1\n0 0.25 0 1\n0 0 1200 1\nTetrahedra 1\n1 2 3 4 1\nEnd\n",
    "rock.msh": "$MeshFormat\n2 0 8\n$EndMeshFormat\n$Nodes\n4\n1 0 0 0\n2 1.5 0 0\n3 0 0.25 0\n4 0 0 1200\n$EndNodes\n"
    "$Elements\n1\n1 4 0 1 2 3 4\n$EndElements\n",
    "rock.node": "4 3\n1 0 0 0\n2 1.5 0 0\n3 0 0.25 0\n4 0 0 1200\n",
    "rock.bvh": "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\nEnd Site\n{\nOFFSET 0 1.5 0\n}\n}\n"
    "MOTION\nFrames: 2\nFrame Time: 0.04\n0.25\n1200\n",
}


def with_decimal_commas(text):
    return re.sub(r"(?<=\d)\.(?=\d)", ",", text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_shot_its_asset_and_its_table_saved_on_windows_give_the_same_bytes(project, encoding):
    project.edit("crates.csv", "crate_1", "caisse é")
    project.edit("ground.obj", "usemtl", f"# {'é' * 100_000}\nusemtl")
    project.run("run", "shot.toml", "--frames", "1-3", "-o", "clean.abc")
    table = with_decimal_commas(project.read("crates.csv").decode().replace(",", ";"))
    project.write("crates.csv", "Crates for the yard;;;\n;;;\n" + table.replace("name;x", "Name; X") + ";;;\n")
    project.edit("crate.toml", 'shape = { kind = "box"', 'Shape = { Kind = "BOX"')
    project.edit("shot.toml", 'kind = "crowd"', 'KIND = "Crowd"  # "déjà [vu')
    for name in ("shot.toml", "crate.toml", "crates.csv", "ground.obj"):
        (project.folder / name).write_bytes(project.read(name).decode().replace("\n", "\r\n").encode(encoding))
    project.run("run", "shot.toml", "--frames", "1-3", "-o", "saved.abc", "--no-reuse")
    assert project.read("saved.abc") == project.read("clean.abc")


@pytest.mark.parametrize("name", GEOMETRY)
def test_geometry_has_either_decimal_mark_and_what_may_be_thousands_is_named(project, name):
    text = GEOMETRY[name]
    project.write("rock.ele", "1 4\n1 1 2 3 4\n")
    project.write(name, text)
    clean = motion(project, name, 1, 1)
    (project.folder / name).write_bytes(("\n" + with_decimal_commas(text)).replace("\n", "\r\n").encode("utf-16"))
    assert (motion(project, name, 1, 1) == clean).all()
    line = text[: text.index("1200")].count("\n") + 1
    for grouped, others in (("1,200", text), ("1.200", with_decimal_commas(text))):
        project.write(name, others.replace("1200", grouped))
        assert f"{name}:{line}: '{grouped}' could be" in project.refuses("info", name)


def test_a_capture_with_three_decimals_after_commas_is_not_taken_for_thousands(project):
    head, rows = walk_bvh().split("Frame Time")
    time, rows = rows.split("\n", 1)
    project.write("commas.bvh", f"{head}Frame Time{time}\n{with_decimal_commas(rows)}")
    assert (motion(project, "commas.bvh", 9, 9) == motion(project, "walk.bvh", 9, 9)).all()


@pytest.mark.parametrize(
    ("name", "encoding", "is_doubted"),
    [("no #1 воин", "cp1251", True), ("兵1", "gbk", True), ("größe", "cp1252", False), ("воин", "utf-8", False)],
)
def test_names_in_another_code_page_get_a_warning(project, name, encoding, is_doubted):
    (project.folder / "crates.csv").write_text(f"name,x,y,z\n{name},0,1,0\n", encoding=encoding)
    warnings = project.json("run", "shot.toml", "--frames", "1")["warnings"]
    assert ["crates.csv:2: is not UTF-8" in each for each in warnings] == [True] * is_doubted


def test_files_that_were_joined_with_their_byte_order_marks(project):
    project.write("two.obj", "".join(f"\ufeffv {x} 0 0\nv {x} 1 0\nv {x} 0 1\nf -3 -2 -1\n" for x in (0, 5)))
    assert project.json("info", "two.obj")["warnings"] == []
    project.write("crates.csv", "\ufeffname,x\na,0\n\ufeffname,x\nb,3\n")
    assert project.json("run", "shot.toml")["layers"][1]["agents"] == 2


def test_a_heading_among_the_rows_is_warned_of(project):
    project.write("crates.csv", "name;x;y;z\na;0;1;0\nSecond rank;;;\nb;3;1;0\n")
    assert "crates.csv:3: 'Second rank' has no position" in project.run("run", "shot.toml", "--dry-run").stderr


def test_a_table_with_no_positions_is_warned_of(project):
    project.write("crates.csv", "name\n" + "".join(f"a{i}\n" for i in range(51)))
    assert "over 50 agents start at" in project.run("run", "shot.toml", "--dry-run").stderr


@pytest.mark.parametrize("path", ["'sets\\ground.obj'", '"sets\\top.obj"'])
def test_a_path_with_backslashes_is_told_to_use_slashes(project, path):
    assert "write paths with /" in project.refuses("run", "shot.toml", "--set", f"ground.file={path}")
