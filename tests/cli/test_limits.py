"""Input past a limit of the manual is refused by name, in little memory."""

import json
import os
import resource
import subprocess

import pytest
from project import CRATE, PROGRAM, SHOT

RUN = ("run", "shot.toml")
# The address sanitizer reserves terabytes.
MEMORY = resource.RLIM_INFINITY if os.environ.get("WELTER_PRESET") == "sanitizers" else 2 * 10**9
JOINT = "JOINT a\n{\nOFFSET 0 1 0\n"
SKELETON = "HIERARCHY\nROOT r\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def numbered(line, count):
    return "".join(line.replace("@", str(i)) for i in range(count))


def gltf(**lists):
    return json.dumps({"asset": {"version": "2.0"}, **lists})


def refusal(project, *words):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))

    command = [PROGRAM, *words, "--threads", "2"]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True, preexec_fn=limit, check=False)
    assert done.returncode == 2, done.stderr
    return done.stderr


# The words that name the limit, the file, and what makes its text.
TEXTS = [
    ("deeper than 32", "shot.toml", lambda: SHOT + "a = " + "[" * 10**6),
    ("deeper than 32", "crate.toml", lambda: "a." * 10**6 + "a = 1\n"),
    ("more than 1000000 values", "shot.toml", lambda: SHOT + "path = [" + "0," * 10**6 + "]"),
    ("more than 1000 layers", "shot.toml", lambda: numbered("[layers.a@]\n", 1001)),
    ("more than 100000 points", "shot.toml", lambda: SHOT + "path = [" + "[0, 0, 0]," * 100_001 + "]"),
    ("over 1000000 rows", "crates.csv", lambda: "name,x,y,z\n" + "a,0,0,0\n" * 1_000_001),
    ("over 4000000 lines", "crates.csv", lambda: "name" + "\n" * 4_000_001),
    ("over 20000000 cells", "crates.csv", lambda: "name,x\n" + ("a" + "," * 10_000 + "\n") * 2000),
    ("more than 16384 columns", "crates.csv", lambda: "name" + "," * 16_384 + "\n"),
    ("more than 1024 columns", "crates.csv", lambda: numbered("attributes.a@,", 1024) + "name\n"),
    ("1024", "crate.toml", lambda: numbered('bodies.a@.shape = { kind = "sphere", radius = 1 }\n', 1025)),
    ("4096", "crate.toml", lambda: "bodies.a.shape = [" + '{ kind = "sphere", radius = 1 },' * 4097 + "]"),
    ("8192", "crate.toml", lambda: CRATE + numbered('[constraints.a@]\nkind="ball"\nbodies=["world", "box"]\n', 8193)),
    ("more than 1000 deep", "deep.bvh", lambda: SKELETON + JOINT * 1001),
    (
        "more than 100000000 poses",
        "long.bvh",
        lambda: SKELETON + (JOINT + "}\n") * 1000 + "}\nMOTION\nFrames: 1\nFrame Time: 0.1\n" + "0\n" * 100_000,
    ),
    ("more than 200 deep", "deep.gltf", lambda: "[" * 10**7),
    (
        "more than 1000 deep",
        "chain.gltf",
        lambda: gltf(nodes=[{"children": [i + 1]} for i in range(1002)] + [{}], scenes=[{"nodes": [0]}]),
    ),
    ("more than 64 deep", "deep.fbx", lambda: "a: {\n" * 10**5),
    ("1000000000 items", "many.mesh", lambda: "Dimension 3\nVertices 1000000000\n0 0 0 0\n"),
    (
        "1000000000 items",
        "many.msh",
        lambda: "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 1 1 1\n3 1 0 1000000000\n",
    ),
]


@pytest.mark.parametrize(("words", "file", "text"), TEXTS, ids=[f"{file}: {words}" for words, file, _ in TEXTS])
def test_text_that_is_too_deep_or_too_long(project, words, file, text):
    is_in_shot = (project.folder / file).exists()
    project.write(file, text())
    assert words in refusal(project, *(RUN if is_in_shot else ("info", file)))


@pytest.mark.parametrize(
    ("file", "limit"), [("shot.toml", 2**26), ("crate.toml", 2**26), ("crates.csv", 2**28), ("ground.obj", 2**32)]
)
def test_a_file_that_is_too_large(project, file, limit):
    os.truncate(project.folder / file, limit + 1)
    assert f"the limit for its kind is {limit}" in refusal(project, *RUN)


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("at most 1000000 frames", ["frames=[0, 1000000]"]),
        ("to 1e+07", ["frames=[10000000, 10000001]"]),
        ("1 to 256 offsets", [f"samples={[0] * 257}"]),
        ("times its samples", ["frames=[1, 1000000]", f"samples={[i / 20 for i in range(11)]}"]),
        ("preroll is", ["preroll=1000001"]),
        ("substeps is", ["crates.substeps=1000000"]),
        ("steps is", ["crates.steps=1000000"]),
    ],
)
def test_a_value_that_is_too_great(project, words, changes):
    assert words in refusal(project, *RUN, *(word for change in changes for word in ("--set", change)))


def test_tables_that_hold_too_many_agents_together(project):
    project.write("half.csv", "name\n" + "a\n" * 500_001)
    assert "more than 1000000 agents" in refusal(project, *RUN, "--set", "crates.placements=['half.csv', 'half.csv']")


def test_a_sequence_of_too_many_files_is_not_begun(project):
    for frame in (1, 1_000_001):
        project.write(f"far.{frame}.obj", TRIANGLE.replace("1 0 0", f"{frame} 0 0"))
    assert "1000000" in refusal(project, "convert", "far.#.obj", "out/each.#.obj")
    assert not (project.folder / "out").exists()


def test_only_the_first_hundred_warnings_are_printed(project):
    project.write("shot.toml", SHOT + numbered("agents.'nobody_@*'.heading = 1\n", 150))
    done = project.run("run", "shot.toml", "--dry-run", "--json")
    assert len(json.loads(done.stdout)["warnings"]) == 150
    assert len(done.stderr.splitlines()) == 101


def test_a_solid_that_is_a_needle(project):
    project.write("top.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n")
    project.write("shot.toml", 'layers.a = { kind = "fracture", solid = "top.obj", depth = 1e6 }\n')
    assert "over 1000 times as deep" in refusal(project, *RUN)
