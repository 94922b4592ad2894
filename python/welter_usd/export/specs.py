"""Prims and attributes, authored straight into a layer: a stage would compose each change."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from pxr import Sdf

from welter_usd import names

BLOCK = Sdf.ValueBlock()


def _typed(value: Any, kind: Sdf.ValueTypeName) -> Any:
    """Flat numbers as a value of that type."""
    if isinstance(value, list):
        return kind.type.pythonClass(value)
    if not isinstance(value, np.ndarray):
        return value
    shape = _shape_of(kind)
    array = kind.arrayType.type.pythonClass.FromNumpy(value.reshape(-1, *shape))
    return array if kind.isArray else array[0]


_SHAPES: dict[str, tuple[int, ...]] = {}


def _shape_of(kind: Sdf.ValueTypeName) -> tuple[int, ...]:
    if (name := kind.cppTypeName) not in _SHAPES:
        _SHAPES[name] = np.asarray(kind.arrayType.type.pythonClass(1)).shape[1:]
    return _SHAPES[name]


class Track:
    """An attribute. It gets samples only where it changes, and a plain value if it never does."""

    def __init__(self, prim: Sdf.PrimSpec, name: str, type_name: str, *, is_uniform: bool = False) -> None:
        self.type_name, self._kind = type_name, Sdf.ValueTypeNames.Find(type_name)
        self.spec = Sdf.AttributeSpec(
            prim, name, self._kind, Sdf.VariabilityUniform if is_uniform else Sdf.VariabilityVarying
        )
        self._layer, self._path = prim.layer, self.spec.path
        self._value: Any = None
        self._print: Any = None
        #: The times between which it has had that value.
        self._since = self.until = -np.inf
        self.is_sampled = False

    def _write(self, code: float) -> None:
        self._layer.SetTimeSample(self._path, code, self._value)

    def set(self, value: Any) -> None:
        self.spec.default = _typed(value, self._kind)

    def put(self, value: Any, code: float, *, always: bool = False) -> int:
        """Gives the bytes that it added."""
        seen = value.tobytes() if isinstance(value, np.ndarray) else value
        is_first = self._value is None
        if not is_first and not always and type(seen) is type(self._print) and seen == self._print:
            self.until = code
            return 0
        if not is_first:
            if not self.is_sampled:
                self._write(self._since)
            if self.until != self._since:
                self._write(self.until)
        self._value, self._print, self._since, self.until = _typed(value, self._kind), seen, code, code
        if always or not is_first:
            self.is_sampled = True
            self._write(code)
        return 100 + (len(seen) if isinstance(seen, bytes) else 40 * len(seen) if isinstance(seen, list) else 0)

    def finish(self) -> None:
        if not self.is_sampled and self._value is not None:
            self.spec.default = self._value


class Prim:
    def __init__(self, parent: Any, name: str, kind: str, original: str = "", children: Iterable[str] = ()) -> None:
        """`parent` is a spec or a layer, and `children` are the names that objects under it would like."""
        self.spec = Sdf.PrimSpec(parent, name, Sdf.SpecifierDef, kind)
        if original and original != name:
            names.keep_original(self.spec, original)
        self.children = names.Siblings(children)
        self.tracks: dict[str, Track] = {}
        #: The time of the samples that are being put, or None if it has only one, and the time before that.
        self.code: float | None = None
        self._previous: float | None = None
        self._added = 0

    def child(self, original: str, kind: str, children: Iterable[str] = ()) -> "Prim":
        return Prim(self.spec, self.children.claim(original), kind, original, children)

    def extra(self, stem: str, kind: str) -> "Prim":
        """A child that stands for no object, and so takes no object's name."""
        return Prim(self.spec, self.children.spare(stem), kind)

    def fix(self, name: str, type_name: str, value: Any) -> None:
        """Sets a uniform attribute, unless it is set."""
        if name not in self.spec.attributes:
            Track(self.spec, name, type_name, is_uniform=True).set(value)

    def remove(self, *names: str) -> None:
        for name in self.tracks.keys() & names:
            self.spec.RemoveProperty(self.tracks.pop(name).spec)

    def relate(self, name: str, target: "Prim", schema: str) -> None:
        self.spec.SetInfo("apiSchemas", Sdf.TokenListOp.Create(sorted({*self._schemas(), schema})))
        Sdf.RelationshipSpec(self.spec, name, custom=False).targetPathList.explicitItems = [target.spec.path]

    def _schemas(self) -> list[str]:
        return list(self.spec.GetInfo("apiSchemas").prependedItems)

    def begin(self, code: float | None) -> None:
        self._previous, self.code, self._added = self.code, code, 0

    def put(self, name: str, type_name: str, value: Any, *, always: bool = False, absent: Any = BLOCK) -> Track:
        """`absent` is what it has at the times before its first."""
        track = self.tracks.get(name)
        if track is None:
            track = self.tracks[name] = Track(self.spec, name, type_name)
            if self._previous is not None:
                track.put(absent, self._previous)
        if self.code is None:
            track.set(value)
            self._added += getattr(value, "nbytes", 0)
        else:
            self._added += track.put(value, self.code, always=always)
        return track

    def end(self) -> int:
        """Blocks whatever this sample lacked, and gives the bytes that it added."""
        if self.code is not None:
            for track in self.tracks.values():
                if track.until != self.code:
                    track.put(BLOCK, self.code)
        return self._added

    def finish(self) -> None:
        for track in self.tracks.values():
            track.finish()


def matrices(numbers: Any) -> Any:
    """Rows of 12 numbers as USD's matrices."""
    rows = np.asarray(numbers, float).reshape(-1, 4, 3)
    return np.concatenate([rows, np.broadcast_to([[0], [0], [0], [1]], (len(rows), 4, 1))], axis=2)
