"""The shelf of slabs, and how they crack off and come down, keyed as an animator would deliver them."""

import numpy as np
from kit.gltf import Glb
from kit.shapes import Floats, Mesh, X, Y, Z, ease, loft, noise, turn, unit
from ravine import ROAD, ROAD_WIDTH, SHELF, STRATA, boulder, gully_height

#: Seconds: the shelf cracks under the head of the column and then back along it, and all is at rest by the end.
FIRST_CRACK, LAST_CRACK, END = 0.6, 2.1, 7.0
KEYS_PER_SECOND, STEPS_PER_KEY = 48, 5
GRAVITY = 9.81


def _clipped(outline: Floats, point: Floats, normal: Floats) -> Floats:
    """The part of a convex outline that lies behind a plane."""
    heights = (outline - point) @ normal
    kept = []
    for a, b, above_a, above_b in zip(outline, np.roll(outline, -1, 0), heights, np.roll(heights, -1), strict=True):
        if above_a <= 0:
            kept.append(a)
        if above_a * above_b < 0:
            kept.append(a + (b - a) * above_a / (above_a - above_b))
    return np.array(kept)


def _outlines(random: np.random.Generator) -> list[Floats]:
    """Voronoi cells that tile the shelf, and reach a little into the rock around it."""
    start, end = SHELF[0] - 0.1, SHELF[1] + 0.1
    whole = np.array([(start, 0, -0.4), (start, 0, ROAD_WIDTH), (end, 0, ROAD_WIDTH), (end, 0, -0.4)])
    places = [(x + 0.9 * side, 0, 3.7 + 2 * side) for x in np.linspace(start + 1.8, end - 1.8, 8) for side in (-1, 1)]
    seeds = np.array(places) + random.uniform(-0.9, 0.9, (len(places), 3)) * (X + Z)
    outlines = []
    for index, seed in enumerate(seeds):
        outline = whole
        for other in np.delete(seeds, index, axis=0):
            outline = _clipped(outline, (seed + other) / 2, other - seed)
        outlines.append(outline)
    return outlines


def _ragged(outline: Floats) -> Floats:
    """The outline cut into short lengths and bent by noise, which its neighbours share, so that they still fit."""
    edges = zip(outline, np.roll(outline, -1, 0), strict=True)
    rim = np.concatenate([np.linspace(a, b, int(np.linalg.norm(b - a)) + 1, endpoint=False) for a, b in edges])
    x, _, z = rim.T
    inside = ease(np.minimum(np.minimum(x - SHELF[0], SHELF[1] - x), z), 0, 1)
    bends = np.column_stack([noise(x / 1.1, z / 1.1, 1), x * 0, noise(x / 1.1, z / 1.1, 2) + z / ROAD_WIDTH])
    return np.asarray(rim + 0.38 * bends * inside[:, None])


def _slab(outline: Floats, random: np.random.Generator) -> Mesh:
    """A closed rock of a few beds with the road on top, thickest at the cliff."""
    middle, rim = outline.mean(axis=0), _ragged(outline)
    hub = middle + unit(rim - middle) * 0.4
    thickness = np.interp(rim[:, 2], (0, ROAD_WIDTH), (3.4, 2))[:, None] * random.uniform(0.85, 1.15)
    rings = [hub - Y * thickness.mean() * 1.15, rim, hub]
    for share, size in ((0.2, 0.98), (0.26, 0.9), (0.55, 0.93), (0.62, 0.8), (0.95, 0.72)):
        rough = random.uniform(-0.15, 0.15, rim.shape) * (1, 0.5, 1)
        rings.insert(1, middle + (rim - middle) * size - Y * thickness * share + rough)
    mesh = loft(rings, 0)
    bed = mesh.triangles.min(axis=1) // len(rim)
    mesh.colors = np.where(mesh.centers()[:, 1] > -1e-6, ROAD, STRATA[bed % len(STRATA)])
    x, y, z = mesh.points.T
    mesh.tints = (0.82 + 0.18 * noise(x / 2.5 + y, z / 2.5, 3))[:, None].repeat(3, axis=1)
    return mesh


def _fall(start: Floats, release: float, push: Floats, spin: Floats, clearance: float) -> tuple[Floats, Floats]:
    """Places and rotations at every key.

    A rock lurches out, gaining the velocity `push` and `spin` (degrees a second), and grinds down the cliff until it
    falls free. Once its centre is within `clearance` of the scree it ploughs in, and friction brings it to rest.
    """
    step = 1 / (KEYS_PER_SECOND * STEPS_PER_KEY)
    place, velocity, rotation = start, np.zeros(3), np.eye(3)
    since = np.arange(round(END / step) + 1) * step - release
    looseness, weight = ease(since, 0, 0.6), 0.42 * ease(since, 0, 0.35) + 0.58 * ease(since, 0.7, 1.4)
    turning, loose, landed = 0.0, 0.0, False
    places, rotations = [], []
    for index, looser in enumerate(looseness.tolist()):
        if index % STEPS_PER_KEY == 0:
            places.append(place)
            rotations.append(rotation)
        landed = landed or place[1] < gully_height(place[2]) + clearance
        if landed:
            slope = (gully_height(place[2] + 1) - gully_height(place[2] - 1)) / 2
            normal = (Y - Z * slope) / np.hypot(1, slope)
            velocity = velocity - normal * (velocity @ normal) * 11 * step
            speed = float(np.linalg.norm(velocity))
            velocity = velocity * max(0, 1 - 16 * step / max(speed, 1e-9))
            turning = min(turning * (1 - 2.5 * step), speed)
        else:
            velocity = velocity - Y * GRAVITY * weight[index] * step + push * (looser - loose)
            turning = loose = looser
        place = place + velocity * step
        if turning > 0:
            rotation = turn(spin, float(np.linalg.norm(spin)) * turning * step) @ rotation
    return np.array(places), np.array(rotations)


def _add_rock(glb: Glb, name: str, mesh: Mesh, fall: tuple[Floats, Floats]) -> None:
    places, rotations = fall
    node = glb.add_mesh(name, mesh, places[0])
    glb.animate(node, np.arange(len(places)) / KEYS_PER_SECOND, places, rotations)


def add_collapse(glb: Glb) -> None:
    """Adds the slabs, and the chips that spill from between them."""
    random = np.random.default_rng(5)
    for index, outline in enumerate(_outlines(random)):
        mesh = _slab(outline, random)
        center = mesh.points.mean(axis=0)
        outer = center[2] / ROAD_WIDTH
        # Outer slabs go first and farthest, so that slabs part in the air and none runs over another's load.
        release = float(np.interp(center[0], SHELF, (LAST_CRACK, FIRST_CRACK))) + 0.25 * (0.7 - outer)
        release += random.uniform(-0.07, 0.07)
        push = Z * (1.1 + 1.1 * outer + random.uniform(-0.15, 0.15)) + X * (random.uniform(-0.25, 0.25))
        spin = X * (17 + 12 * outer) + random.uniform(-1, 1, 3) * (8, 4, 7) - Z * 5
        _add_rock(glb, f"slab_{index:02}", mesh.placed(-center), _fall(center, release, push, spin, 1.3))
        for chip in range(6):
            radius = 0.1 + 0.4 * random.random() ** 2
            start = center + (random.choice(outline) - center) * 0.7 * (X + Z)
            thrown = push + random.normal(size=3) * 1.4 * (X + Z) + Z
            fall = _fall(
                start, release - random.uniform(0, 0.5), thrown, random.normal(size=3) * 160, 0.85 + radius / 2
            )
            _add_rock(glb, f"chip_{index:02}_{chip}", boulder(radius, random), fall)
