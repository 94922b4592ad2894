"""Coloured triangle meshes, rotations and noise: what the examples' models are made of."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

X, Y, Z = np.eye(3)


@dataclass
class Mesh:
    points: Floats
    #: Counter-clockwise, seen from outside.
    triangles: Indices
    #: One for each triangle, as 0xRRGGBB in sRGB.
    colors: Indices
    #: Linear red, green and blue for each point, which multiply the colours of its triangles.
    tints: Floats | None = None

    def centers(self) -> Floats:
        return np.asarray(self.points[self.triangles].mean(axis=1))

    def placed(self, position: ArrayLike, rotation: Floats | None = None) -> "Mesh":
        points = self.points if rotation is None else self.points @ rotation.T
        return Mesh(points + np.asarray(position, dtype=float), self.triangles, self.colors, self.tints)


def linear(colors: ArrayLike) -> Floats:
    """Linear red, green and blue from 0xRRGGBB in sRGB."""
    srgb = (np.asarray(colors)[..., None] >> np.array([16, 8, 0]) & 255) / 255
    return np.asarray(np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def turn(axis: Floats, degrees: float) -> Floats:
    """The matrix of a right-handed turn."""
    skew = np.cross(np.eye(3), unit(axis))
    angle = np.radians(degrees)
    return np.asarray(np.eye(3) + np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew)


def ease(value: ArrayLike, start: float, end: float) -> Floats:
    """Rises smoothly from 0 at `start` to 1 at `end`."""
    share = np.clip((np.asarray(value, dtype=float) - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def noise(x: Floats, y: Floats, seed: int) -> Floats:
    """Smooth noise from -1 to 1, with features about one unit across."""
    table = np.random.default_rng(seed).uniform(-1, 1, (64, 64))
    i, j = np.floor(x).astype(int), np.floor(y).astype(int)
    u, v = ease(x - i, 0, 1), ease(y - j, 0, 1)
    near, far = (table[i % 64, row % 64] * (1 - u) + table[(i + 1) % 64, row % 64] * u for row in (j, j + 1))
    return np.asarray(near * (1 - v) + far * v)


def merged(meshes: Sequence[Mesh]) -> Mesh:
    tints = [np.ones_like(mesh.points) if mesh.tints is None else mesh.tints for mesh in meshes]
    starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes)])
    return Mesh(
        np.concatenate([mesh.points for mesh in meshes]),
        np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)]),
        np.concatenate([mesh.colors for mesh in meshes]),
        np.concatenate(tints) if any(mesh.tints is not None for mesh in meshes) else None,
    )


def sheet(grid: Indices) -> Indices:
    """Two triangles for each cell of a grid of point numbers."""
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def painted_sheet(points: Floats, tints: Floats) -> Mesh:
    """From a grid of points, and one of their tints."""
    triangles = sheet(np.arange(points.size // 3).reshape(points.shape[:2]))
    return Mesh(points.reshape(-1, 3), triangles, np.full(len(triangles), 0xFFFFFF), tints.reshape(-1, 3))


def ring(y: float, width: float, depth: float, z: float = 0, *, sides: int = 6) -> Floats:
    """A level ellipse with those half-axes."""
    angles = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    return np.stack([width * np.sin(angles), np.full(sides, y), z + depth * np.cos(angles)], axis=1)


def loft(rings: Sequence[Floats], color: int) -> Mesh:
    """A closed solid through convex rings, from the bottom up, each counter-clockwise seen from above."""
    grid = np.arange(len(rings) * len(rings[0])).reshape(len(rings), -1)
    caps = [(end[0], end[i], end[i + 1]) for end in (grid[0, ::-1], grid[-1]) for i in range(1, len(end) - 1)]
    triangles = np.concatenate([sheet(np.column_stack([grid, grid[:, 0]])), caps])
    return Mesh(np.concatenate(rings), triangles, np.full(len(triangles), color))


def lathed(profile: Sequence[tuple[float, float]], color: int, sides: int = 8) -> Mesh:
    """A closed solid about the Y axis, from heights and radii."""
    return loft([ring(y, radius, radius, sides=sides) for y, radius in profile], color)


def hoop(rings: Sequence[Floats], color: int) -> Mesh:
    """As `loft`, but with no ends: the last ring is joined to the first."""
    grid = np.arange(len(rings) * len(rings[0])).reshape(len(rings), -1)
    triangles = sheet(np.pad(grid, (0, 1), mode="wrap"))
    return Mesh(np.concatenate(rings), triangles, np.full(len(triangles), color))


def tube(path: ArrayLike, radii: ArrayLike, color: int, *, sides: int = 6, across: Floats = X) -> Mesh:
    """A closed rod through points, with one radius or one for each. It must nowhere run along `across`."""
    points = np.asarray(path, dtype=float)
    rings = []
    for point, onward, radius in zip(
        points, unit(np.gradient(points, axis=0)), np.broadcast_to(radii, len(points)), strict=True
    ):
        aside = unit(across - onward * (across @ onward))
        rings.append(point + ring(0, radius, radius, sides=sides) @ np.array([aside, onward, np.cross(aside, onward)]))
    return loft(rings, color)
