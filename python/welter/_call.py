"""Python's arguments as the words of a command line, and what a job says on its way."""

import importlib.util
import logging
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ._errors import InputError, warn
from ._plain import plain
from ._toml import value_text

PathName = str | os.PathLike[str]
Report = dict[str, Any]

# Called with a task, such as "simulating army", and how many of how many equal parts of it are done.
Progress = Callable[[str, int, int], object]

# What joins the two values of a flag that takes a pair.
PAIR_JOINERS = {"frames": "-", "channel_range": ":", "size": "x"}
# The oldest that the helper programs run in. This package also runs in the one before, which hosts still have.
HELPERS_PYTHON = (3, 12)


@dataclass(frozen=True)
class Take:
    """One recorded run of a shot. It serves wherever "SHOT@TAKE" does, and knows its store."""

    shot: Path
    number: int
    store: Path | None = None
    """The folder of takes, unless that is `.welter` beside the shot."""
    report: Report = field(default_factory=dict, repr=False, compare=False)
    """What `welter run --json` prints."""

    def __str__(self) -> str:
        return f"{self.shot}@{self.number}"


Source = PathName | Take


class Listener:
    """Hears a job, on the thread that started it."""

    def __init__(self, progress: Progress | None) -> None:
        if progress is not None and not callable(progress):
            raise TypeError("progress is not a function; give one that takes (task, done, total)")
        self.progress = progress
        self.warnings: list[str] = []
        self.notes: list[str] = []

    def warn(self, message: str) -> None:
        self.warnings.append(message)
        warn(message)

    def note(self, message: str) -> None:
        self.notes.append(message)
        logging.getLogger("welter").info("%s", message)


def encoded(word: PathName) -> bytes:
    """As the program would get it."""
    result = os.fsencode(word)
    if b"\0" in result:
        raise InputError(f"{os.fspath(word)!r} holds a null character; take it out")
    return result


def named(source: Source) -> str | Take:
    """A file or a take, which even with a dash in front is not taken for a flag."""
    if isinstance(source, Take):
        return source
    name = os.fspath(source)
    return f"./{name}" if name.startswith("-") else name


def assigned(flag: str, value: object) -> str:
    """What follows "KEY=". A wedge sweeps the items of a list."""
    return ",".join(map(value_text, value)) if flag == "wedge" and isinstance(value, list) else value_text(value)


def flag_values(name: str, value: object) -> list[str]:
    """One for each time that the flag is to be given."""
    if isinstance(value, str | os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, Mapping):
        return [f"{key}={assigned(name, plain(each, f'{name}: {key}'))}" for key, each in value.items()]
    if isinstance(value, range) and name == "frames":
        if value.step != 1 or not value:
            raise InputError(f"frames: {value} will not do; give consecutive frames, such as (1001, 1120)")
        value = (value[0], value[-1])
    if not isinstance(value, Iterable):
        return [str(value)]
    values = [str(each) for each in value]
    return [PAIR_JOINERS[name].join(values)] if name in PAIR_JOINERS else values


def command_line(arguments: Iterable[Source | int], flags: Mapping[str, object]) -> list[bytes]:
    """Arguments, and then flags: True for a bare one, None or False for none, and a list for one that is repeated."""
    arguments = list(arguments)
    stores = {each.store for each in (*arguments, *flags.values()) if isinstance(each, Take)}
    if len(stores) > 1:
        raise InputError("the takes are in different stores; name takes of one store")
    if stores and flags.get("store") is None:
        flags = {**flags, "store": stores.pop()}
    words = [str(named(each) if isinstance(each, os.PathLike) else each) for each in arguments]
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool | np.bool_ | None):
            words += [flag] if value else []
            continue
        for text in flag_values(name, value):
            words += [f"{flag}={text}"] if text else [flag, text]
    return [encoded(word) for word in words]


def lend_interpreter() -> None:
    """Has the helper programs run in this Python, if it is a plain one with OpenUSD and no other was named."""
    is_fit = Path(sys.executable or "").name.startswith("python") and sys.version_info[:2] >= HELPERS_PYTHON
    if is_fit and ("pxr" in sys.modules or importlib.util.find_spec("pxr")):
        os.environ.setdefault("WELTER_PYTHON", sys.executable)
