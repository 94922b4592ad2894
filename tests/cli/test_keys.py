"""The table of keys, schema/keys.toml, against the program, and what is made from it."""

import json
import os
import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from key_reference import made_files
from key_table import PLAIN_TYPES, ROOT, read_key_table
from project import CRATE, GROUND, Project, walk_bvh

TABLE = read_key_table()
SCHEMAS = {
    subject: Draft7Validator(json.loads((ROOT / f"schema/{subject}.schema.json").read_text()))
    for subject in ("shot", "asset")
}
INTERFACE = Path(os.environ.get("WELTER_TEST_DATA", ROOT.parent / "shared/data")).parent / "interface.md"

CUBE = "".join(f"v {x} {y} {z}\n" for z in (0, 1) for y in (0, 1) for x in (0, 1)) + (
    "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
)
BOX = "box = [[0, 0, 0], [1, 1, 1]]"


def layer(kind, entries):
    return f'layers.a = {{ kind = "{kind}", {entries} }}'


def crowd(entries):
    return layer("crowd", f'asset = "figure.toml", agents.b.snap = true, {entries}')


def strip(entries):
    return layer("strip", f'animation = "ground.obj", {entries}')


def flesh(entries):
    return layer("flesh", f'envelope = "cube.obj", {entries}')


def suckers(entries):
    return layer("suckers", f'on = "ground.obj", count = 2, {entries}')


def fracture(entries):
    return layer("fracture", f'solid = "cube.obj", {entries}')


def liquid(entries):
    return layer("liquid", f"fill = {{ {BOX} }}, {entries}")


def shape(entries):
    return f"bodies.a.shape = {{ {entries} }}"


def constraint(entries):
    return shape('kind = "box", size = 1') + f'\nconstraints.a = {{ bodies = ["world", "a"], {entries} }}'


# For each table, a sound file that has one, marked by the key HERE.
HERE = "HERE = 1"
FLOOR = layer("import", "plane = 0")
PLACES = {
    "shot_file": f"{FLOOR}\n{HERE}",
    "shot": f"{FLOOR}\nshot.{HERE}",
    "camera": f"{FLOOR}\nshot.camera = {{ position = [0, 1, 5], {HERE} }}",
    "import": layer("import", f'file = "ground.obj", {HERE}'),
    "crowd": crowd(f'clip = "walk.bvh", {HERE}'),
    "agent": crowd(f'clip = "walk.bvh", agents.c.{HERE}'),
    "lock": crowd(f"lock = {{ take = 1, {HERE} }}"),
    "trigger": crowd(f"simulate = {{ sphere = [0, 0, 0], radius = 1, {HERE} }}"),
    "sequence_clip": crowd(f'clip = {{ file = "walk.bvh", {HERE} }}'),
    "recovery": crowd(f'recover = {{ frame = 5, clip = "walk.bvh", {HERE} }}'),
    "detachment": crowd(f'detach = {{ joint = "Head", frame = 5, {HERE} }}'),
    "kick": crowd(f"kicks = {{ frame = 5, velocity = [0, 1, 0], {HERE} }}"),
    "collider_table": crowd(f'colliders = {{ file = "ground.obj", {HERE} }}'),
    "liquid_source": crowd(f'liquids = {{ file = "cube.obj", {HERE} }}'),
    "wind": crowd(f'forces = {{ kind = "wind", velocity = [1, 0, 0], {HERE} }}'),
    "drag": crowd(f'forces = {{ kind = "drag", rate = 1, {HERE} }}'),
    "blast": crowd(f'forces = {{ kind = "blast", position = [0, 0, 0], frame = 2, speed = 1, radius = 1, {HERE} }}'),
    "region": crowd(f'forces = {{ kind = "drag", rate = 1, region = {{ sphere = [0, 0, 0], radius = 1, {HERE} }} }}'),
    "keyed": crowd(f"time_scale = {{ value = 1, {HERE} }}"),
    "keyed_vector": crowd(f'forces = {{ kind = "wind", velocity = {{ keys = [[1, [0, 0, 0]]], {HERE} }} }}'),
    "agent_keyed": crowd(f"muscle = {{ value = 1, {HERE} }}"),
    "varied": crowd(f"scale = {{ choose = [1], {HERE} }}"),
    "strip": strip(HERE),
    "strip_element": strip(f"elements.slab.{HERE}"),
    "source_table": layer("strip", f'animation = {{ file = "ground.obj", {HERE} }}'),
    "sticky": strip(f"sticky.{HERE}"),
    "painted": strip(f"follow = {{ region = {{ {BOX} }}, inside = 1, {HERE} }}"),
    "flesh": flesh(HERE),
    "flesh_element": flesh(f'elements."*".{HERE}'),
    "suckers": suckers(HERE),
    "suckers_element": suckers(f"elements.slab.{HERE}"),
    "fracture": fracture(HERE),
    "solid_source": layer("fracture", f'solid = {{ file = "cube.obj", {HERE} }}'),
    "strength": fracture(f"strength = {{ margin = 2, region = {{ {BOX} }}, inside = 1, {HERE} }}"),
    "load": fracture(f"loads = {{ sphere = [0, 0, 0], radius = 1, mass = 1, {HERE} }}"),
    "crowd_load": fracture(f'loads = {{ crowd = "b", {HERE} }}') + "\n" + crowd("seed = 1").replace(".a", ".b", 1),
    "liquid": liquid(HERE),
    "fill": layer("liquid", f"fill = {{ sphere = [0, 0, 0], radius = 1, {HERE} }}"),
    "emitter": liquid(f"emitters = {{ sphere = [0, 0, 0], radius = 1, velocity = [1, 0, 0], {HERE} }}"),
    "spray": liquid(f"spray.{HERE}"),
    "asset_file": f"{HERE}\n{CRATE}",
    "asset": CRATE.replace("[asset]", f'[asset]\nmodel = "walk.bvh"\n{HERE}'),
    "rest": CRATE.replace("[asset]", f'[asset]\nmodel = "walk.bvh"\nrest.{HERE}'),
    "clip": CRATE.replace("[asset]", '[asset]\nmodel = "walk.bvh"') + f"[clips.walk]\n{HERE}",
    "body": f'bodies.a = {{ shape = {{ kind = "box", size = 1 }}, {HERE} }}',
    "geometry_table": f'{CRATE}mesh = {{ file = "cube.obj", {HERE} }}',
    "part": f'parts.a = {{ asset = "figure.toml", clip = "walk.bvh", {HERE} }}',
    "sphere": shape(f'kind = "sphere", radius = 1, {HERE}'),
    "box": shape(f'kind = "box", size = 1, {HERE}'),
    **{kind: shape(f'kind = "{kind}", radius = 1, length = 1, {HERE}') for kind in ("capsule", "cylinder")},
    **{kind: shape(f'kind = "{kind}", mesh = "cube.obj", {HERE}') for kind in ("hull", "concave")},
    **{kind: constraint(f'kind = "{kind}", {HERE}') for kind in ("fixed", "ball", "hinge", "slider")},
    "rope": constraint(f'kind = "rope", length = 1, {HERE}'),
    "break": constraint(f'kind = "fixed", break.{HERE}'),
    "drive": constraint(f'kind = "hinge", drive.{HERE}'),
    "keyed_flag": constraint(f'kind = "fixed", enabled = {{ keys = [[1, true]], {HERE} }}'),
}
CONSTRAINTS = ("fixed", "ball", "hinge", "slider", "rope")
# Keys that the program lists for a table only to tell of something better, and those that it reads before it lists.
REFUSED = {"camera": {"file"}, "load": {"crowd"}, "keyed": {"after"}, "keyed_vector": {"after"}}
UNLISTED = {"sequence_clip": set(TABLE.tables["sequence_clip"].keys)}


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(each)}" for key, each in value.items()) + "}"
    return "[" + ", ".join(map(as_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def filled(value, entries):
    if not isinstance(value, dict):
        return value
    rest = {key: filled(each, entries) for key, each in value.items() if key != "HERE"}
    return rest | entries if "HERE" in value else rest


def subject_of(file):
    return "shot" if "layers" in file else "asset"


@pytest.fixture(scope="module")
def answer(tmp_path_factory):
    """What the program says of a table with some entries, and whether the schema takes that."""
    project = Project(tmp_path_factory.mktemp("keys"))
    for name, text in {"ground.obj": GROUND, "cube.obj": CUBE, "walk.bvh": walk_bvh()}.items():
        project.write(name, text)
    project.run("asset", "fit", "walk.bvh", "-o", "figure.toml")
    project.write("probe.toml", "shot.frames = [1, 2]\n" + crowd("seed = 1"))
    project.run("run", "probe.toml")

    def ask(table, entries):
        file = filled(tomllib.loads(PLACES[table]), entries)
        project.write("probe.toml", "".join(f"{key} = {as_toml(value)}\n" for key, value in file.items()))
        with project.start("check", "probe.toml", "--json", "--threads", "1") as process:
            said = json.loads(process.communicate()[0])
        return said.get("error", ""), SCHEMAS[subject_of(file)].is_valid(file)

    return ask


def names_in(of):
    yield from [of.text] if of.kind == "name" else []
    for part in of.parts:
        yield from names_in(part)


def test_what_is_made_from_the_table_is_up_to_date():
    stale = [path.name for path, text in made_files().items() if path.read_text() != text]
    assert not stale, "run ./task exec python scripts/key_reference.py"


@pytest.mark.parametrize("subject", SCHEMAS)
def test_the_program_carries_the_schema(project, subject):
    assert json.loads(project.run("schema", subject).stdout) == SCHEMAS[subject].schema
    assert project.json("schema", subject)["schema"] == SCHEMAS[subject].schema


def test_every_table_that_a_file_can_hold_is_probed():
    keys = [*TABLE.forms.values(), *(key for table in TABLE.tables.values() for key in table.keys.values())]
    named = {name for key in keys for name in names_in(key.type)} - {*PLAIN_TYPES, *TABLE.forms}
    assert named - set(PLACES) == {"painted_region"}


def test_every_word_of_a_list_of_keys_in_the_source_is_in_the_table():
    text = (ROOT / "schema/keys.toml").read_text()
    known = {key for table in TABLE.tables.values() for key in table.keys} | set(re.findall(r'"([\w+-]+)"', text))
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.[ch]*"))
    statements = "".join(re.findall(r"\bKeys\b[^;()]*\{[^;]*;", source))
    lists = re.findall(r'\{\s*(?:"[^"]*"|\{\}),\s*\{((?:\s*"[^"]*",?)+)\s*\}', statements)
    assert len(lists) > 60
    assert {word for each in lists for word in re.findall(r'"([^"]*)"', each)} - known == set()


@pytest.mark.parametrize("table", PLACES)
def test_the_program_takes_just_the_keys_of_the_table(answer, table):
    own = set(TABLE.owners(table))
    error, is_valid = answer(table, {"qqq": 1})
    assert not is_valid
    assert SCHEMAS[subject_of(tomllib.loads(PLACES[table]))].is_valid(filled(tomllib.loads(PLACES[table]), {}))
    taken = set(re.fullmatch(r".*unknown key 'qqq'.* There are: (.*)", error)[1].split(", "))
    if table in CONSTRAINTS:
        taken -= {key for key in taken - own if f"constraint has no {key};" in answer(table, {key: 1})[0]}
    assert (taken - REFUSED.get(table, set())) | UNLISTED.get(table, set()) == own


def ranged_keys():
    """Each key with a range once, in the first table that takes it, with a value that is too high."""
    seen = set()
    for table in PLACES:
        for name, owner in TABLE.owners(table).items():
            key = TABLE.tables[owner].keys[name]
            if key.range and (owner, name) not in seen:
                seen.add((owner, name))
                high = key.range.limits[1] * 2
                first = next(each for each in names_in(key.type) if each != "text")
                value = {"vector": [high] * 3, "interval": [0, high], "frames": [0, high]}.get(first, high)
                yield pytest.param(table, name, value, key.range.limits, id=f"{owner}.{name}")


@pytest.mark.parametrize(("table", "name", "value", "limits"), list(ranged_keys()))
def test_the_program_has_the_range_of_the_table(answer, table, name, value, limits):
    error, is_valid = answer(table, {name: value})
    assert not is_valid
    assert f"use a number from {limits[0]:g} to {limits[1]:g}" in error


def test_the_examples_are_valid():
    files = [tomllib.loads(path.read_text()) for path in (ROOT / "examples").rglob("*.toml")]
    assert len(files) >= 8
    for file in files:
        SCHEMAS[subject_of(file)].validate(file)


def test_the_layers_and_bodies_of_the_manual_are_valid():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    blocks = [each for page in pages for each in re.findall(r"```toml\n(.*?)```", page.read_text(), re.DOTALL)]
    whole = [block for block in blocks if re.search(r"^\[(layers\.\w+\]\nkind|bodies\.)", block, re.MULTILINE)]
    assert len(whole) > 10
    for file in map(tomllib.loads, whole):
        SCHEMAS[subject_of(file)].validate(file)


@pytest.mark.skipif(not INTERFACE.exists(), reason="no sample files; set WELTER_TEST_DATA")
def test_the_sample_blocks_are_valid():
    blocks = re.findall(r"```toml\n(.*?)```", INTERFACE.read_text(), re.DOTALL)
    assert len(blocks) >= 3
    for file in map(tomllib.loads, blocks):
        SCHEMAS[subject_of(file)].validate(file)


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        (crowd("scale = { random = [0.9, 1.1] }"), True),
        (crowd('clip = { choose = ["walk.bvh", { file = "walk.bvh", speed = { random = [1, 2] } }] }'), True),
        (crowd("friction = { random = [0.2, 0.8] }, restitution = { choose = [0, 0.5] }"), True),
        (crowd('colliders = { file = "ground.obj", friction = { random = [0.2, 0.8] } }'), False),
        (crowd("velocity = [0, { random = [0, 1] }, 0]"), True),
        (crowd("muscle = { random = [0.5, 1], after = [[0, 1], [12, 0]] }"), True),
        (crowd("bodies.Head.shape.radius = 0.2"), True),
        (crowd('scale = { choose = ["small", "large"] }'), False),
        (crowd("substeps = { random = [8, 16] }"), False),
        (crowd("substeps = 2.5"), False),
        (crowd('heading = "north"'), False),
        (crowd("position = [0, 0]"), False),
        (crowd("bodies.Head.mas = 2"), False),
        (crowd("time_scale = { after = [[0, 1]] }"), False),
        (layer("crwod", "seed = 1"), False),
        (liquid('open = ["up"]'), False),
        (shape('kind = "sphere"'), False),
        (shape('kind = "sphere", radius = { random = [1, 2] }'), False),
        (constraint('kind = "hinge", swing = 20'), False),
    ],
)
def test_the_schema_and_the_program_agree_on_types(answer, monkeypatch, text, is_valid):
    monkeypatch.setitem(PLACES, "given", text)
    error, schema_says = answer("given", {})
    assert (not error, schema_says) == (is_valid, is_valid), error


def test_links_between_the_keys_and_the_manual_lead_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.*)", (ROOT / "docs" / page).read_text(), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)}

    for path in (ROOT / "docs").glob("*.md"):
        for page, anchor in set(re.findall(r"\]\(([\w-]+\.md)?#?([\w-]*)\)", path.read_text())):
            if "keys.md" in (page, path.name):
                assert anchor in anchors(page or path.name), f"{path.name} links to {page}#{anchor}"
