"""Makes an army and a breaking ledge, simulates them and draws the result. Run it through ./task demo."""

import argparse
import shutil
from pathlib import Path

from army import MOST_AGENTS, write_placements
from kit.gltf import Glb
from kit.program import add_picture_flags, find_program, show_results, welter
from kit.soldier import write_soldier
from ravine import dressing, ground
from shelf import seams, shelf

HERE = Path(__file__).resolve().parent
STILL_FRAME = 62


def write_inputs(folder: Path, agents: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_soldier(folder / "soldier.glb", clips=["march"])
    write_placements(folder / "army.csv", agents)
    shutil.copyfile(HERE / "ledge.toml", folder / "ledge.toml")

    ravine, terrain = Glb(), ground()
    ravine.add_mesh("ground", terrain)
    ravine.add_mesh("dressing", dressing(terrain))
    ravine.write(folder / "ravine.glb")

    ledge = Glb()
    ledge.add_mesh("shelf", shelf())
    ledge.add_mesh("seams", seams())
    ledge.write(folder / "ledge.glb")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_picture_flags(parser)
    parser.add_argument("--agents", type=int, default=420, help=f"soldiers, 1 to {MOST_AGENTS} (default: %(default)s)")
    arguments = parser.parse_args()
    if not 1 <= arguments.agents <= MOST_AGENTS:
        parser.error(f"--agents is {arguments.agents}; the road has room for 1 to {MOST_AGENTS}")
    arguments.program = find_program(parser)
    return arguments


def main() -> None:
    arguments = parse_arguments()
    folder, width = arguments.out.resolve(), arguments.width
    print(f"Making a soldier, a ravine and a ledge in {folder}", flush=True)
    write_inputs(folder, arguments.agents)
    welter(arguments.program, folder, "asset fit soldier.glb -o soldier.toml")
    welter(arguments.program, folder, "run ledge.toml -o ledge.abc")
    show_results(arguments.program, folder, "ledge", width, STILL_FRAME)


if __name__ == "__main__":
    main()
