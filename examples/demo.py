"""Makes an example's files, simulates it and draws the result. Run it through ./task demo."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from write_example import RefusalError, write_over

FIT = "asset fit soldier.glb -o soldier.toml"


@dataclass(frozen=True)
class Demo:
    still_frame: int
    #: Commands that complete its inputs, and those that come before and after its run.
    fitting: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    run_flags: str = ""


DEMOS = {
    "ledge": Demo(62, (FIT,)),
    "chariots": Demo(
        62,
        tuple(FIT.replace("soldier", name) for name in ("bay", "grey", "driver", "soldier")),
        before=(
            "asset test chariot.toml",
            "asset release chariot.toml --library library",
            "check chariots.toml --library library",
        ),
        after=("info chariots.toml",),
        run_flags=" --library library",
    ),
    "octopus": Demo(62),
    "wave": Demo(86, (FIT,)),
    "spurt": Demo(
        24,
        after=(
            "bake spurt.toml -o spurt.wlt --layer blood --channel mask",
            "bake spurt.toml -o ellipsoids.wlt --layer blood --channel mask --ellipsoids --error 2mm",
        ),
    ),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./task demo", description=__doc__)
    parser.add_argument("name", nargs="?", choices=DEMOS, default="ledge")
    parser.add_argument("--out", type=Path, help="the folder for all that is made; by default one in build/")
    parser.add_argument("--width", type=int, default=960, help="of the movie; pictures are twice as wide")
    parser.add_argument("--agents", type=int, help="soldiers, for the ledge and the wave")
    parser.add_argument("--inputs-only", action="store_true", help="write the shot and its files, and stop")
    arguments = parser.parse_args()
    if not 16 <= arguments.width <= 4096:
        parser.error(f"--width is {arguments.width}; use 16 to 4096 pixels")
    if arguments.agents is not None and arguments.agents < 1:
        parser.error(f"--agents is {arguments.agents}; use at least 1")
    program = shutil.which(os.environ.get("WELTER_PROGRAM", "welter"))
    if program is None:
        parser.error("the program was not found; run ./task demo, or set WELTER_PROGRAM to build/bin/welter")
    arguments.program = Path(program).resolve()
    usual = Path(__file__).parents[1] / "build" / arguments.name.replace("ledge", "demo")
    arguments.out = (arguments.out or usual).resolve()
    return arguments


def main() -> int:
    arguments = parse_arguments()
    name, folder, width, demo = arguments.name, arguments.out, arguments.width, DEMOS[arguments.name]
    print(f"Making the files of the {name} in {folder}", flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        write_over(name, folder, arguments.agents or 0)
    except RefusalError as error:
        print(error, file=sys.stderr)
        return 2
    rest = (
        *demo.before,
        f"run {name}.toml{demo.run_flags} -o {name}.abc",
        *demo.after,
        f"playblast {name}.toml -o sheet.png --size {2 * width}",
        f"playblast {name}.toml -o still.png --size {2 * width} --frames {demo.still_frame}",
        f"playblast {name}.toml -o {name}.mp4 --size {width}",
    )
    for command in demo.fitting + (() if arguments.inputs_only else rest):
        print(f"\n$ welter {command}", flush=True)
        if status := subprocess.run([arguments.program, *shlex.split(command)], cwd=folder, check=False).returncode:
            return max(status, 1)
    if not arguments.inputs_only:
        titles = ("Shot", "Alembic cache", "Contact sheet", "Still", "Movie")
        files = (f"{name}.toml", f"{name}.abc", "sheet.png", "still.png", f"{name}.mp4")
        print("", *(f"{title:<15}{folder / file}" for title, file in zip(titles, files, strict=True)), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
