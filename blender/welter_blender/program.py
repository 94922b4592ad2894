"""Finds the welter program and runs its commands."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Command = Sequence[str | Path]


class WelterError(Exception):
    """What is wrong and, after a semicolon, how to mend it."""


def find_program(preferred: str) -> str:
    """The one that the preference names, or else WELTER_PROGRAM, or else the one on the PATH."""
    wanted = preferred or os.environ.get("WELTER_PROGRAM") or "welter"
    found = shutil.which(wanted)
    if found is None:
        raise WelterError(f"the program '{wanted}' was not found; give its path in the add-on's preferences")
    return found


class Process:
    """One command under way. Its output goes to files, so nothing has to keep reading it."""

    def __init__(self, program: str, command: Command) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="welter")
        self._answer, self._log = Path(self._folder.name, "answer"), Path(self._folder.name, "log")
        with self._answer.open("wb") as answer, self._log.open("wb") as log:
            words = [program, *map(str, command), "--json"]
            self._process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=answer, stderr=log)

    def has_ended(self, patience: float = 0) -> bool:
        """Waits for up to `patience` seconds."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        return self._process.returncode is not None

    def progress(self) -> str:
        """The latest line that tells how far it is, or nothing."""
        lines = self._log.read_text("utf-8", "replace").splitlines()
        return next((line for line in reversed(lines) if line.endswith(" left")), "")

    def interrupt(self) -> None:
        """As Ctrl-C: it stops at its next frame, or at once if it is asked again."""
        self._process.terminate()

    def answer(self) -> Json:
        """Its JSON, once it has ended."""
        with self._folder:
            try:
                answer: Json = json.loads(self._answer.read_bytes())
            except ValueError:
                last = self._log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
                return {"error": f"the program ended with status {self._process.returncode} and no answer: {last}"}
        return answer
