"""Rigid frames as 4 by 4 matrices for row vectors, as USD has them: `a @ b` is first a and then b."""

from typing import Any

import numpy as np

from welter_usd.wire import Message, Numbers

IDENTITY: Numbers = np.identity(4)


def frame(axes: Any = None, origin: Any = (0, 0, 0)) -> Numbers:
    matrix = np.identity(4)
    matrix[:3, :3], matrix[3, :3] = np.identity(3) if axes is None else axes, origin
    return matrix


def inverse(matrices: Numbers) -> Numbers:
    return np.asarray(np.linalg.inv(matrices))


def moved(points: Any, matrix: Numbers) -> Numbers:
    return np.asarray(np.asarray(points, float) @ matrix[:3, :3] + matrix[3, :3])


def rigid(matrices: Numbers) -> Numbers:
    """The nearest to one or many, with no scale or shear. A mirror is taken to be along X."""
    axes = matrices[..., :3, :3].copy()
    axes[..., 0, :] *= np.where(np.linalg.det(axes) < 0, -1, 1)[..., None]
    left, _, right = np.linalg.svd(axes)
    result = matrices.copy()
    result[..., :3, :3] = left @ right
    return result


def axes_of(quaternions: Any) -> Numbers:
    """Of one or many as x, y, z and w, of any length. One of no length is no turn."""
    q = np.asarray(quaternions, float)
    size = np.linalg.norm(q, axis=-1, keepdims=True)
    x, y, z, w = np.moveaxis(q / np.where(size > 0, size, 1), -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
        [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
        [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def quaternion_of(matrices: Numbers) -> Numbers:
    """Of one or many that are rigid, as x, y, z and a w that is not negative."""
    (a, b, c), (d, e, f), (g, h, i) = np.moveaxis(matrices[..., :3, :3], (-2, -1), (0, 1))
    # Each row is the quaternion times four of one of its own parts, so the longest is the surest.
    rows = [
        [1 + a - e - i, b + d, c + g, f - h],
        [b + d, 1 - a + e - i, f + h, g - c],
        [c + g, f + h, 1 - a - e + i, b - d],
        [f - h, g - c, b - d, 1 + a + e + i],
    ]
    table = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    best = np.argmax(np.diagonal(table, axis1=-2, axis2=-1), axis=-1)
    q = np.take_along_axis(table, best[..., None, None], axis=-2)[..., 0, :]
    return np.asarray(q / np.linalg.norm(q, axis=-1, keepdims=True) * np.where(q[..., 3:] < 0, -1, 1))


def axes_of_quat(quat: Any) -> Numbers:
    """Of one of USD's."""
    return axes_of([*quat.GetImaginary(), quat.GetReal()])


def turned(turn: Any) -> Numbers:
    """The axes after a turn that is given as its axis times its radians."""
    angle = float(np.linalg.norm(turn))
    return axes_of([*(np.asarray(turn) * np.sinc(angle / (2 * np.pi)) / 2), np.cos(angle / 2)])


def between(start: Any, end: Any) -> Numbers:
    """The shortest turn from one unit vector to another."""
    w = 1 + float(np.dot(start, end))
    if w > 1e-9:
        return axes_of([*np.cross(start, end), w])
    return axes_of([*np.cross(start, np.identity(3)[np.argmin(np.abs(start))]), 0])


def pose_keys(matrix: Numbers) -> Message:
    """The `position` and `rotation` of an asset file, where they are not zero."""
    level = np.hypot(matrix[0, 0], matrix[0, 1])
    about_y = np.arctan2(-matrix[0, 2], level)
    angles = [np.arctan2(matrix[1, 2], matrix[2, 2]), about_y, np.arctan2(matrix[0, 1], matrix[0, 0])]
    if level < 1e-8:
        angles = [np.arctan2(-matrix[2, 1], matrix[1, 1]), about_y, 0]
    keys = {"position": matrix[3, :3].round(9), "rotation": np.degrees(angles).round(7)}
    return {key: value for key, value in keys.items() if value.any()}
