"""An army of real rigs and captures on a real mountain, part of which drops away. Run it to write the shot."""

import subprocess
import sys
from pathlib import Path

import numpy as np

SCALE = 6
FRAMES = (1001, 1120)
DROP_FRAME = 1024
DEPTH = 25.0

# The rig, its height, and the clip and pace that it plays.
CAST = {
    "knight": ("rigs/knight.glb", "1.8", "Walking", 1.1),
    "horse": ("rigs/horse.glb", "2.1", "Walk", 1.3),
    "cmu": ("motion/cmu_02_01_walk.bvh", None, None, None),
    "accad": ("motion/accad_Male1_B3_Walk.bvh", None, None, None),
    "runner": ("motion/cmu_09_01_run.bvh", None, None, None),
}


def read_mountain(data):
    lines = (data / "meshes/terrain_mountain.obj").read_text().splitlines()
    points = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], dtype=float)
    return points, "\n".join(line for line in lines if line.startswith("f "))


def fallen(frame):
    """How far the loose part has dropped, in metres: freely, until it stops dead."""
    return min(DEPTH, 9.81 / 2 * (max(0, frame - DROP_FRAME) / 24) ** 2)


def write_ground(folder, data):
    points, faces = read_mountain(data)
    x, z = points[:, 0] * SCALE, points[:, 2] * SCALE
    loose = np.clip((48 - np.hypot(x - 10, z - 55)) / 14, 0, 1)
    loose = loose * loose * (3 - 2 * loose)
    last = next(frame for frame in range(*FRAMES) if fallen(frame) == DEPTH)
    for frame in (FRAMES[0], *range(DROP_FRAME, last + 2, 2), FRAMES[1]):
        moved = points - np.outer(loose, [0, fallen(frame) / SCALE, 0])
        text = "".join(f"v {p[0]:.6f} {p[1]:.6f} {p[2]:.6f}\n" for p in moved.tolist())
        (folder / f"ground.{frame}.obj").write_text(text + faces + "\n")


def write_army(folder, data, count):
    random = np.random.default_rng(1)
    side = round((count * 2) ** 0.5)
    rows = ["name,x,y,z,asset,clip,travel,clip_offset"]
    for i in range(count):
        kind = "horse" if i % 9 == 0 else ("knight", "cmu", "knight", "accad", "knight", "runner")[i % 6]
        rig, _, clip, pace = CAST[kind]
        x, z = 10 + 1.5 * (i % side - side / 2), 35 + 2.8 * (i // side - count / side / 2) / 1.2
        rows.append(
            f"{kind}_{i},{x:.2f},0,{z:.2f},{kind}.toml,{clip or data / rig},{pace or ''},{random.uniform(0, 1):.2f}"
        )
    (folder / "army.csv").write_text("\n".join(rows) + "\n")


def write_shot(folder, data, program, count=1800):
    for name, (rig, height, _, _) in CAST.items():
        command = [program, "asset", "fit", data / rig, "-o", folder / f"{name}.toml"]
        subprocess.run(command + (["--height", height] if height else []), check=True, capture_output=True)
    write_ground(folder, data)
    write_army(folder, data, count)
    shot = folder / "mountain.toml"
    shot.write_text(f"""[shot]
frames = {list(FRAMES)}
fps = 24

[layers.ground]
kind = "import"
file = "ground.####.obj"
scale = {SCALE}

[layers.army]
kind = "crowd"
colliders = ["ground"]
placements = "army.csv"
""")
    return shot


if __name__ == "__main__":
    print(write_shot(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3]))
