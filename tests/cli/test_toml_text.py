"""The Blender add-on's edits of asset files, which need no Blender."""

import random
import tomllib

import pytest
from welter_blender.toml_text import TomlText

FORMS = [
    '[Bodies."a.b"] # one\nshape = { kind = "box" } # two\nmass = 2 # three\n',
    "[Bodies.'a.b']\nshape = [ # one\n  { kind = 'box' }, # two\n  { kind = 'box' } # three\n]\nmass = 2",
    '# one\nBodies = { "a.b" = { mass = 2, shape = [{ kind = "box" }] } } # two\n# three\n',
    '[Bodies] # one\n"a.b".mass = 2 # two\n"a.b".shape = [{kind="box"},{kind="box"},] # three\n',
    '[Bodies."a.b"]\nmass = 2 # one\n[Bodies."a.b".shape] # two\nkind = "box" # three\n',
    '[[Bodies."a.b".shape]] # one\nkind = "box" # two\n[[Bodies."a.b".shape]]\nkind = "box" # three\n',
    '[Bodies."a.b"] # one\nshape.kind = "box"\nmass = 2 # two\n# three\n',
]
REST = '\n[asset]\nname = """x\n[bodies.fake] # = \\""""\nlist = [[1, 2], \'#]\']\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("form", FORMS)
def test_random_edits_change_only_their_values_and_keep_comments(form, newline):
    dice = random.Random(form)
    for _ in range(6):
        text = TomlText((form + REST).replace("\n", newline))
        wanted = tomllib.loads(text.text)
        body, path = wanted["Bodies"]["a.b"], ("bodies", "a.b")
        has_lost = False
        for _ in range(8):
            shapes = body["shape"] if isinstance(body["shape"], list) else [body["shape"]]
            index, value, edit = dice.randrange(len(shapes)), dice.choice([None, 1.5, [1, -2.25]]), dice.randrange(4)
            if edit == 0:
                text.append((*path, "shape"), {"kind": "sphere", "radius": 1})
                body["shape"] = [*shapes, {"kind": "sphere", "radius": 1}]
            elif edit == 1 and len(shapes) > 1:
                text.set((*path, "shape", index), None)
                del shapes[index]
                has_lost = True
            else:
                table, place = (body, path) if edit == 2 else (shapes[index], text.item((*path, "shape"), index))
                text.set((*place, "mass"), value)
                has_lost |= value is None and "mass" in table
                table.pop("mass", None) if value is None else table.update(mass=value)
            assert tomllib.loads(text.text) == wanted, text.text
            assert has_lost or all(f"# {word}" in text.text for word in ("one", "two", "three")), text.text
        assert "\n" not in text.text.replace(newline, "")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a = [ # all\n  1, # one\n  2, # two\n  3 # three\n]\n", "a = [ # all\n  1, # one\n  3 # three\n]\n"),
        ("a = [1, # one\n  2, 3]\n", "a = [1, # one\n 3]\n"),
        (
            "# one\n[[a]]\nb = 1\n# two\n[[a]]\nb = 2\n[[a]]\nb = 3 # three\n",
            "# one\n[[a]]\nb = 1\n[[a]]\nb = 3 # three\n",
        ),
    ],
)
def test_an_item_goes_with_its_own_comments(before, after):
    text = TomlText(before)
    text.set(("a", 1), None)
    assert text.text == after


def test_a_key_in_the_right_letter_case_comes_first():
    text = TomlText('\ufeffArm.Mass = 1\narm.Mass = 2\n"\\U0001F600".mass = 3\n')
    text.set(("arm", "mass"), 2.5)
    text.set(("😀", "mass"), 4.0)
    assert text.text == '\ufeffArm.Mass = 1\narm.Mass = 2.5\n"\\U0001F600".mass = 4\n'
