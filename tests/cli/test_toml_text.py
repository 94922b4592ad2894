"""The Blender add-on's edits of asset files, which need no Blender."""

import random
import tomllib

import pytest
from welter_blender.program import WelterError
from welter_blender.toml_text import TomlText

FORMS = [
    '[Bodies."a.b"] # one\nshape = { kind = "box" } # two\nmass = 2 # three\n',
    "[Bodies.'a.b']\nshape = [ # one\n  { kind = 'box' }, # two\n  { kind = 'box' } # three\n]\nmass = 2",
    '# one\nBodies = { "a.b" = { mass = 2, shape = [{ kind = "box" }] } } # two\n# three\n',
    '[Bodies] # one\n"a.b".mass = 2 # two\n"a.b".shape = [{kind="box"},{kind="box"},] # three\n',
    '[Bodies."a.b"]\nmass = 2 # one\n[Bodies."a.b".shape] # two\nkind = "box" # three\n',
    '[[Bodies."a.b".shape]] # one\nkind = "box" # two\n[[Bodies."a.b".shape]]\nkind = "box" # three\n',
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
        for _ in range(8):
            shapes = body["shape"] if isinstance(body["shape"], list) else [body["shape"]]
            index, value, edit = dice.randrange(len(shapes)), dice.choice([None, 1.5, [1, -2.25]]), dice.randrange(4)
            if edit == 0:
                text.append((*path, "shape"), {"kind": "sphere", "radius": 1})
                body["shape"] = [*shapes, {"kind": "sphere", "radius": 1}]
            elif edit == 1 and len(shapes) > 1:
                text.set((*path, "shape", index), None)
                del shapes[index]
            else:
                table, place = (body, path) if edit == 2 else (shapes[index], text.item((*path, "shape"), index))
                text.set((*place, "mass"), value)
                table.pop("mass", None) if value is None else table.update(mass=value)
            assert tomllib.loads(text.text) == wanted, text.text
        assert all(f"# {word}" in text.text for word in ("one", "two", "three"))
        assert "\n" not in text.text.replace(newline, "")


def test_what_cannot_be_edited_is_refused():
    with pytest.raises(WelterError, match="dotted keys"):
        TomlText('shape.kind = "box"').append(("shape",), {"kind": "box"})
    with pytest.raises(WelterError, match="line 2"):
        TomlText("a = 1\nb = [1,")
