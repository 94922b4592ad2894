"""A shot file as nested data."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from . import _core
from ._call import PathName, encoded
from ._errors import InputError
from ._globs import edited_in_order, misplaced
from ._plain import plain
from ._toml import same


def parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        place, fault = (f"{path}:{found[2]}", found[1]) if found else (path, error)
        raise InputError(f"{place}: {fault}; mend its TOML") from None
    except RecursionError:
        raise InputError(f"{path}: is nested too deeply; check that it is the file you meant") from None


def rewrite(path: Path, text: str) -> None:
    """A file that is there keeps its permissions and its line endings."""
    mode = path.stat().st_mode if path.is_file() else None
    if mode is not None and b"\r\n" in path.read_bytes().replace(b"\0", b""):
        text = text.replace("\n", "\r\n")
    _core.write_text(encoded(path), text.encode())
    # Some shared file systems have none to set.
    with suppress(OSError):
        if mode is not None:
            path.chmod(mode)


class Shot(dict[str, Any]):
    """A shot file, or an asset file, as a dict with the keys that the manual lists. It serves wherever its path does.

    Values may also be tuples, NumPy arrays and paths. Keys are checked when the shot is run or checked.
    """

    path: Path
    """The file, to whose folder the paths in it are relative."""

    def __init__(self, path: PathName, data: Mapping[str, Any] | None = None) -> None:
        """A new shot with a copy of `data`, which `save` will write to `path`."""
        self.path = Path(path).absolute()
        super().__init__(plain(data or {}, str(self.path)))
        self._text: str | None = None

    @classmethod
    def load(cls, path: PathName) -> Self:
        """Reads a file. Raises InputError if it is missing or is not TOML."""
        text = _core.read_text(encoded(path))
        shot = cls(path, parsed(text, Path(path)))
        shot._text = text
        return shot

    @property
    def is_saved(self) -> bool:
        """Whether it is as it was when last loaded or saved."""
        if self._text is None:
            return False
        saved, now = tomllib.loads(self._text), plain(self, str(self.path))
        return same(saved, now) and not any(misplaced(saved, now))

    def to_toml(self) -> str:
        """The text that `save` writes. Lines whose values are unchanged stay as they were, and so do comments."""
        return edited_in_order(self._text or "", plain(self, str(self.path)))

    def save(self, path: PathName | None = None) -> None:
        """Writes the file atomically, or another file that it is from then on. Paths in it are not rewritten.

        Raises InputError rather than undo what something else has written to its file since it was loaded or saved.
        """
        target = self.path if path is None else Path(path).absolute()
        text = self.to_toml()
        if target == self.path and self._text is not None and target.exists():
            if _core.read_text(encoded(target)) != self._text:
                raise InputError(f"{target}: has changed since it was read; load it again, or save under another name")
            if text == self._text:
                return
        rewrite(target.resolve(), text)
        self.path, self._text = target, text

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Shot({str(self.path)!r}, {super().__repr__()})"
