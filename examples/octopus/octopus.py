"""Animates an octopus, simulates its arms, flesh and suckers, and draws it. Run it through ./task demo octopus."""

import argparse
import shutil
from pathlib import Path

from creature import write_creature
from kit.program import add_picture_flags, find_program, show_results, welter

HERE = Path(__file__).resolve().parent
STILL_FRAME = 62


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_picture_flags(parser)
    parser.add_argument("--inputs-only", action="store_true", help="write the shot and its files, and stop")
    arguments = parser.parse_args()
    program, folder = find_program(parser), arguments.out.resolve()
    print(f"Making an octopus and a barrel in {folder}", flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(HERE / "octopus.toml", folder / "octopus.toml")
    write_creature(folder)
    if arguments.inputs_only:
        return
    welter(program, folder, "run octopus.toml -o octopus.abc")
    show_results(program, folder, "octopus", arguments.width, STILL_FRAME)


if __name__ == "__main__":
    main()
