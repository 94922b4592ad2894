"""An octopus as three departments would deliver it: an animated rig, a skin at rest, and a triangle for each sucker."""

from pathlib import Path

import numpy as np
from kit.gltf import Glb, write_meshes
from kit.shapes import Floats, Mesh, X, Y, Z, ease, hoop, lathed, linear, loft, merged, noise, ring, turn

ARMS = 8
JOINTS = 24
LENGTH = 1.15
#: From the middle of the body to the root of an arm.
HUB = 0.1
SECONDS = 5
RED, PALE, DARK = 0xC2452D, 0xF3C9A8, 0x6E1F1B

SHARES = np.linspace(0, 1, JOINTS)


def radius(share: Floats) -> Floats:
    return np.asarray(0.008 + 0.044 * (1 - share) ** 1.15)


def heading(arm: int) -> Floats:
    """At rest an arm lies straight along the Z of this."""
    return turn(Y, 360 * (arm + 0.5) / ARMS)


def arm_mesh(arm: int, plumpness: float, rings: int, sides: int) -> Mesh:
    shares = np.linspace(0, 1, rings)
    widths = plumpness * radius(shares) * np.sqrt(np.minimum(1, 0.15 + 60 * (1 - shares)))
    tube = loft([ring(HUB + LENGTH * s, r, r, sides=sides) for s, r in zip(shares, widths, strict=True)], 0xFFFFFF)
    mesh = tube.placed((0, 0, 0), turn(X, 90))
    x, y, z = mesh.points.T
    spots = ease(noise(70 * x + 9 * arm, 40 * z, 3), 0.1, 0.6)[:, None]
    under = ease(-y / np.hypot(x, y), 0.1, 0.6)[:, None]
    mesh.tints = (linear(RED) + 0.6 * spots * (linear(DARK) - linear(RED))) * (1 - under) + linear(PALE) * under
    return mesh.placed((0, 0, 0), heading(arm))


def sucker_triangles(arm: int) -> Mesh:
    """Two staggered rows on the underside, which shrink towards the tip."""
    corners: list[Floats] = []
    share, side = 0.12, 1
    while share < 0.97:
        thickness = float(radius(np.array(share)))
        size = 0.75 * thickness
        frame = turn(Z, 180 + 27 * side)
        mouth = ring(thickness + 0.35 * size, size / 2, size / 2, sides=3)
        corners.extend(mouth @ frame.T + Z * (HUB + LENGTH * share))
        share, side = share + 0.62 * size / LENGTH, -side
    count = len(corners) // 3
    triangles = Mesh(np.array(corners), np.arange(3 * count).reshape(-1, 3), np.full(count, PALE))
    return triangles.placed((0, 0, 0), heading(arm))


def sucker_model() -> Mesh:
    profile = [(-0.1, 0.42), (0.12, 0.3), (0.26, 0.5), (0.33, 0.46), (0.33, 0.33), (0.2, 0.12)]
    mesh = lathed(profile, 0xFFFFFF, sides=10)
    mesh.tints = np.repeat(linear([PALE, PALE, 0xFFEBD6, 0xFFEBD6, 0xE79A86, 0xA8453C]), 10, axis=0)
    return mesh


def head() -> Mesh:
    heights = np.linspace(-0.07, 0.2, 14)
    widths = np.interp(heights, [-0.07, -0.04, 0.01, 0.08, 0.14, 0.2], [0.06, 0.15, 0.165, 0.12, 0.11, 0.07])
    brow = lathed(list(zip(heights, widths, strict=True)), RED, sides=28)
    arc = np.linspace(0.03, np.pi - 0.03, 20)
    bulb = lathed([(-0.24 * np.cos(a), 0.165 * np.sin(a) * (1 - 0.18 * np.cos(a))) for a in arc], RED, sides=28)
    eyes = []
    for side in (1, -1):
        for size, out, color in ((0.042, 0.1, 0xE9C46A), (0.024, 0.125, 0x15110F)):
            ball = lathed([(-size * np.cos(a), size * np.sin(a)) for a in arc], color, sides=16)
            eyes.append(ball.placed(turn(Y, 48 * side) @ Z * out + Y * 0.13))
    return merged([brow, bulb.placed((0, 0.27, -0.11), turn(X, -42)), *eyes])


def barrel() -> Mesh:
    """Lying across the octopus's way."""

    def girth(y: float) -> float:
        return 0.15 - 0.17 * y * y

    staves = lathed([(y, girth(y)) for y in np.linspace(-0.42, 0.42, 15)], 0x8A6238, sides=32)
    bands = []
    for y in (-0.34, -0.14, 0.14, 0.34):
        rims = ((y - 0.02, 0.002), (y + 0.02, 0.002), (y + 0.02, -0.01), (y - 0.02, -0.01))
        bands.append(hoop([ring(at, girth(at) + out, girth(at) + out, sides=32) for at, out in rims], 0x3B3F45))
    return merged([staves, *bands]).placed((0, 0.15, 0.68), turn(Z, 90))


def body_place(time: float) -> Floats:
    """It settles, hauls itself at the barrel, rears up, and drops again."""
    rise = 0.42 * (ease(time, 2.3, 3.5) - ease(time, 3.9, 4.7))
    return np.array([0, 0.27 - 0.08 * ease(time, 0, 0.9) + rise, 0.13 * ease(time, 1.1, 2.4)])


def arm_turns(arm: int, time: float) -> Floats:
    """Each joint's turn in the world. The animator pays no heed to the floor, the barrel or the other arms."""
    s, is_front = SHARES, arm in (0, ARMS - 1)
    phase = 2.4 * arm
    pitch = -42 * (1 - ease(s, 0.1, 0.5)) + 9 * np.sin(7 * s - 2.6 * time + phase) * ease(s, 0.1, 0.4)
    raised = 1 - ease(time - 0.35 * s, 0.1 + 0.25 * (arm % 3), 0.75 + 0.25 * (arm % 3))
    pitch += raised * (95 if is_front else 55) * ease(s, 0.0, 0.4)
    peeled = ease(time + 1.1 * s - 0.12 * (arm % 4), 3.0, 3.9) * (1 - ease(time - 0.3 * s, 3.9, 4.6))
    pitch += (peeled + 0.45 * raised) * (330 * ease(s, 0.35, 1.25) + 22 * ease(s, 0.1, 0.5))
    if is_front:
        pitch += (1 - raised) * (1 - peeled) * (48 * ease(s, 0, 0.2) - 85 * ease(s, 0.35, 0.8))
    swing = {1: 50, 2: -18, 5: 55, 6: -22}.get(arm, 0) * ease(time, 0.2, 1.2) * ease(s, 0.1, 0.5)
    curl = (0.3 if is_front else 1) * (1 - peeled) * (1 - raised) * 150 * np.sin(0.9 * time + phase) * ease(s, 0.6, 1.2)
    yaw = swing + curl + (5 if is_front else 17) * np.sin(6 * s - 2 * time + 1.7 * phase) * ease(s, 0.05, 0.4)
    return np.array([heading(arm) @ turn(Y, a) @ turn(X, -b) for a, b in zip(yaw, pitch, strict=True)])


def write_rig(path: Path) -> None:
    """Its arms wear slim stand-ins, so the flesh has room to squash."""
    glb = Glb()
    times = np.linspace(0, SECONDS + 0.25, 24 * SECONDS + 7)
    glb.begin_animation("haul")
    body = glb.add_node("body")
    glb.animate(body, times, np.array([body_place(t) for t in times]), np.tile(np.eye(3), (len(times), 1, 1)))
    glb.add_mesh("head", head(), parent=body)
    for arm in range(ARMS):
        places = (HUB + LENGTH * SHARES)[:, None] * (heading(arm) @ Z)
        turns = np.array([arm_turns(arm, t) for t in times]) @ heading(arm).T
        joints: dict[int, Floats] = {}
        node = body
        for i, place in enumerate(places):
            offset = place - places[i - 1] if i > 0 else place
            node = glb.add_node(f"arm{arm + 1}_{i + 1}", offset, node)
            joints[node] = place
            own = turns[:, i - 1].transpose(0, 2, 1) @ turns[:, i] if i > 0 else turns[:, i]
            glb.animate(node, times, np.tile(offset, (len(times), 1)), own)
        proxy = arm_mesh(arm, 0.8, 48, 8)
        along = (proxy.points @ heading(arm) @ Z - HUB) / LENGTH * (JOINTS - 1) - 0.5
        weights = np.maximum(0, 1 - np.abs(np.maximum(along, 0)[:, None] - np.arange(JOINTS)))
        glb.add_skinned(f"proxy_{arm + 1}", proxy, weights, joints)
    glb.write(path)


def write_creature(folder: Path) -> None:
    write_rig(folder / "rig.glb")
    write_meshes(folder / "skin.glb", {f"arm_{arm + 1}": arm_mesh(arm, 1, 110, 18) for arm in range(ARMS)})
    write_meshes(folder / "suckers.glb", {"suckers": merged([sucker_triangles(arm) for arm in range(ARMS)])})
    write_meshes(folder / "sucker.glb", {"cups": sucker_model()})
    write_meshes(folder / "barrel.glb", {"barrel": barrel()})
