"""Simulates a spurt of blood, and bakes it for a game as a mesh and as ellipsoids. Run it through ./task demo spurt."""

import argparse
import shutil
from pathlib import Path

from kit.program import add_picture_flags, find_program, show_results, welter

HERE = Path(__file__).resolve().parent
STILL_FRAME = 24


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_picture_flags(parser)
    arguments = parser.parse_args()
    program, folder = find_program(parser), arguments.out.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(HERE / "spurt.toml", folder / "spurt.toml")
    welter(program, folder, "run spurt.toml -o spurt.abc")
    welter(program, folder, "bake spurt.toml -o spurt.wlt --layer blood --channel mask")
    welter(program, folder, "bake spurt.toml -o ellipsoids.wlt --layer blood --channel mask --ellipsoids --error 2mm")
    show_results(program, folder, "spurt", arguments.width, STILL_FRAME)


if __name__ == "__main__":
    main()
