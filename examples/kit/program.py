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
