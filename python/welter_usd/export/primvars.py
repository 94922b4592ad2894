"""welter's attributes as primvars."""

from typing import Any

import numpy as np

from welter_usd import names
from welter_usd.export.specs import Prim
from welter_usd.vocabulary import INTERPOLATIONS, MEANINGS, OBJECT, PRIMVARS
from welter_usd.wire import Message

_THEIRS = {ours: theirs for theirs, ours in PRIMVARS.items()}
_ROLES = {
    ("Point", 3): "point3",
    ("Vector", 3): "vector3",
    ("Normal", 3): "normal3",
    ("Color", 3): "color3",
    ("Color", 4): "color4",
    ("TextureCoordinate", 2): "texCoord2",
    ("TextureCoordinate", 3): "texCoord3",
    ("Quaternion", 4): "quat",
}
#: The types that USD gives to the primvars that it knows, with their widths.
_FIXED = {
    "N": ("normal3f", 3),
    "uv": ("texCoord2f", 2),
    "Cd": ("color3f", 3),
    "widths": ("float", 1),
    "displayOpacity": ("float", 1),
}


def _typed(attribute: Message, *, is_still: bool) -> tuple[str, int, Any]:
    """The type of its items, how many make an element, and their values."""
    values, width, meaning = attribute["values"], attribute["width"], MEANINGS[attribute["meaning"]]
    if isinstance(values, list):
        return "string", width, values
    # Few renderers take 64 bits.
    if values.dtype.char == "l" and is_still and (np.abs(values) < 2**31).all():
        values = values.astype("i")
    code = values.dtype.char
    if code in "fd" and (meaning, width) in _ROLES:
        is_turn = meaning == "Quaternion"
        return _ROLES[meaning, width] + code, 1, np.roll(values.reshape(-1, 4), -1, axis=1) if is_turn else values
    if code in "fd" and meaning == "Matrix" and width in (9, 16):
        return f"matrix{int(width**0.5)}d", 1, values.astype("d")
    name = {"f": "float", "d": "double", "i": "int", "l": "int64"}[code]
    return (f"{name}{width}", 1, values) if 2 <= width <= 4 and code != "l" else (name, width, values)


class Primvars:
    """Those of one prim."""

    def __init__(self, prim: Prim, kind: str) -> None:
        self._prim, self._kind = prim, kind
        self._names = names.Siblings([*PRIMVARS, *_FIXED])
        #: An attribute that changes its type or scope, as a primvar cannot, becomes another.
        self._known: dict[tuple[str, str, int, int], str] = {}

    def put(self, attributes: list[Message]) -> None:
        for attribute in attributes:
            self._put(attribute)

    def _put(self, attribute: Message) -> None:
        name, scope, indices = attribute["name"], attribute["scope"], attribute["indices"]
        values, width = attribute["values"], attribute["width"]
        is_known = name in _FIXED and _FIXED[name][1] == width and not isinstance(values, list)
        is_known = is_known and (self._kind != "transform" or name in ("Cd", "displayOpacity"))
        is_known = is_known and (name != "widths" or self._kind != "mesh")
        if is_known:
            item, size, values = _FIXED[name][0], 1, values.astype("f", copy=False)
        else:
            item, size, values = _typed(attribute, is_still=self._prim.code is None)
        key = (name, item, size, scope)
        is_new = key not in self._known
        if is_new:
            wanted = _THEIRS.get(name) or name
            if is_known and not any(other[0] == name for other in self._known):
                self._known[key] = wanted if name in ("N", "widths") else "primvars:" + wanted
            else:
                self._known[key] = "primvars:" + self._names.spare(names.valid(name))
        theirs = self._known[key]
        if len(indices) and not theirs.startswith("primvars:"):
            values, indices = values.reshape(-1, width)[indices], indices[:0]
        is_lone = scope == OBJECT and size == 1 and not is_known
        if is_lone and len(indices):
            first = int(indices[0]) * width
            values, indices = (values if isinstance(values, list) else values.reshape(-1))[first : first + width], []
        if is_lone and isinstance(values, list):
            values = values[0] if values else ""
        spec = self._prim.put(theirs, item if is_lone else item + "[]", values).spec
        if len(indices):
            self._prim.put(theirs + ":indices", "int[]", indices.astype("i"))
        if is_new:
            spec.SetInfo("interpolation", INTERPOLATIONS.get(self._kind, INTERPOLATIONS["mesh"])[scope])
            if size > 1:
                spec.SetInfo("elementSize", size)
            plain = theirs.removeprefix("primvars:")
            if PRIMVARS.get(plain, plain) != name:
                names.keep_original(spec, name)
