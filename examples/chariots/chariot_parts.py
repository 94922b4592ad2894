"""The rigid parts of a chariot, each about its own origin. The chariot faces +Z."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from kit.gltf import Glb
from kit.shapes import Floats, Mesh, X, Y, Z, hoop, lathed, loft, merged, ring, sheet, tube, turn, unit

RED, BLUE = 0xB81E1A, 0x1F56A8
WOOD, PALE_WOOD, DARK_WOOD, BRASS, IRON, IVORY = 0x8A5A30, 0xB98C55, 0x4A2E1E, 0xE2B04A, 0x45464B, 0xF0E6CE

#: The height of the floor's top above the axle, and the thickness of floor and walls.
FLOOR, THICKNESS = 0.1, 0.04
#: The left half of the wall from back to front: X and Z of its outside, and the height of its top.
HALF_WALL = np.array([(0.65, -0.4, 0.28), (0.65, 0.1, 0.7), (0.56, 0.38, 0.82), (0.26, 0.55, 0.85)])
POLE_TIP = np.array([0, 0.75, 2.55])


def _wall() -> tuple[Floats, Floats, Floats]:
    """From the right rear corner round the front: the wall's outside and inside at height 0, and the way to its top."""
    x, z, height = np.concatenate([HALF_WALL * (-1, 1, 1), HALF_WALL[::-1]]).T
    outside = np.column_stack([x, x * 0, z])
    normals = np.cross(unit(np.diff(outside, axis=0)), Y)
    before, after = np.concatenate([normals[:1], normals]), np.concatenate([normals, normals[-1:]])
    mitres = (before + after) / (1 + (before * after).sum(axis=1, keepdims=True))
    return outside, outside - mitres * THICKNESS, Y * height[:, None]


def cab_shell() -> Mesh:
    """The floor and walls as one closed surface."""
    outside, inside, top = _wall()
    rows = [outside + Y * (FLOOR - THICKNESS), outside + top, inside + top, inside + Y * FLOOR]
    grid = np.arange(4 * len(outside)).reshape(4, -1)
    underside, floor, rear_edge = grid[0, ::-1], grid[3], grid[[0, 3, 3, 0], [0, 0, -1, -1]]
    faces = [underside, floor, rear_edge, grid[::-1, -1], grid[:, 0]]
    fans = [(face[0], face[i], face[i + 1]) for face in faces for i in range(1, len(face) - 1)]
    triangles = np.concatenate([sheet(grid), fans])
    return Mesh(np.concatenate(rows), triangles, np.full(len(triangles), WOOD))


def _paintwork(color: int) -> list[Mesh]:
    """A panel with a stripe on each face of the wall, ribs between them, and a sun on the front."""
    outside, _, top = _wall()
    feet, tops = outside + Y * (FLOOR - THICKNESS), outside + top
    meshes = [tube([foot, head], 0.016, BRASS, sides=4) for foot, head in zip(feet, tops, strict=True)]
    for low, high, proud, paint in ((0.1, 1, 0.004, color), (0.78, 0.86, 0.008, IVORY), (0, 0.1, 0.01, BRASS)):
        edges = np.stack([feet + (tops - feet) * share for share in (low, high)], axis=1)
        for (a, b), (d, c) in pairwise(edges):
            panel = np.array([a, d, c, b])
            meshes.append(loft([panel, panel + unit(np.cross(d - a, Y)) * proud], paint))
    rays = ring(0, 1, 1, sides=16) * np.tile((0.19, 0.1), 8)[:, None]
    sun = merged([loft([rays * 0.01, rays, rays * 0.01 + Y * 0.03], BRASS), lathed(((0, 0.08), (0.05, 0.04)), IVORY)])
    return [*meshes, sun.placed((0, 0.4, 0.558), turn(X, 90))]


def cab(color: int) -> Mesh:
    """About the middle of the axle."""
    shell = cab_shell()
    shell.colors = np.where(np.isclose(shell.centers()[:, 1], FLOOR), PALE_WOOD, WOOD)
    outside, inside, top = _wall()
    rail = (outside + inside) / 2 + top
    handles = [np.array([(x, 0.1, -0.4), (x, 0.5, -0.4), (x, 0.64, -0.28), (x, 0.7, 0.1)]) for x in rail[[0, -1], 0]]
    bearers = [tube([(x, 0.03, -0.38), (x, 0.03, 0.42)], 0.042, DARK_WOOD, sides=4) for x in (-0.45, 0, 0.45)]
    return merged(
        [
            shell,
            *_paintwork(color),
            tube(rail, 0.032, BRASS, across=Y),
            *(tube(handle, 0.018, BRASS) for handle in handles),
            *bearers,
            tube([X * -0.92, X * 0.92], 0.04, DARK_WOOD, sides=8, across=Y),
        ]
    )


def wheel() -> Mesh:
    """About its centre, with the axle along X. One length of the rim and its spoke are white, to show it turning."""

    def band(inner: float, outer: float, half_width: float, color: int) -> Mesh:
        corners = ((-half_width, inner), (-half_width, outer), (half_width, outer), (half_width, inner))
        return hoop([ring(y, radius, radius, sides=24) for y, radius in corners], color)

    rim = band(0.42, 0.482, 0.033, WOOD)
    rim.colors = np.where(unit(rim.centers())[:, 2] > np.cos(np.radians(22.5)), IVORY, WOOD)
    hub = lathed(((-0.11, 0.05), (-0.05, 0.065), (-0.035, 0.095), (0.035, 0.095), (0.05, 0.065), (0.11, 0.05)), BRASS)
    spokes = [
        tube(np.outer((0.06, 0.16, 0.43), turn(Y, 60 * i) @ Z), (0.022, 0.03, 0.018), WOOD if i else IVORY, across=Y)
        for i in range(6)
    ]
    return merged([band(0.482, 0.5, 0.035, IRON), rim, hub, *spokes]).placed((0, 0, 0), turn(Z, 90))


def pole() -> Mesh:
    """From its rear end."""
    length = float(np.linalg.norm(POLE_TIP))
    bands = [lathed(((y - 0.04, 0.048), (y + 0.04, 0.048)), BRASS) for y in length * np.array([0.2, 0.5, 0.8])]
    finial = ((-0.1, 0.045), (0, 0.05), (0.02, 0.028), (0.07, 0.07), (0.12, 0.06), (0.16, 0.025), (0.26, 0.003))
    upright = merged([lathed(((0, 0.043), (length, 0.038)), WOOD), *bands, lathed(finial, BRASS).placed(Y * length)])
    return upright.placed((0, 0, 0), turn(X, np.degrees(np.arctan2(POLE_TIP[2], POLE_TIP[1]))))


def yoke() -> Mesh:
    """About its middle, along X."""
    meshes = [tube([X * -0.71, X * 0.71], 0.035, WOOD, sides=8, across=Y)]
    meshes.append(tube([X * -0.07, X * 0.07], 0.048, DARK_WOOD, sides=8, across=Y))
    arch = np.array([(-0.17, -0.17, 0), (-0.11, -0.06, 0), (0, -0.02, 0), (0.11, -0.06, 0), (0.17, -0.17, 0)])
    knob = lathed(((0.02, 0.02), (0.07, 0.014), (0.1, 0.035), (0.14, 0.008)), BRASS, 6)
    for side in (-1, 1):
        saddle = tube(arch, (0.015, 0.03, 0.036, 0.03, 0.015), DARK_WOOD, across=Z)
        saddle.points *= (1, 1, 2)
        meshes += [mesh.placed(X * 0.52 * side) for mesh in (saddle, knob)]
        meshes.append(tube(np.outer((0.68, 0.72, 0.75), X * side), (0.038, 0.052, 0.025), BRASS, sides=8, across=Y))
    return merged(meshes)


def flag(color: int) -> Mesh:
    """From the foot of its staff, with the pennant trailing to -Z."""
    rings = []
    for share in np.linspace(0, 1, 11):
        half = 0.2 - 0.17 * share**1.3
        middle = np.array([0.07 * share**0.5 * np.sin(10 * share), 2.13 + 0.025 * np.sin(7 * share), -0.7 * share])
        rings.append(middle + np.array([(0.004, half, 0), (0.004, -half, 0), (-0.004, -half, 0), (-0.004, half, 0)]))
    pennant = loft(rings, color)
    pennant.colors = np.where(np.abs(pennant.centers()[:, 2] + 0.175) < 0.035, IVORY, color)
    tip = lathed(((2.33, 0.018), (2.36, 0.036), (2.4, 0.006)), BRASS, 6)
    return merged([lathed(((0, 0.018), (2.34, 0.018)), DARK_WOOD, 6), tip, pennant])


def _write_obj(path: Path, mesh: Mesh) -> None:
    lines = [f"v {x:.4f} {y:.4f} {z:.4f}" for x, y, z in mesh.points]
    lines += [f"f {a} {b} {c}" for a, b, c in mesh.triangles + 1]
    path.write_text("\n".join([f"o {path.stem}", *lines, ""]))


def write_chariot_parts(folder: Path, color: int = RED, suffix: str = "") -> None:
    """Writes each part to its own file. The cab and the flag take `color`, and their files' names end in `suffix`."""
    parts = {f"cab{suffix}": cab(color), f"flag{suffix}": flag(color), "wheel": wheel(), "pole": pole(), "yoke": yoke()}
    for name, mesh in parts.items():
        glb = Glb()
        glb.add_mesh(name, mesh)
        glb.write(folder / f"{name}.glb")
    _write_obj(folder / "cab_shell.obj", cab_shell())
