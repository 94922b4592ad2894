"""Rigs and releases a chariot, crashes some and draws the result. Run it through ./task demo chariots."""

import argparse
import shutil
from pathlib import Path

from arena import write_arena
from chariot_parts import BLUE, write_chariot_parts
from horse import GREY, write_horse
from kit.program import add_picture_flags, find_program, show_results, welter
from kit.soldier import write_soldier

HERE = Path(__file__).resolve().parent
STILL_FRAME = 62


def write_inputs(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in HERE.glob("*.toml"):
        shutil.copyfile(file, folder / file.name)
    write_arena(folder / "arena.glb")
    write_horse(folder / "bay.glb")
    write_horse(folder / "grey.glb", GREY)
    write_chariot_parts(folder)
    write_chariot_parts(folder, BLUE, "_blue")
    for name, armed in (("driver", False), ("soldier", True)):
        write_soldier(folder / f"{name}.glb", armed=armed)
        write_soldier(folder / f"blue_{name}.glb", armed=armed, color=BLUE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_picture_flags(parser)
    arguments = parser.parse_args()
    program, folder = find_program(parser), arguments.out.resolve()
    print(f"Making horses, a crew, a chariot's parts and an arena in {folder}", flush=True)
    write_inputs(folder)
    for command in (
        *(f"asset fit {name}.glb -o {name}.toml" for name in ("bay", "grey", "driver", "soldier")),
        "asset test chariot.toml",
        "asset release chariot.toml --library library",
        "check chariots.toml --library library",
        "run chariots.toml --library library -o chariots.abc",
        "info chariots.toml",
    ):
        welter(program, folder, command)
    show_results(program, folder, "chariots", arguments.width, STILL_FRAME)


if __name__ == "__main__":
    main()
