"""Finds the welter program and runs it."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path


def find_program(parser: argparse.ArgumentParser) -> Path:
    """The program that WELTER_PROGRAM names, or else the one on the path. If there is none, `parser` reports it."""
    program = shutil.which(os.environ.get("WELTER_PROGRAM", "welter"))
    if program is None:
        parser.error("the program was not found; run ./task demo, or set WELTER_PROGRAM to build/bin/welter")
    return Path(program).resolve()


def welter(program: Path, folder: Path, command: str) -> None:
    """Shows a command as one would type it in `folder`, and runs it there. If it fails, so does the demo."""
    print(f"\n$ welter {command}", flush=True)
    status = subprocess.run([program, *shlex.split(command)], cwd=folder, check=False).returncode
    if status != 0:
        sys.exit(status if status > 0 else 1)


def _width(text: str) -> int:
    if not text.isdecimal() or not 16 <= int(text) <= 4096:
        raise argparse.ArgumentTypeError(f"is {text}; use 16 to 4096 pixels")
    return int(text)


def add_picture_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, help="the folder for everything that is made")
    parser.add_argument("--width", type=_width, default=960, help="of the movie; pictures are twice as wide")


def show_results(program: Path, folder: Path, shot: str, width: int, still_frame: int) -> None:
    """Draws the latest take of a shot that has been exported, and lists what there is to look at."""
    welter(program, folder, f"playblast {shot}.toml -o sheet.png --size {2 * width}")
    welter(program, folder, f"playblast {shot}.toml -o still.png --size {2 * width} --frames {still_frame}")
    welter(program, folder, f"playblast {shot}.toml -o {shot}.mp4 --size {width}")
    results = {
        "Shot": f"{shot}.toml",
        "Alembic cache": f"{shot}.abc",
        "Contact sheet": "sheet.png",
        "Still": "still.png",
        "Movie": f"{shot}.mp4",
    }
    print()
    for name, file in results.items():
        print(f"{name:<15}{folder / file}")
