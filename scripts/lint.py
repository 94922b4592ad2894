"""Checks the format, lint and types of the project's sources. Run it through ./task lint."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE_FOLDERS = ("src", "runtime", "tests", "bench", "examples", "scripts")


def passes(*command: str | Path) -> bool:
    """Runs a command, and shows what it printed only if it failed."""
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", flush=True)
    return done.returncode == 0


def plain_commands(build: Path) -> Path:
    """A second build tree, configured but never built, whose commands take each source alone."""
    folder = build / "lint"
    flags = ("-DWELTER_SEPARATE_SOURCES=ON", "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON")
    if not passes("cmake", "--preset", "release", "-B", folder, *flags):
        sys.exit("lint: CMake could not configure " + str(folder))
    return folder


def tidy(files: list[Path], build: Path) -> bool:
    """Runs clang-tidy on translation units, several at a time."""
    if not files:
        return True
    build = plain_commands(build)
    # CMake leaves out the environment's headers, which its compiler finds by itself.
    command = ("clang-tidy", "--quiet", f"--extra-arg=-idirafter{Path(sys.prefix) / 'include'}", "-p", build)
    with ThreadPoolExecutor(cpu_count()) as pool:
        results = list(pool.map(lambda f: passes(*command, f), files))
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, every source")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--fix-format", action="store_true")
    arguments = parser.parse_args()

    everything = [f for folder in SOURCE_FOLDERS for f in sorted((ROOT / folder).rglob("*"))]
    files = [f.resolve() for f in arguments.files] or everything
    cpp = [f for f in files if f.suffix in (".cpp", ".c", ".h")]
    python = [f for f in files if f.suffix == ".py"]
    typed = [f for f in python if not f.is_relative_to(ROOT / "tests")]

    if arguments.fix_format:
        formatted_cpp = not cpp or passes("clang-format", "-i", *cpp)
        formatted_python = not python or passes("ruff", "format", *python)
        return 0 if formatted_cpp and formatted_python else 1

    checks: dict[str, Callable[[], bool]] = {
        "clang-format": lambda: not cpp or passes("clang-format", "--dry-run", "--Werror", *cpp),
        "ruff format": lambda: not python or passes("ruff", "format", "--check", *python),
        "ruff": lambda: not python or passes("ruff", "check", *python),
        "mypy": lambda: not typed or passes("mypy", *typed),
        "clang-tidy": lambda: tidy([f for f in cpp if f.suffix != ".h"], arguments.build),
    }
    clean = True
    for name, check in checks.items():
        passed = check()
        print(f"{name}: {'clean' if passed else 'FAILED'}", flush=True)
        clean = clean and passed
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
