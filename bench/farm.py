"""Times `welter farm` on one worker and on two, each of one thread. Run it through ./task bench farm."""

import argparse
import json
import math
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from kit.march import CYCLE
from kit.soldier import write_soldier

#: Metres between soldiers, and soldiers for each shell.
SCENES = {"shelled": (1.5, 450), "crushed": (1.0, 0)}

SHOT = """[shot]
frames = [1, {frames}]

[layers.floor]
kind = "import"
plane = 0

[layers.army]
kind = "crowd"
colliders = ["floor"]
placements = "army.csv"
asset = "soldier.toml"
clip = "march"
muscle = 0.1
{fall}
"""


@dataclass
class Cost:
    seconds: float
    #: Of the program that was started, and of it with all that it started.
    own_cpu: float
    all_cpu: float


def write_shot(program: Path, folder: Path, scene: str, agents: int, frames: int) -> None:
    """An army that marches in one block. It is shelled here and there, or else all of it goes limp at once."""
    write_soldier(folder / "soldier.glb", clips=["march"])
    fit = ("asset", "fit", "soldier.glb", "-o", "soldier.toml")
    subprocess.run([program, *fit], cwd=folder, check=True, capture_output=True)
    spacing, men_for_shell = SCENES[scene]
    random, side = np.random.default_rng(1), math.isqrt(agents - 1) + 1
    rows = ["name,x,y,z,clip_offset"]
    for index in range(agents):
        x, z = np.array(divmod(index, side)) * spacing + random.uniform(-0.1, 0.1, 2)
        rows.append(f"soldier_{index},{x:.2f},0,{z:.2f},{random.uniform(0, CYCLE):.2f}")
    (folder / "army.csv").write_text("\n".join(rows))
    shells = []
    for _ in range(agents // men_for_shell if men_for_shell else 0):
        x, z = random.uniform(0, side * spacing, 2)
        frame = random.integers(2, frames // 2)
        shells.append(f'{{ kind = "blast", position = [{x}, 0, {z}], radius = 9, speed = 9, frame = {frame} }}')
    fall = f"forces = [{', '.join(shells)}]" if shells else "simulate = { frame = 2 }"
    (folder / "shot.toml").write_text(SHOT.format(frames=frames, fall=fall))


def timed(program: Path, folder: Path, workers: int) -> Cost:
    """Into an empty store, named after the count of workers."""
    words = ["farm", "shot.toml", "--workers", str(workers), "--threads", "1", "--store", f"store_{workers}"]
    start, before = time.monotonic(), sum(os.times()[2:4])
    with subprocess.Popen([program, *words], cwd=folder, stdout=subprocess.DEVNULL) as process:
        # It is left unreaped for a moment, so that its own time can be read.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds, own = time.monotonic() - start, sum(psutil.Process(process.pid).cpu_times()[:2])
    if process.returncode != 0:
        raise SystemExit("the farm failed")
    return Cost(seconds, own, sum(os.times()[2:4]) - before)


def figures_of(program: Path, folder: Path, workers: int) -> bytes:
    """A take's events and each joint's peak loads, in full, where any other motion would show."""
    store = ("--store", f"store_{workers}")
    info = subprocess.run([program, "info", "shot.toml", "--json", *store], cwd=folder, check=True, capture_output=True)
    take = json.loads(info.stdout)
    return json.dumps([take["layers"], take["events"]]).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=18000)
    parser.add_argument("--frames", type=int, default=120)
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=["shelled"])
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2], help="the first is the one to compare with")
    arguments = parser.parse_args()
    program = Path(os.environ["WELTER_PROGRAM"])
    print("| Scene | Workers | Seconds | As fast | CPU seconds | Of those, not shared |\n|---|--:|--:|--:|--:|--:|")
    for scene in arguments.scenes:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_shot(program, folder, scene, arguments.agents, arguments.frames)
            first = None
            for workers in arguments.workers:
                cost = timed(program, folder, workers)
                first = first or cost
                if figures_of(program, folder, workers) != figures_of(program, folder, arguments.workers[0]):
                    raise SystemExit(f"{workers} workers gave another take")
                print(
                    f"| {scene} | {workers} | {cost.seconds:.1f} | {first.seconds / cost.seconds:.2f} "
                    f"| {cost.all_cpu:.1f} | {cost.own_cpu:.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
