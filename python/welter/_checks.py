"""Checks each sample that is to be written, and copies it into the arrays that the compiled part takes on trust."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _geometry as geometry
from ._errors import InputError
from ._geometry import Array, Attribute, Camera, Curves, Mesh, Points, Solid

MOST_ELEMENTS = 2**31 - 1
WIDEST_ATTRIBUTE = 255
# Metres: squares of it still fit a float.
FARTHEST = 1e15

KNOWN_MEANINGS: dict[str, geometry.Meaning] = {"N": "normal", "uv": "uv", "Cd": "color"}
# Values in one element, by name and else by meaning.
FIXED_WIDTHS = {"N": (3,), "uv": (2,), "widths": (1,)}
WIDTHS = {
    "point": (2, 3),
    "vector": (2, 3),
    "normal": (3,),
    "color": (3, 4),
    "uv": (2,),
    "quaternion": (4,),
    "matrix": (9, 16),
}
# Control points from one segment of a cubic curve to the next.
STRIDES = {"bezier": 3, "hermite": 2, "power": 4}


def text_bytes(text: object, what: str) -> bytes:
    if not isinstance(text, str) or "\0" in text:
        raise InputError(f"{what} is {text!r}; give text with no null character")
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeError:
        raise InputError(f"{what} is {text!r}; give text that UTF-8 can hold") from None


def name_bytes(name: object, what: str) -> bytes:
    if isinstance(name, str) and not name:
        raise InputError(f"{what} is empty; give a name")
    return text_bytes(name, what)


def as_array(value: object, what: str) -> Array:
    """Always a copy, so that no other thread can change it once it is checked."""
    try:
        size = np.size(value)  # type: ignore[arg-type]
        array = np.array(value, order="C") if size <= MOST_ELEMENTS else None
    except (TypeError, ValueError):
        raise InputError(f"{what} is no array; give rows of one length") from None
    if array is None:
        raise InputError(f"{what} has {size} values; the limit is {MOST_ELEMENTS}")
    return array


def shaped(value: object, what: str, shape: tuple[int | None, ...], kinds: str) -> Array:
    """An array of a shape in which None is any length. An empty list has any shape that allows it."""
    array = as_array(value, what)
    if array.shape == (0,) and shape[0] in (None, 0):
        return np.zeros((0, *(length or 0 for length in shape[1:])), np.int32)
    if array.dtype.kind not in kinds:
        raise InputError(f"{what} is of the type {array.dtype}; give {'' if 'f' in kinds else 'whole '}numbers")
    if array.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, array.shape, strict=True)):
        wanted = str(shape).replace("None", "n")
        raise InputError(f"{what} has the shape {array.shape}; give {wanted}")
    return array


def floats(value: object, what: str, shape: tuple[int | None, ...], dtype: DTypeLike = np.float32) -> Array:
    if value is None:
        return np.zeros(0, dtype)
    array = shaped(value, what, shape, "fiu")
    bad = np.argwhere(~(abs(array.astype(np.float64)) <= FARTHEST))
    if bad.size:
        raise InputError(f"{what}{bad[0].tolist()} is {array[tuple(bad[0])]}; give numbers within {FARTHEST:g} of 0")
    return array.astype(dtype, copy=False)


def whole(
    value: object, what: str, shape: tuple[int | None, ...], limits: tuple[int, int], dtype: DTypeLike = np.int32
) -> Array:
    """Whole numbers within limits that are both included."""
    if value is None:
        return np.zeros(0, dtype)
    array = shaped(value, what, shape, "iu")
    low, high = limits
    if array.size and not low <= int(array.min()) <= int(array.max()) <= high:
        at = np.unravel_index(array.argmin() if int(array.min()) < low else array.argmax(), array.shape)
        remedy = f"give {low} to {high}" if low <= high else "there is nothing for it to number"
        raise InputError(f"{what}{[int(i) for i in at]} is {array[at]}; {remedy}")
    return array.astype(dtype, copy=False)


def check_choice(value: object, choices: Sequence[str], what: str) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{what} is {value!r}; use one of {', '.join(choices)}")


def named_items(value: object, what: str) -> Any:
    if not isinstance(value, Mapping):
        raise InputError(f"{what} is no dict; give them by name")
    return value.items()


def attribute_values(array: Array, what: str, *, is_real: bool) -> Array | list[bytes]:
    """Flat, and in the nearest type that files hold."""
    kind = array.dtype.kind
    if kind in "UOT" and not is_real:
        return [text_bytes(each, f"a value of {what}") for each in array.ravel().tolist()]
    if kind not in "fiub":
        raise InputError(f"{what} is of the type {array.dtype}; give numbers{'' if is_real else ' or text'}")
    flat = array.ravel().astype(np.int32) if kind == "b" else array.ravel()
    if is_real:
        return floats(flat, what, (None,))
    if kind == "f":
        return flat.astype(np.float64 if flat.itemsize > 4 else np.float32)
    return whole(flat, what, (None,), (-(2**63), 2**63 - 1), np.int32 if np.can_cast(flat.dtype, "i4") else np.int64)


def attribute_parts(name: str, given: object, counts: Mapping[geometry.Scope, int]) -> tuple[Any, ...]:
    """`counts` has the elements of each scope that the object has."""
    what = f"the attribute {name}"
    attribute = given if isinstance(given, Attribute) else Attribute(as_array(given, what))
    scope, meaning = attribute.scope, attribute.meaning or KNOWN_MEANINGS.get(name, "plain")
    check_choice(scope, list(counts), f"the scope of {what}")
    check_choice(meaning, geometry.MEANINGS, f"the meaning of {what}")
    array = np.atleast_1d(as_array(attribute.values, what))
    if scope == "object" and array.ndim == 1 and meaning != "plain":
        array = array[np.newaxis]
    if scope != "object" and len(array) != counts[scope]:
        raise InputError(
            f"{what} has {len(array)} elements; give one for each {scope}, of which there are {counts[scope]}"
        )
    width = int(np.prod(array.shape[1:]))
    widths = FIXED_WIDTHS.get(name) or WIDTHS.get(meaning)
    if width not in (widths or range(1, WIDEST_ATTRIBUTE + 1)):
        wanted = " or ".join(map(str, widths)) if widths else f"1 to {WIDEST_ATTRIBUTE}"
        raise InputError(f"{what} has {width} values in each element; give {wanted}")
    values = attribute_values(array, what, is_real=widths is not None)
    number = (geometry.CURVE_SCOPES if "curve" in counts else geometry.SCOPES).index(scope)
    indices = np.zeros(0, np.uint32)
    return name_bytes(name, "an attribute's name"), number, geometry.MEANINGS.index(meaning), width, values, indices


def shape_parts(
    shape: Mesh | Points | Curves, positions: Array, counts: Mapping[geometry.Scope, int]
) -> tuple[Any, ...]:
    """What meshes, points and curves all have."""
    counts = {"object": 1, "point": len(positions), **counts}
    attributes = [attribute_parts(name, each, counts) for name, each in named_items(shape.attributes, "attributes")]
    return positions, floats(shape.velocities, "velocities", positions.shape), attributes


def positions_of(shape: Mesh | Points | Curves | Solid) -> Array:
    return floats(shaped(shape.positions, "positions", (None, 3), "fiu"), "positions", (None, 3))


def mesh_parts(mesh: Mesh) -> tuple[Any, ...]:
    positions = positions_of(mesh)
    faces: Any = mesh.faces
    sizes: Any = mesh.face_sizes
    if (
        sizes is None
        and isinstance(faces, list | tuple)
        and all(isinstance(f, list | tuple | np.ndarray) for f in faces)
    ):
        faces, sizes = [point for face in faces for point in np.ravel(face)], [np.size(face) for face in faces]
    corners = whole(faces, "faces", (None, None) if sizes is None else (None,), (0, len(positions) - 1))
    sizes = np.full(len(corners), corners.shape[-1]) if sizes is None else sizes
    sizes = whole(sizes, "face_sizes", (None,), (3, MOST_ELEMENTS))
    if sizes.sum(dtype=np.int64) != corners.size:
        raise InputError(f"face_sizes add up to {sizes.sum(dtype=np.int64)}; faces has {corners.size} corners")
    face_sets = [
        (
            name_bytes(name, "a face set's name"),
            np.unique(whole(each, f"the face set {name}", (None,), (0, len(sizes) - 1))),
        )
        for name, each in named_items(mesh.face_sets, "face_sets")
    ]
    return *shape_parts(mesh, positions, {"face": len(sizes), "corner": corners.size}), corners, sizes, face_sets


def points_parts(points: Points) -> tuple[Any, ...]:
    positions = positions_of(points)
    return *shape_parts(points, positions, {}), whole(points.ids, "ids", (len(positions),), (0, 2**64 - 1), np.uint64)


def segment_ends(curves: Curves, counts: Array, orders: Array) -> int:
    """The elements of an attribute whose scope is "segment"."""
    stride = STRIDES.get(curves.basis, 1)
    if curves.periodic:
        return int((counts // stride).sum())
    return int(np.minimum(np.where(counts < orders, 0, (counts - orders) // stride + 1) + 1, counts).sum())


def curves_parts(curves: Curves) -> tuple[Any, ...]:
    positions = positions_of(curves)
    one_curve = [len(positions)] if len(positions) else []
    counts = whole(one_curve if curves.counts is None else curves.counts, "counts", (None,), (1, MOST_ELEMENTS))
    if counts.sum(dtype=np.int64) != len(positions):
        raise InputError(f"counts add up to {counts.sum(dtype=np.int64)}; there are {len(positions)} positions")
    bases = ("linear", *geometry.CUBIC_BASES[1:], "nurbs")
    check_choice(curves.basis, bases, "basis")
    degree = {"linear": geometry.LINEAR, "nurbs": geometry.VARIABLE_ORDER}.get(curves.basis, geometry.CUBIC)
    orders = whole(curves.orders, "orders", counts.shape, (2, 255), np.uint8)
    is_ordered = degree == geometry.VARIABLE_ORDER and orders.size
    ends = segment_ends(curves, counts, orders if is_ordered else np.array(2 if degree == geometry.LINEAR else 4))
    return (
        *shape_parts(curves, positions, {"curve": len(counts), "segment": ends}),
        counts,
        degree,
        bases.index(curves.basis) if degree == geometry.CUBIC else 0,
        bool(curves.periodic),
        orders,
        floats(curves.knots, "knots", (None,)),
        floats(curves.weights, "weights", (len(positions),)),
    )


def solid_parts(solid: Solid) -> tuple[Array, Array]:
    positions = positions_of(solid)
    tetrahedra = whole(solid.tetrahedra, "tetrahedra", (None, 4), (0, len(positions) - 1)).reshape(-1, 4)
    flat = np.flatnonzero((np.diff(np.sort(tetrahedra)) == 0).any(axis=1))
    if flat.size:
        raise InputError(f"tetrahedra[{flat[0]}] is {tetrahedra[flat[0]].tolist()}; give four different nodes")
    return positions, tetrahedra


def camera_parts(camera: Camera) -> dict[str, float]:
    numbers = {}
    for name in (each.name for each in dataclasses.fields(Camera)):
        numbers[name] = float(floats([getattr(camera, name)], name, (1,), np.float64)[0])
        if numbers[name] <= 0 and name in ("focal_length", "aperture_width", "aperture_height", "squeeze"):
            raise InputError(f"{name} is {numbers[name]:g}; give a positive number")
    return numbers


def matrix_parts(value: object) -> Array:
    matrix = floats(value, "the matrix", (4, 4), np.float64)
    if not np.allclose(matrix[3], [0, 0, 0, 1], rtol=0, atol=1e-6):
        raise InputError(f"the matrix ends in the row {matrix[3].tolist()}; put the translation in its last column")
    return matrix


def sample_parts(sample: object) -> tuple[str, object]:
    """Its kind, and what the compiled part takes for one of that."""
    match sample:
        case Mesh():
            return "mesh", mesh_parts(sample)
        case Points():
            return "points", points_parts(sample)
        case Curves():
            return "curves", curves_parts(sample)
        case Solid():
            return "solid", solid_parts(sample)
        case Camera():
            return "camera", camera_parts(sample)
        case np.ndarray() | list() | tuple():
            return "transform", matrix_parts(sample)
    raise InputError(f"is a {type(sample).__name__}; give a Mesh, Points, Curves, Solid, Camera or a 4 by 4 matrix")
