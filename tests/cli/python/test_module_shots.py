import random
import tomllib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import welter

ANNOTATED = '''# The ledge
[shot]
frames = [1,   24]   # short for now
note = """two = lines
[not.a.table] # nor a comment"""

# The ground
[layers.ground]
kind = 'import'
file = "a#b=c.obj"  # from layout

[layers.army]
agents."rider *".scale = 1.1  # tall
colliders = [
    "ground",  # only this
]

[[layers.army.kicks]]
frame = 3  # first

[layers.army.kicks.more]
x = 1

[[layers.army.kicks]]
frame = 5

# Last words
'''


def test_only_changed_lines_are_rewritten(project):
    project.write("a.toml", ANNOTATED)
    shot = welter.Shot.load("a.toml")
    assert shot.to_toml() == ANNOTATED and shot.is_saved
    shot["shot"]["frames"][1] = 48
    shot["layers"]["army"]["agents"]["rider *"]["heading"] = 90
    shot["layers"]["army"]["kicks"][0]["frame"] = 4
    shot["layers"]["army"]["colliders"].insert(0, "wall")
    del shot["layers"]["ground"]
    shot["layers"]["wave"] = {"kind": "liquid", "spray": {"amount": 1}}
    shot.save()
    ground = ANNOTATED[ANNOTATED.index("# The ground") : ANNOTATED.index("[layers.army]")]
    expected = ANNOTATED.replace("24]", "48]").replace(ground, "").replace("frame = 3", "frame = 4")
    expected = expected.replace("this\n]\n", 'this\n]\nagents."rider *".heading = 90\n')
    expected = expected.replace('    "ground",', '    "wall",\n    "ground",')
    assert project.read("a.toml").decode() == expected + '\n[layers.wave]\nkind = "liquid"\nspray = { amount = 1 }\n'


def random_value(dice, depth):
    if depth < 4 and dice.random() < 0.5:
        table = lambda: {random_key(dice): random_value(dice, depth + 1) for _ in range(dice.randrange(3))}  # noqa: E731
        return table() if dice.random() < 0.7 else [table() for _ in range(dice.randrange(3))]
    return dice.choice([1, 1.0, True, -1e-9, "", "é\"\\\n\x7f'''#", [1, [2.5, "]"]], list(range(50))])


def random_key(dice):
    return dice.choice(["layers", "army", "agents", "kicks", "more", "frame", "a.b", "", "ü ]", "shot"])


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for each in value.values() if isinstance(value, dict) else value:
            yield from containers(each)


def test_any_edit_is_read_back_as_it_was_made(project):
    for seed in range(40):
        dice = random.Random(seed)
        project.write("a.toml", ANNOTATED if seed % 4 else "")
        shot = welter.Shot.load("a.toml")
        for _ in range(8):
            target = dice.choice(list(containers(shot)))
            keys = list(target) if isinstance(target, dict) else range(len(target))
            if keys and dice.random() < 0.3:
                del target[dice.choice(keys)]
            elif isinstance(target, dict):
                target[random_key(dice)] = random_value(dice, 1)
            else:
                target.append(random_value(dice, 1))
            if dice.random() < 0.2:
                shot.save()
            assert tomllib.loads(shot.to_toml()) == shot, seed


def test_a_shot_built_from_python_values_runs(project):
    agents = {f"crate {i}": {"position": np.array([2.0 * i, 1, 0]), "heading": np.int64(i)} for i in range(3)}
    crowd = {"kind": "crowd", "asset": Path("../crate.toml"), "agents": agents}
    shot = welter.Shot("new/a.toml", {"shot": {"frames": (1, 4), "fps": Fraction(24000, 1001)}, "layers": {"c": crowd}})
    with pytest.raises(welter.InputError, match="not saved"):
        welter.run(shot)
    shot.save()
    assert '[layers.c.agents."crate 1"]\nposition = [2.0, 1.0, 0.0]\nheading = 1\n' in shot.path.read_text()
    scene = welter.read(welter.run(shot))
    assert [agent.name for agent in scene.agents] == list(agents) and scene.fps == 24000 / 1001


def test_saving_loses_nothing(project):
    shot = welter.Shot.load("shot.toml")
    before = project.read("shot.toml")
    for bad, message in ((None, "shot.fps: TOML cannot hold None"), (shot, "nested more than"), ({1: 2}, "the key 1")):
        shot["shot"]["fps"] = bad
        with pytest.raises(welter.InputError, match=message):
            shot.save()
    assert project.read("shot.toml") == before
    shot["shot"]["fps"] = 25
    project.edit("shot.toml", "fps = 24", "fps = 30")
    with pytest.raises(welter.InputError, match="has changed since"):
        shot.save()
    shot.save("other.toml")
    assert [welter.Shot.load(name)["shot"]["fps"] for name in ("shot.toml", "other.toml")] == [30, 25]


def test_saving_keeps_a_link_permissions_and_line_endings():
    Path("real.toml").write_bytes(b"[shot]\r\nfps = 24\r\n")
    Path("real.toml").chmod(0o660)
    Path("link.toml").symlink_to("real.toml")
    shot = welter.Shot.load("link.toml")
    for fps in (25, 30):
        shot["shot"]["fps"] = fps
        shot.save()
    assert Path("real.toml").read_bytes() == b"[shot]\r\nfps = 30\r\n"
    assert Path("link.toml").stat().st_mode & 0o777 == 0o660


def test_files_load_as_the_program_reads_them(project):
    Path("wide.toml").write_text(project.read("shot.toml").decode(), "utf-16", newline="\r\n")
    assert welter.Shot.load("wide.toml") == welter.Shot.load("shot.toml")
    project.write("bad.toml", "[shot]\nfps = \n")
    with pytest.raises(welter.InputError, match=r"^bad\.toml:2: "):
        welter.Shot.load("bad.toml")


@pytest.mark.parametrize(
    "text",
    [
        '[layers.c.agents."r*"]\nscale = 2\n',
        '[layers.c]\nagents."r*".scale = 2\n',
        '[layers.c]\nagents = { "r*" = { scale = 2 } }\n',
        '[layers.c.agents]\nhero.scale = 3\n[layers.c.agents."r*"]\nscale = 2\n',
    ],
)
def test_globs_are_saved_in_their_order(project, text):
    project.write("globs.toml", text)
    shot = welter.Shot.load("globs.toml")
    layer = shot["layers"]["c"]

    def saved():
        assert not shot.is_saved
        shot.save()
        assert welter.Shot.load("globs.toml") == shot
        return [key for key in welter.Shot.load("globs.toml")["layers"]["c"]["agents"] if "*" in key]

    layer["agents"] = {"*": {"scale": 1}, **layer["agents"]}
    assert saved() == ["*", "r*"]
    layer["agents"]["*"] = layer["agents"].pop("*")
    assert saved() == ["r*", "*"]


@pytest.mark.parametrize("place", range(3))
def test_comments_stay_with_their_tables_when_a_list_grows(project, place):
    tables = ['[[forces]]\nkind = "wind" # from the sea\n', '[[forces]]\nkind = "drag" # thick air\n']
    project.write("forces.toml", "\n".join(tables))
    shot = welter.Shot.load("forces.toml")
    shot["forces"].insert(place, {"kind": "blast"})
    tables.insert(place, '[[forces]]\nkind = "blast"\n')
    assert shot.to_toml().split() == "".join(tables).split()
