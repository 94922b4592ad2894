"""A scene from arrays."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from . import _core
from ._call import Listener, PathName, Progress, command_line, named
from ._checks import floats, name_bytes, sample_parts
from ._errors import InputError
from ._geometry import Array, Camera, Curves, Mesh, Points, Solid

Sample = Mesh | Points | Curves | Solid | Camera | Array

DEEPEST_PATH = 256
FARTHEST_FRAME = 1e8
# Seconds. Files round their times, so samples that are closer would merge.
CLOSEST_SAMPLES = 1e-4


def checked_samples(path: str, value: object, fps: float) -> tuple[str, Array, list[object]]:
    """An object's kind, its frames in order, and its samples."""
    by_frame: Mapping[Any, object] = value if isinstance(value, Mapping) else {0: value}
    keys = list(by_frame)
    try:
        frames = floats(keys, "frames", (None,), np.float64)
    except InputError:
        frames = np.zeros(0)
    order = np.argsort(frames)
    frames = frames[order]
    if not frames.size or abs(frames).max() > FARTHEST_FRAME:
        raise InputError(f"{path}: its frames will not do; give samples by frame, such as {{1001: a, 1002: b}}")
    if (np.diff(frames) < CLOSEST_SAMPLES * fps).any():
        raise InputError(f"{path}: has frames that are too close; keep them {CLOSEST_SAMPLES * fps:g} apart")
    kinds, samples = {}, []
    for i in order:
        try:
            kind, parts = sample_parts(by_frame[keys[i]])
        except InputError as error:
            place = f"{path}, frame {keys[i]}" if by_frame is value else path
            raise InputError(f"{place}: {error}") from None
        kinds[kind] = True
        samples.append(parts)
    if len(kinds) > 1:
        raise InputError(f"{path}: has samples of the kinds {' and '.join(kinds)}; keep it to one")
    return next(iter(kinds)), frames, samples


def tree_of(objects: Mapping[str, object]) -> dict[tuple[bytes, ...], tuple[str, object]]:
    """Each object after its parents, which are still transforms unless they are given."""
    tree: dict[tuple[bytes, ...], tuple[str, object]] = {}
    given = set()
    for path, value in objects.items():
        words = path.strip("/").split("/") if isinstance(path, str) else [path]
        names = tuple(name_bytes(word, f"a name in the path {path!r}") for word in words)
        if len(names) > DEEPEST_PATH:
            raise InputError(f"{path[:60]}...: is {len(names)} objects deep; the limit is {DEEPEST_PATH}")
        if names in given:
            raise InputError(f"{path}: is given twice; give each path once")
        given.add(names)
        for depth in range(1, len(names)):
            tree.setdefault(names[:depth], (path, np.identity(4)))
        tree[names] = (path, value)
    return tree


def write(
    output: PathName,
    objects: Mapping[str, Sample | Mapping[int, Sample] | Mapping[float, Sample]],
    *,
    fps: float | str | Fraction = 24,
    unit: str | float | None = None,
    up: Literal["y", "z"] | None = None,
    progress: Progress | None = None,
) -> None:
    """Writes objects, by their paths, atomically in the format of the output's extension.

        welter.write("cart.abc", {"/cart": {1001: start, 1024: end}, "/cart/box": welter.Mesh(positions, faces)})

    Each is one sample, or samples by frame. A sample is a Mesh, Points, Curves, a Solid, a Camera, or a 4 by 4 matrix
    with its translation in the last column, which makes a transform. Only transforms have children, and parents that
    are not given are made. Arrays may be of any type and layout, or lists. They are in metres with Y up, and `unit`
    and `up` are those of the file.

    Raises InputError, naming the object, the frame and the array, before anything is written.
    """
    listener = Listener(progress)
    writer = _core.Writer(command_line(["convert", "unused", named(output)], {"fps": fps, "unit": unit, "up": up}))
    if not isinstance(objects, Mapping) or not objects:
        raise InputError(f'{output}: has no objects to write; give them by path, such as {{"/ground": mesh}}')
    transforms: dict[tuple[bytes, ...], int] = {(): -1}
    for names, (path, value) in tree_of(objects).items():
        if names[:-1] not in transforms:
            raise InputError(f"{path}: is under an object that is no transform; put the two side by side")
        kind, frames, samples = checked_samples(path, value, writer.fps())
        number = writer.add(transforms[names[:-1]], names[-1], kind.encode(), frames, samples)
        if kind == "transform":
            transforms[names] = number
    writer.write(listener)
