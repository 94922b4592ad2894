"""Writes files whole or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .program import WelterError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place beside `path` for a file or a folder, which takes that name unless an exception is raised."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        if path.is_file():
            shutil.copymode(path, draft)
        if path.is_dir() and draft.is_dir():
            old = path.rename(draft.with_name(f"{draft.name}.old"))
            draft.rename(path)
            shutil.rmtree(old)
        else:
            draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def make_way_for(path: Path, *, may_replace: bool) -> None:
    """Before a file that the user may have edited is written anew."""
    if not path.exists():
        return
    if not may_replace:
        raise WelterError(f"{path} exists, and may hold your edits; use the Replace button to start it anew")
    shutil.copyfile(path, path.with_name(f"{path.name}.old"))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
