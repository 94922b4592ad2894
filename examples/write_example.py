"""The helper behind `welter example`. It takes a name, a folder and a count of agents or 0, and answers in JSON."""

import errno
import json
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from chariots.files import write_chariots
from flood import valley
from flood.files import write_flood
from ledge import army
from ledge.files import write_ledge
from octopus.creature import write_creature
from ravine import column
from ravine.files import write_ravine
from spurt.files import write_spurt

HERE = Path(__file__).resolve().parent


class RefusalError(Exception):
    """Its text is for the user."""


@dataclass(frozen=True)
class Example:
    write: Callable[[Path, int], object]
    #: Copied too, from this folder.
    shot: str | None
    usual_agents: int = 0
    most_agents: int = 0


EXAMPLES = {
    "ravine": Example(write_ravine, None, column.MOST_AGENTS, column.MOST_AGENTS),
    "octopus": Example(lambda folder, _: write_creature(folder), "octopus/octopus.toml"),
    "spurt": Example(lambda folder, _: write_spurt(folder), "spurt/spurt.toml"),
    "ledge": Example(write_ledge, "ledge/ledge.toml", 420, army.MOST_AGENTS),
    "chariots": Example(lambda folder, _: write_chariots(folder), "chariots/chariots.toml"),
    "wave": Example(write_flood, "flood/wave.toml", valley.MOST_AGENTS, valley.MOST_AGENTS),
}


def write_over(name: str, folder: Path, agents: int) -> None:
    """Into a folder that exists, whatever it holds."""
    example = EXAMPLES.get(name.lower())
    if example is None:
        raise RefusalError(f"there is no example '{name}'; use one of: {', '.join(EXAMPLES)}")
    if agents and not example.most_agents:
        raise RefusalError(f"--agents: the example {name} has no army to make smaller; leave it out")
    if not 0 <= agents <= example.most_agents:
        raise RefusalError(f"--agents is {agents}; the {name} has room for 1 to {example.most_agents}")
    example.write(folder, agents or example.usual_agents)
    if example.shot:
        shutil.copyfile(HERE / example.shot, folder / Path(example.shot).name)


def write_safely(name: str, folder: Path, agents: int) -> list[str]:
    """Writes nothing if that would replace a file with another. Gives the names of its files and folders."""
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    with tempfile.TemporaryDirectory(prefix=".example", dir=nearest) as scratch:
        draft = Path(scratch)
        write_over(name, draft, agents)
        places = {file: folder / file.relative_to(draft) for file in sorted(draft.rglob("*")) if file.is_file()}
        for file, place in places.items():
            if place.exists() and place.read_bytes() != file.read_bytes():
                raise RefusalError(f"{place}: holds something else, which would be lost; name another folder with -o")
        names = sorted(each.name for each in draft.iterdir())
        for file, place in places.items():
            place.parent.mkdir(parents=True, exist_ok=True)
            file.replace(place)
    return names


def main() -> None:
    name, folder, agents = sys.argv[1:]
    answer: dict[str, object]
    try:
        answer = {"files": write_safely(name, Path(folder), int(agents))}
    except RefusalError as error:
        answer = {"error": str(error)}
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        place = folder if ".example" in str(error.filename or ".example") else error.filename
        answer = {"error": f"{place}: cannot be written ({error.strerror}); name another folder with -o"}
    # A path need not be UTF-8, and JSON must.
    sys.stdout.buffer.write(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))


if __name__ == "__main__":
    main()
