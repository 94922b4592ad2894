"""The stretch of road that juts out over the gully, whole, as a modeller would deliver it."""

import numpy as np
from kit.shapes import Mesh, ease, linear, loft, merged, noise, sheet

from ledge.terrain import ROAD, ROAD_WIDTH, SHELF, STRATA

#: Its cross-section from the back, which is inside the cliff, round by the underside: Z, Y and the rows up to the next.
SECTION = np.array(
    [(-2.4, 0, 4), (-2.4, -3.9, 14), (3.6, -3, 8), (ROAD_WIDTH - 0.5, -1.7, 8), (ROAD_WIDTH, 0, 22), (-2.4, 0, 0)]
)


def shelf() -> Mesh:
    """A closed rock with the road on top. Its ends reach a little into the ground on either side."""
    knots = np.concatenate([[0], np.cumsum(SECTION[:-1, 2])])
    x, row = np.meshgrid(np.linspace(SHELF[0] - 0.3, SHELF[1] + 0.3, 81), np.arange(knots[-1]), indexing="ij")
    z, y = (np.interp(row, knots, column) for column in SECTION.T[:2])
    is_road = y == 0
    inside = ease(np.minimum(x - SHELF[0], SHELF[1] - x), 0, 1.5)
    bed = np.floor(-y * 2.3 + 0.4 * noise(x / 4, y, 1)).astype(int)
    y = y + inside * ease(-y, 0.5, 2.5) * (0.35 * noise(x / 2.6, z / 2, 2) + 0.15 * noise(x / 0.8, z / 0.8, 3))
    z = z + ease(z, 5, ROAD_WIDTH) * (
        0.3 * (noise(x / 1.7, x * 0, 5) + 0.5) + inside * ~is_road * 0.2 * noise(x / 1.4, bed * 1.0, 4)
    )
    # A hair lower than the road that it overlaps, so that the two do not flicker.
    mesh = loft(list(np.stack([x, y - 0.004, z], axis=-1)), 0xFFFFFF)
    rock = linear(STRATA[bed % len(STRATA)]) * (1 + 0.2 * noise(x / 0.9, y / 3, 8))[..., None]
    road = linear(ROAD) * (0.85 + 0.06 * noise(x / 2.5, z / 1.2, 3))[..., None]
    mesh.tints = np.where(is_road[..., None], road, rock).reshape(-1, 3)
    return mesh


def seams() -> Mesh:
    """Old joints in the rock, which cross the road askew."""
    joints = []
    for x, skew, lean in ((-12.5, 0.25, 0.1), (-7.5, -0.2, -0.15), (-2, 0.15, 0.1), (3.5, -0.25, 0.05)):
        points = np.array([(x + skew * (z - 3) + lean * y, y, z) for y in (-6, 1) for z in (-3, 10)])
        joints.append(Mesh(points, sheet(np.arange(4).reshape(2, 2)), np.zeros(2, dtype=int)))
    return merged(joints)
