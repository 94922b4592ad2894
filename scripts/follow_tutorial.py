"""Does what a tutorial of the manual says, as its reader would. Run it through ./task demo ravine, or ./task manual."""

import argparse
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"


def blocks_of(text: str) -> Iterator[tuple[str, str]]:
    """The language and the lines of each fenced block."""
    for found in re.finditer(r"^ *```(\w+)\n(.*?)^ *```$", text, re.DOTALL | re.MULTILINE):
        yield found[1], textwrap.dedent(found[2])


def save(block: str, folder: Path) -> None:
    """Its first line says where it goes."""
    heading, _, lines = block.partition("\n")
    found = re.fullmatch(r"# (add to |in )?(\S+\.toml)(?:, under (\[.*\]))?", heading)
    if found is None:
        raise ValueError(f"a block of TOML does not begin by naming its file: {heading}")
    file = folder / found[2]
    if found[1] is None:
        file.write_text(lines)
    elif found[3] is None:
        file.write_text(f"{file.read_text()}\n{lines}")
    else:
        before, table, after = file.read_text().partition(found[3] + "\n")
        if not table:
            raise ValueError(f"{file} has no {found[3]}")
        file.write_text(before + table + lines + after)


def follow(text: str, folder: Path, environment: Mapping[str, str], *, capture: bool) -> str:
    """Raises CalledProcessError at the first command that fails. Gives all that they printed, if that is captured."""
    printed = ""
    for language, block in blocks_of(text):
        if language == "toml":
            save(block, folder)
        elif language == "sh":
            done = subprocess.run(
                ["bash", "-evo", "pipefail", "-c", block],
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE if capture else None,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
            if capture:
                print(done.stdout)
                printed += done.stdout
            done.check_returncode()
    return printed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[page.stem for page in (DOCS / "tutorials").glob("*.md")])
    parser.add_argument("--out", type=Path, help="an empty or new folder; by default one in build/")
    arguments = parser.parse_args()
    folder = arguments.out or DOCS.parent / "build" / arguments.name
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        parser.error(f"{folder} is not empty; remove it, or name another with --out")
    path = f"{Path(os.environ['WELTER_PROGRAM']).parent}:{os.environ['PATH']}"
    try:
        text = (DOCS / f"tutorials/{arguments.name}.md").read_text()
        follow(text, folder, os.environ | {"PATH": path}, capture=False)
    except subprocess.CalledProcessError as error:
        return max(error.returncode, 1)
    print(f"\nAll that it made is in {folder}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
