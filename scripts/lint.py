"""Checks the format, lint and types of the project's sources. Run it through ./task lint."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE_FOLDERS = (
    "src",
    "runtime",
    "tests",
    "bench",
    "examples",
    "scripts",
    "python",
    "packaging",
    "blender",
    "viewer/src",
    "viewer/tools",
    "viewer/wasm",
)
NODE_TOOLS = ROOT / "viewer/node_modules/.bin"


def passes(*command: str | Path) -> bool:
    """Runs a command, and shows what it printed only if it failed."""
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", flush=True)
    return done.returncode == 0


def lint_commands(build: Path, *, is_whole: bool) -> Path:
    """A second build tree, configured but never built. Only for the whole project does it join sources."""
    folder = build / "lint"
    flags = (f"-DWELTER_SEPARATE_SOURCES={not is_whole}", "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON")
    if not passes("cmake", "--preset", "release", "-B", folder, *flags):
        sys.exit("lint: CMake could not configure " + str(folder))
    return folder


def joined(files: list[Path], build: Path) -> list[Path]:
    """The units in which the build joins sources, which parse their headers once, and the files that are in none."""
    commands = json.loads((build / "compile_commands.json").read_text())
    units = [Path(command["file"]) for command in commands if Path(command["file"]).parent.name == "Unity"]
    included = {Path(name) for unit in units for name in re.findall(r'#include "(.*)"', unit.read_text())}
    return units + [f for f in files if f not in included]


def tidy(files: list[Path], build: Path, *, is_whole: bool) -> bool:
    """Runs clang-tidy on translation units, several at a time."""
    if not files:
        return True
    build = lint_commands(build, is_whole=is_whole)
    # CMake leaves out the environment's headers, which its compiler finds by itself.
    headers = f"--extra-arg=-idirafter{Path(sys.prefix) / 'include'}"
    command = ("clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", headers, "-p", build)
    with ThreadPoolExecutor(cpu_count()) as pool:
        results = list(pool.map(lambda f: passes(*command, f), joined(files, build) if is_whole else files))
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
    python = [f for f in files if f.suffix in (".py", ".pyi")]
    typed = [f for f in python if not f.is_relative_to(ROOT / "tests")]
    web = [f for f in files if f.suffix in (".ts", ".mts", ".css", ".html")]
    typescript = [f for f in web if f.suffix in (".ts", ".mts")]
    prettier = (NODE_TOOLS / "prettier", "--print-width=120", "--tab-width=4", "--log-level=warn")
    if web and not passes(ROOT / "scripts/viewer_packages.sh"):
        return 1

    if arguments.fix_format:
        formatted_cpp = not cpp or passes("clang-format", "-i", *cpp)
        formatted_python = not python or passes("ruff", "format", *python)
        formatted_web = not web or passes(*prettier, "--write", *web)
        return 0 if formatted_cpp and formatted_python and formatted_web else 1

    checks: dict[str, Callable[[], bool]] = {
        "clang-format": lambda: not cpp or passes("clang-format", "--dry-run", "--Werror", *cpp),
        "ruff format": lambda: not python or passes("ruff", "format", "--check", *python),
        "ruff": lambda: not python or passes("ruff", "check", *python),
        "mypy": lambda: not typed or passes("mypy", *typed),
        "prettier": lambda: not web or passes(*prettier, "--check", *web),
        "tsc": lambda: not typescript or passes(NODE_TOOLS / "tsc", "--project", "viewer"),
        "eslint": lambda: not typescript or passes(NODE_TOOLS / "eslint", "-c", "viewer/eslint.config.js", *typescript),
        "clang-tidy": lambda: tidy([f for f in cpp if f.suffix != ".h"], arguments.build, is_whole=not arguments.files),
    }
    clean = True
    for name, check in checks.items():
        passed = check()
        print(f"{name}: {'clean' if passed else 'FAILED'}", flush=True)
        clean = clean and passed
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
