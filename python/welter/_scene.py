"""Takes and geometry files as trees of objects, whose data is read as NumPy arrays when it is asked for."""

import difflib
import fnmatch
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _core
from . import _geometry as geometry
from ._call import Listener, PathName, Progress, Source, command_line, named
from ._errors import InputError
from ._geometry import Array, Attribute, Camera, Curves, Joints, Mesh, Points, Solid

Kind = Literal["transform", "mesh", "points", "curves", "camera"]
Change = Literal["none", "values", "topology"]

CHANGES: tuple[Change, ...] = ("none", "values", "topology")
FARTHEST_FRAME = 1e9


class Clock(NamedTuple):
    fps: float
    first_frame: float

    def frames(self, times: Array) -> Array:
        """Without the rounding error that would show in 1003.9999999999999."""
        frames = times * self.fps
        return np.where(abs(frames - frames.round()) < 1e-5 * self.fps, frames.round(), frames)


def or_none(array: Array) -> Array | None:
    return array if array.size else None


def attributes_of(parts: list[tuple[Any, ...]], scopes: tuple[geometry.Scope, ...]) -> dict[str, Attribute]:
    attributes = {}
    for name, scope, meaning, width, values, indices in parts:
        array = np.array(values, str) if isinstance(values, list) else values
        array = array.reshape(-1, width) if width > 1 else array
        attributes[name] = Attribute(
            array[indices] if indices.size else array, scopes[scope], geometry.MEANINGS[meaning]
        )
    return attributes


def shape_of(parts: Sequence[Any], scopes: tuple[geometry.Scope, ...] = geometry.SCOPES) -> dict[str, Any]:
    """What meshes, points and curves all have."""
    return {
        "positions": parts[0].reshape(-1, 3),
        "velocities": or_none(parts[1].reshape(-1, 3)),
        "attributes": attributes_of(parts[2], scopes),
    }


class Object:
    """One thing in a Scene.

    Each method takes a frame, which may be a fraction and is by default the scene's first, and gives new arrays.
    Between samples it interpolates, unless topology changes; outside them it holds. Damaged data raises InputError.
    """

    name: str
    path: str
    """Such as "/army/captain/Body"."""
    kind: Kind
    """Only a transform has a matrix of its own; every other kind lies in its parent's space."""
    change: Change
    """How its own data changes through time, whatever its parents do."""
    children: list["Object"]

    def __init__(self, reader: _core.Reader, clock: Clock, number: int, path: str, kind: Kind, change: Change) -> None:
        self._reader, self._clock, self._number = reader, clock, number
        self.name, self.path, self.kind, self.change = path.rpartition("/")[2], path, kind, change
        self.children = []

    def __repr__(self) -> str:
        return f"<welter {self.kind} {self.path}>"

    def _at(self, frame: float | None, *kinds: Kind) -> tuple[int, float]:
        if kinds and self.kind not in kinds:
            under = ", ".join(child.path for child in self.children[:3])
            remedy = f"try what is under it, such as {under}" if under else "see its `kind`"
            raise InputError(f"{self.path}: is of the kind {self.kind}, and not {' or '.join(kinds)}; {remedy}")
        if frame is not None and not abs(frame) <= FARTHEST_FRAME:
            raise InputError(f"{self.path}: has no frame {frame}; give a number within {FARTHEST_FRAME:g} of 0")
        return self._number, self._clock.first_frame if frame is None else float(frame)

    @property
    def frames(self) -> Array:
        """The frames at which it or any of its parents has samples. Empty if none of them changes."""
        return self._clock.frames(self._reader.times(self._number))

    def matrix(self, frame: float | None = None, *, local: bool = False) -> Array:
        """(4, 4) float64, from its space to the world or else its parent's, with the translation in the last column."""
        return self._reader.matrix(*self._at(frame), bool(local)).reshape(4, 4)

    def visible(self, frame: float | None = None) -> bool:
        """Whether it shows, with its parents taken into account."""
        return self._reader.visible(*self._at(frame))

    def world_positions(self, frame: float | None = None) -> Array:
        """(points, 3) float64: those of a mesh, points or curves, in the world."""
        positions = self._reader.positions(*self._at(frame, "mesh", "points", "curves")).reshape(-1, 3)
        matrix = self.matrix(frame)
        return np.asarray(positions @ matrix[:3, :3].T + matrix[:3, 3])

    def attributes(self, frame: float | None = None) -> dict[str, Attribute]:
        """Its attributes by name, whatever its kind. An agent's own are on its transform."""
        if self.kind in ("transform", "camera"):
            return attributes_of(self._reader.attributes(*self._at(frame)), geometry.SCOPES)
        shape: Mesh | Points | Curves = getattr(self, self.kind)(frame)
        return shape.attributes

    def mesh(self, frame: float | None = None) -> Mesh:
        """Its polygons, in its own space."""
        parts = self._reader.mesh(*self._at(frame, "mesh"))
        return Mesh(**shape_of(parts), faces=parts[3], face_sizes=parts[4], face_sets=parts[5])

    def triangles(self, frame: float | None = None) -> Array:
        """(triangles, 3) points of its mesh, which cover even faces that are concave."""
        return self._reader.triangles(*self._at(frame, "mesh")).reshape(-1, 3)

    def solid(self, frame: float | None = None) -> Solid | None:
        """The tetrahedra within its mesh, in its own space; None if it has none."""
        outer, inner, tetrahedra = self._reader.solid(*self._at(frame, "mesh"))
        if not tetrahedra.size:
            return None
        return Solid(np.concatenate([outer, inner]).reshape(-1, 3), tetrahedra.reshape(-1, 4))

    def points(self, frame: float | None = None) -> Points:
        """Its particles, in its own space."""
        parts = self._reader.points(*self._at(frame, "points"))
        return Points(**shape_of(parts), ids=or_none(parts[3]))

    def curves(self, frame: float | None = None) -> Curves:
        """Its curves, in its own space."""
        parts = self._reader.curves(*self._at(frame, "curves"))
        counts, degree, basis, periodic, orders, knots, weights = parts[3:]
        bases: tuple[geometry.Basis, ...] = (geometry.CUBIC_BASES[basis], "linear", "nurbs")
        return Curves(
            **shape_of(parts, geometry.CURVE_SCOPES),
            counts=counts,
            basis=bases[degree],
            periodic=periodic,
            orders=or_none(orders),
            knots=or_none(knots),
            weights=or_none(weights),
        )

    def camera(self, frame: float | None = None) -> Camera:
        """Its lens. `matrix` says where it is."""
        return Camera(**self._reader.camera(*self._at(frame, "camera")))

    def joints(self, frame: float | None = None) -> Joints:
        """The skeleton of an agent, of a part of one, or of any skinned mesh, in the world."""
        for each in (self, *self.children):
            found = self._reader.joints(*each._at(frame)) if each.kind == "mesh" else None
            if found:
                names, parents, matrices = found
                return Joints(names, np.array(parents, np.int32), each.matrix(frame) @ matrices.reshape(-1, 4, 4))
        raise InputError(f"{self.path}: has no joints; name an agent, a part of one or a skinned mesh, or use matrix()")


class Scene(Mapping[str, Object]):
    """The objects of a take or a file by their paths, parents first. `read` makes one, and any thread may use it."""

    fps: float
    times: Array
    """Seconds at which anything has a sample. Empty if nothing in a file changes."""
    frames: Array
    """The same in frames."""
    take: int | None
    """Its number, if it is a take."""

    def __init__(self, reader: _core.Reader, *, is_picked: bool) -> None:
        self.fps, self.times, take, objects, self._layers = reader.describe()
        self.frames = Clock(self.fps, 0).frames(self.times)
        self.take = take or None
        self._reader, self._is_picked = reader, is_picked
        self._clock = Clock(self.fps, float(self.frames[0]) if self.frames.size else 0.0)
        made: list[Object] = []
        for number, (name, parent, kind, change) in enumerate(objects):
            above = made[parent] if parent >= 0 else None
            path = f"{above.path if above else ''}/{name}"
            made.append(Object(reader, self._clock, number, path, kind, CHANGES[change]))
            if above:
                above.children.append(made[-1])
        self._objects = {each.path: each for each in made}

    def __getitem__(self, path: str) -> Object:
        if path in self:
            return self._objects["/" + path.strip("/")]
        nearest = difflib.get_close_matches(str(path), self._objects, 1, 0)
        raise KeyError(f"there is no object {path}" + "".join(f"; the nearest is {each}" for each in nearest))

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and "/" + path.strip("/") in self._objects

    def __iter__(self) -> Iterator[str]:
        return iter(self._objects)

    def __len__(self) -> int:
        return len(self._objects)

    def __repr__(self) -> str:
        return f"<welter.Scene of {len(self)} objects and {len(self.frames)} samples at {self.fps:g} fps>"

    def find(self, glob: str = "*", *, kind: Kind | None = None) -> list[Object]:
        """The objects whose name or path fits a glob, such as "rider_*" or "/army/*/Body"."""
        return [
            each
            for each in self._objects.values()
            if kind in (None, each.kind) and any(fnmatch.fnmatchcase(text, glob) for text in (each.name, each.path))
        ]

    @property
    def agents(self) -> list[Object]:
        """The transform of each agent of a take's crowds. It stays where the agent began, and its `joints` move."""
        return [each for name, kind in self._layers if kind == "crowd" and name in self for each in self[name].children]

    @cached_property
    def events(self) -> Array:
        """A take's events in order of time, as a structured array.

        Its fields are frame, layer, element, part, kind, cause, position and strength.
        """
        rows: list[tuple[Any, ...]] = []
        for number, (layer, _) in enumerate(self._layers):
            for time, element, *rest in self._reader.events(number) if layer in self else ():
                if not self._is_picked or f"{layer}/{element.replace('/', '_')}" in self:
                    rows.append((time, layer, element, *rest))
        rows.sort(key=lambda row: row[0])
        names = enumerate(("layer", "element", "part", "kind", "cause"), 1)
        texts = [(name, f"U{max((len(row[i]) for row in rows), default=0) or 1}") for i, name in names]
        events = np.array(rows, [("frame", "f8"), *texts, ("position", "f8", 3), ("strength", "f8")])
        events["frame"] = self._clock.frames(events["frame"])
        return events


def read(
    source: Source,
    *,
    layer: str | Sequence[str] | None = None,
    objects: str | Sequence[str] | None = None,
    fps: float | str | Fraction | None = None,
    clip: str | None = None,
    unit: str | float | None = None,
    up: Literal["y", "z"] | None = None,
    store: PathName | None = None,
    progress: Progress | None = None,
) -> Scene:
    """Opens a take, "SHOT@TAKE", a shot's latest take, or any geometry file or numbered sequence, in metres with Y up.

    `layer` and the globs of `objects` pick a part of it, as in an export. `fps` is the rate at which its frames count.
    For a file, `clip` is the animation to play, and `unit` and `up` replace what it says or suggests.
    """
    flags = {"layer": layer, "objects": objects, "fps": fps, "clip": clip, "input_unit": unit, "input_up": up}
    words = command_line(["bake", named(source)], {**flags, "store": store, "output": "unused"})
    return Scene(_core.Reader(words, Listener(progress)), is_picked=bool(objects))
