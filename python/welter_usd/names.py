"""Names that USD allows, with the originals kept beside them."""

import re
from collections.abc import Iterable
from typing import Any

from pxr import Sdf

_KEY = "welter:name"


def valid(name: str) -> str:
    """Only ASCII, which every release of USD reads."""
    text = re.sub(r"[^A-Za-z0-9_]", "_", name)
    return "_" + text if not text or text[0].isdigit() else text


class Siblings:
    """Hands out names that differ. Each of `originals` that is valid is saved for whoever asks for just that."""

    def __init__(self, originals: Iterable[str] = ()) -> None:
        self._saved = set(originals)
        self._taken: set[str] = set()
        self._counts: dict[str, int] = {}

    def claim(self, original: str) -> str:
        if original not in self._taken and valid(original) == original:
            self._taken.add(original)
            return original
        return self.spare(valid(original))

    def spare(self, stem: str) -> str:
        """A name like the valid `stem` that is nobody's own."""
        name = stem
        while name in self._taken or name in self._saved:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem}_{self._counts[stem]}"
        self._taken.add(name)
        return name


def keep_original(spec: Any, name: str) -> None:
    """On the spec of a prim or an attribute."""
    spec.SetInfo("customData", {"welter": {"name": name}})
    if isinstance(spec, Sdf.PrimSpec):
        spec.SetInfo("displayName", name)


def original(thing: Any, fallback: str | None = None) -> str:
    """Of a prim or an attribute."""
    kept = thing.GetCustomDataByKey(_KEY) if thing.HasAuthoredCustomData() else None
    return str(kept or fallback or thing.GetName())
