"""Reads the .npz files that welter writes."""

import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .program import WelterError

VERSION = 1
# Samples that are nearer than this to a frame are on it.
FRAME_ROUNDING = 1e-3


@dataclass(frozen=True)
class Moment:
    """Two neighbouring samples, and the weight of the second."""

    before: int = 0
    after: int = 0
    weight: float = 0


class Arrays:
    def __init__(self, path: Path) -> None:
        try:
            self._file = np.load(path)
            version = int(self._file["version"])
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            raise WelterError(f"{path} is missing or damaged; bring the take again") from None
        if version != VERSION:
            raise WelterError(f"{path} is of version {version}; install the add-on that came with the program")
        self.fps = float(self._file["fps"])
        self.paths, self.kinds, self.changes, self.parents = (
            self._file[key].tolist() for key in ("paths", "kinds", "changes", "parents")
        )
        self._names: dict[str, list[str]] = {}
        for key in self._file.files:
            index, _, name = key.partition("/")
            self._names.setdefault(index, []).append(name)
        # An object's array with a row for each sample.
        self.track = cache(self._read_track)

    def __enter__(self) -> "Arrays":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def _read_track(self, index: int, name: str) -> Any:
        return self._file[f"{index}/{name}"]

    def names(self, index: int, group: str) -> list[str]:
        """Those of an object's fields that start with `group`."""
        return [name for name in self._names[str(index)] if name.startswith(group)]

    def field(self, index: int, name: str, sample: int) -> Any:
        """None if the sample lacks it."""
        number = self.track(index, name)[sample] if name in self._names[str(index)] else -1
        return self._file[f"data/{number}"] if number >= 0 else None

    def moment(self, index: int, frame: float) -> Moment:
        """Outside its samples an object holds."""
        frames = self.track(index, "times") * self.fps
        before = max(int(np.searchsorted(frames, frame + FRAME_ROUNDING)) - 1, 0)
        if before + 1 == len(frames) or frame - frames[before] < FRAME_ROUNDING:
            return Moment(before, before)
        return Moment(before, before + 1, float((frame - frames[before]) / (frames[before + 1] - frames[before])))
