"""What a conversation with welter keeps between requests, and the verbs that begin and end one."""

import gc
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pxr import Work

from welter_usd.wire import VERSION, Message


class BadInput(Exception):
    """What the user can mend. Says what is wrong and, after a semicolon, how to mend it. welter adds the file."""


@dataclass
class Session:
    #: Whatever verbs keep for later ones, each under its module's name.
    kept: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    draft_folder: Path | None = None

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def note(self, message: str) -> None:
        """For something that was inferred, such as a unit."""
        self.notes.append(message)

    def remove_draft(self) -> None:
        if self.draft_folder is not None:
            shutil.rmtree(self.draft_folder, ignore_errors=True)
        self.draft_folder = None


#: Each module with verbs has a `VERBS: dict[str, Verb]`. The result is JSON with NumPy arrays anywhere in it.
Verb = Callable[[Message, Session], Any]


def begin(request: Message, _: Session) -> None:
    if request["version"] != VERSION:
        raise RuntimeError(
            f"welter speaks version {request['version']} and welter-usd {VERSION}; use both from one release"
        )
    Work.SetConcurrencyLimit(request["threads"])


def draft(request: Message, session: Session) -> None:
    session.draft_folder = Path(request["folder"])
    session.draft_folder.mkdir()


def end(_: Message, session: Session) -> None:
    """Closes every layer, or USD would hand the next conversation what a file held before it was edited."""
    session.kept.clear()
    gc.collect()
    session.remove_draft()


VERBS: dict[str, Verb] = {"begin": begin, "draft": draft, "end": end}
