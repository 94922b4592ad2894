"""Makes an army and a breaking ledge, simulates them and draws the result. Run it through ./task demo."""

import argparse
import shutil
from pathlib import Path

from army import MOST_AGENTS, write_placements
from collapse import add_collapse
from kit.gltf import Glb
from kit.program import find_program, welter
from kit.soldier import write_soldier
from ravine import dressing, ground

HERE = Path(__file__).resolve().parent
STILL_FRAME = 63
RESULTS = {
    "Shot": "ledge.toml",
    "Alembic cache": "ledge.abc",
    "Contact sheet": "sheet.png",
    "Still": "still.png",
    "Movie": "ledge.mp4",
}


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
    ledge.begin_animation("collapse")
    add_collapse(ledge)
    ledge.write(folder / "ledge.glb")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the folder for everything that is made")
    parser.add_argument("--agents", type=int, default=420, help=f"soldiers, 1 to {MOST_AGENTS} (default: %(default)s)")
    parser.add_argument("--width", type=int, default=960, help="of the movie; pictures are twice as wide")
    arguments = parser.parse_args()
    if not 1 <= arguments.agents <= MOST_AGENTS:
        parser.error(f"--agents is {arguments.agents}; the road has room for 1 to {MOST_AGENTS}")
    if not 16 <= arguments.width <= 4096:
        parser.error(f"--width is {arguments.width}; use 16 to 4096 pixels")
    arguments.program = find_program(parser)
    return arguments


def main() -> None:
    arguments = parse_arguments()
    folder, width = arguments.out.resolve(), arguments.width
    print(f"Making a soldier, a ravine and a ledge in {folder}", flush=True)
    write_inputs(folder, arguments.agents)
    for command in (
        "asset fit soldier.glb -o soldier.toml",
        "run ledge.toml -o ledge.abc",
        f"playblast ledge.toml -o sheet.png --size {2 * width}",
        f"playblast ledge.toml -o still.png --size {2 * width} --frames {STILL_FRAME}",
        f"playblast ledge.toml -o ledge.mp4 --size {width}",
    ):
        welter(arguments.program, folder, command)
    print()
    for name, file in RESULTS.items():
        print(f"{name:<15}{folder / file}")


if __name__ == "__main__":
    main()
