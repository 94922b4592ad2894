"""Small meshes as OBJ text, and the points that the program gives back."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray
from project import Project

BOX_FACES = ((0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6))


def obj(name: str, points: ArrayLike, faces: ArrayLike) -> str:
    """One object, whose faces count from 0. Several may be joined."""
    rows = np.asarray(points, dtype=float).tolist()
    lines = [f"o {name}", *(f"v {x} {y} {z}" for x, y, z in rows)]
    lines += ["f " + " ".join(map(str, face)) for face in (np.asarray(faces) - len(rows)).tolist()]
    return "\n".join(lines) + "\n"


def box_corners(low: ArrayLike, high: ArrayLike) -> NDArray[np.float64]:
    """In the order that BOX_FACES expects."""
    return np.where([[i & 1, i & 2, i & 4] for i in range(8)], np.asarray(high, dtype=float), low)


def box(name: str, low: ArrayLike, high: ArrayLike) -> str:
    return obj(name, box_corners(low, high), BOX_FACES)


def points_of(text: bytes) -> NDArray[np.float64]:
    return np.array(re.findall(rb"^v (\S+) (\S+) (\S+)", text, re.MULTILINE), dtype=float)


def motion(project: Project, source: str, first: int, last: int, *flags: str) -> NDArray[np.float64]:
    """The points of a take or a file, by frame."""
    start = ("export", source, "-o") if ".toml" in source else ("convert", source)
    project.run(*start, "motion/#.obj", f"--frames={first}-{last}", *flags)
    return np.array([points_of(project.read(f"motion/{frame}.obj")) for frame in range(first, last + 1)])
