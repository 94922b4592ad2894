"""The still ground. The road runs along X at height 0, with the cliff behind it and the ravine towards +Z."""

from collections.abc import Callable

import numpy as np
from kit.shapes import Floats, Indices, Mesh, Y, ease, linear, loft, merged, noise, painted_sheet, ring, turn, unit
from numpy.typing import ArrayLike

ROAD_WIDTH, RIVER_LEVEL = 7.6, -24.4
#: Where the road is a shelf over a gully, along X.
SHELF = (-17.0, 9.0)

STRATA = np.array([0x8C705A, 0x9A8066, 0x7A5F4E, 0xA58E72, 0x86705F, 0x6F5A4C, 0x94745A])
ROAD, SCREE, GRASS, PINE, RIVER = 0xB09F84, 0x776C60, 0x5F6B38, 0x2C452B, 0x3A7B8C

#: The ravine's cross-section from the plateau to the far rim: Z and Y, the same in the gully, the rows of triangles
#: up to the next line, and the depth of the relief.
SECTION = np.array(
    [
        (-160, 46, -160, 46, 6, 5),
        (-22, 33, -22, 33, 6, 2),
        (-9, 29, -9, 29, 64, 2.2),
        (-2.6, 3, -2.6, 3, 8, 1.3),
        (-0.8, 0, -0.8, 0, 8, 0),
        (ROAD_WIDTH, 0, -0.2, 0, 4, 0),
        (ROAD_WIDTH - 0.1, -1.3, -0.5, -1.3, 24, 0.8),
        (8.4, -8, 1.6, -8, 6, 1.3),
        (11, -9.8, 4, -9.4, 14, 0.5),
        (15, -11.5, 12, -11.4, 10, 0.4),
        (21, -12, 21, -11.8, 10, 0.4),
        (32, -20, 32, -20, 8, 0.5),
        (42, -24, 42, -24, 3, 0.3),
        (48, -26, 48, -26, 3, 0.3),
        (56, -23.5, 56, -23.5, 8, 0.5),
        (76, -13, 76, -13, 32, 2),
        (86, 14, 86, 14, 6, 3),
        (220, 24, 220, 24, 0, 5),
    ]
)


def bend(x: ArrayLike) -> Floats:
    """How far along Z the whole ravine has swung aside: it comes round a headland, and then runs straight."""
    beyond = np.maximum(-22 - np.asarray(x, dtype=float), 0)
    curved = np.minimum(beyond, 44)
    return np.asarray(-curved * (2 * beyond - curved) / 150)


def _stations() -> Floats:
    """Places along X: close together near the action, and ever wider apart beyond it."""
    beyond = np.cumsum(0.5 * 1.024 ** np.arange(140))
    return np.concatenate([-30 - beyond[::-1], np.arange(-30, 22.1, 0.5), 22 + beyond[2:48:3]])


def _blocks(x: Floats, row: Floats) -> tuple[Indices, Floats, Floats]:
    """Rock in beds, jointed into blocks: each point's bed, and how far its bed and its block stand out, -1 to 1."""
    random = np.random.default_rng(4)
    bed = np.cumsum(random.random(row.shape[1]) < 0.3)[row.astype(int)]
    length, start, proud = random.random((3, bed.max() + 1))[:, bed]
    block = np.floor(x / (2 + 4 * length) + start * 9 + 0.3 * noise(x / 3, row / 4, 1))
    return bed, 2 * proud - 1, noise(block, bed * 1.0, 2)


def _smooth_shape(x: Floats, row: Floats, knots: Floats) -> tuple[Floats, Floats]:
    """Z and Y with no relief. The gully ends sheer at the road, and opens out lower down."""
    plain_z, plain_y, gully_z, gully_y = (np.interp(row, knots, column) for column in SECTION.T[:4])
    inside = np.minimum(x - SHELF[0], SHELF[1] - x)
    gully = ease((inside - plain_y * 0.55) / (0.5 + 0.4 * np.abs(plain_y)), 0, 1)
    return plain_z + (gully_z - plain_z) * gully, plain_y + (gully_y - plain_y) * gully


def _cover(x: Floats, y: Floats, z: Floats) -> Floats:
    """The colour of ground that is not bare rock: road, scree or grass."""
    lush = ease(noise(x / 7, z / 5, 9) + 0.4 * noise(x / 1.5, z / 1.5, 10) + np.abs(y + 2) / 3 - 3.9, -0.3, 0.3)
    slope = linear(SCREE) + (linear(GRASS) - linear(SCREE)) * lush[..., None]
    slope *= (1 + 0.18 * noise(x / 1.6, z / 9, 11) + 0.22 * noise(x * 2, z * 1.3, 12))[..., None]
    return np.where((np.abs(y) < 0.1)[..., None], linear(ROAD) * 0.85, slope)


def ground(bend: Callable[[ArrayLike], Floats] = bend) -> Mesh:
    knots = np.concatenate([[0], np.cumsum(SECTION[:-1, 4])])
    x, row = np.meshgrid(_stations(), np.arange(knots[-1] + 1), indexing="ij")
    z, y = _smooth_shape(x, row, knots)
    outward = unit(np.stack([x * 0, np.gradient(z, axis=1), -np.gradient(y, axis=1)], axis=-1))
    rocky = ease(outward[..., 1], 0.8, 0.6) * (np.abs(y) > 0.1)

    bed, bed_out, block_out = _blocks(x, row)
    buttresses = 1 - 2.8 * np.abs(noise(x / 10, y / 40 + z / 40, 3))
    relief = 0.8 * buttresses - 0.3 + rocky * 0.3 * (bed_out + block_out) + 0.2 * noise(x / 1.3, row / 2, 4)
    depth = np.interp(row, knots, SECTION[:, 5])
    points = np.stack([x, y, z], axis=-1) + outward * (depth * relief)[..., None]
    points[..., 1] += ease(y, 10, 40) * 9 * noise(x / 45, z / 60, 6) + 0.4 * depth * noise(x / 8, row / 20, 7)
    points[..., 2] += 0.3 * (noise(x / 1.7, x * 0, 5) + 0.5) * ease(z, 5, ROAD_WIDTH)
    points[..., 2] += bend(x) - np.maximum(-x - 200, 0) ** 2 / 900

    stains = 1 + 0.2 * block_out + 0.22 * noise(x / 0.9, y / 9, 8) + 0.1 * noise(x * 2, row, 13)
    rock, cover = linear(STRATA[bed % len(STRATA)]) * stains[..., None], _cover(x, y, z)
    tints = cover + (rock - cover) * rocky[..., None]
    return painted_sheet(points, tints)


def boulder(radius: float, random: np.random.Generator) -> Mesh:
    rings = [ring(y, width, width * 0.8, sides=5) for y, width in ((-0.6, 0.6), (0, 1), (0.6, 0.55))]
    mesh = loft(
        [(points + random.uniform(-0.2, 0.2, points.shape)) * radius for points in rings], random.choice(STRATA)
    )
    return mesh.placed((0, 0, 0), turn(random.normal(size=3), random.uniform(0, 180)))


def _pine(place: ArrayLike, height: float) -> Mesh:
    tiers = (
        (-0.1, 0.03),
        (0.12, 0.03),
        (0.12, 0.24),
        (0.45, 0.09),
        (0.42, 0.18),
        (0.72, 0.05),
        (0.7, 0.11),
        (1, 0.004),
    )
    return loft([ring(y, radius, radius, sides=5) * height for y, radius in tiers], PINE).placed(place)


def dressing(terrain: Mesh, bend: Callable[[ArrayLike], Floats] = bend) -> Mesh:
    """The river, gravel, and pines and boulders that keep clear of where anyone falls."""
    random = np.random.default_rng(2)
    x, y, z = terrain.points.T
    clear = ((x < SHELF[0] - 9) | (x > SHELF[1] + 9) | (z > 42)) & (y > RIVER_LEVEL + 0.3)
    wooded = clear & ((y < -14.5) | ((y > 13) & (z - bend(x) > 60)))
    # Points lie thinner in the distance, so more of those are drawn.
    chance = np.hypot(x[wooded], 30)
    meadow = random.choice(terrain.points[wooded], 700, p=chance / chance.sum())
    rubble = random.choice(terrain.points[clear & (y < -9.5)], 400)
    gravel = random.choice(terrain.points[~clear & (y < -9.5) & (z < 30)], 900)
    water = np.array([(-700, 0, -700), (-700, 0, 70), (70, 0, 70), (70, 0, -700)]) + RIVER_LEVEL * Y
    return merged(
        [
            loft([water - Y, water], RIVER),
            *(_pine(place, random.uniform(3.5, 7.5)) for place in meadow),
            *(boulder(0.3 + 1.2 * random.random() ** 3, random).placed(place) for place in rubble),
            *(
                boulder(random.uniform(0.07, 0.2), random).placed(place + random.normal(size=3) * 0.1)
                for place in gravel
            ),
        ]
    )
