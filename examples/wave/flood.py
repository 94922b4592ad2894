"""Sends a flood down a valley that an army is crossing, and draws it. Run it through ./task demo wave."""

import argparse
import shutil
from pathlib import Path

from kit.gltf import Glb
from kit.program import add_picture_flags, find_program, show_results, welter
from kit.soldier import write_soldier
from valley import MOST_AGENTS, ground, write_placements

HERE = Path(__file__).resolve().parent
STILL_FRAME = 86


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_picture_flags(parser)
    parser.add_argument("--agents", type=int, default=MOST_AGENTS, help="soldiers (default and most: %(default)s)")
    parser.add_argument("--inputs-only", action="store_true", help="write the shot and its files, and stop")
    arguments = parser.parse_args()
    if not 1 <= arguments.agents <= MOST_AGENTS:
        parser.error(f"--agents is {arguments.agents}; the ford has room for 1 to {MOST_AGENTS}")
    program, folder = find_program(parser), arguments.out.resolve()
    print(f"Making a soldier and a valley in {folder}", flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(HERE / "wave.toml", folder / "wave.toml")
    write_soldier(folder / "soldier.glb", clips=["march"])
    write_placements(folder / "army.csv", arguments.agents)
    valley = Glb()
    valley.add_mesh("ground", ground())
    valley.write(folder / "valley.glb")
    welter(program, folder, "asset fit soldier.glb -o soldier.toml")
    if arguments.inputs_only:
        return
    welter(program, folder, "run wave.toml -o wave.abc")
    show_results(program, folder, "wave", arguments.width, STILL_FRAME)


if __name__ == "__main__":
    main()
