"""Finds where each value and table stands in the text of a TOML file."""

import json
import re
from dataclasses import dataclass

from .program import WelterError

# Keys in lower case, as welter matches them, and places in lists.
KeyPath = tuple[str | int, ...]

_BLANKS = re.compile(r"(?:[\s\ufeff]|#[^\n]*)*")
_QUOTED = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_KEY = re.compile(rf"[ \t]*({_QUOTED}|[\w-]+)[ \t]*")
_SCALAR = re.compile(rf'"""(?:[^\\]|\\.)*?"{{3,5}}|\'\'\'.*?\'{{3,5}}|{_QUOTED}|[^\s,\]}}#]+', re.DOTALL)


@dataclass
class Entry:
    """From the start of its key, if it has one, and of its value, to the end of that."""

    start: int
    value: int
    end: int
    # Whether commas part it from its neighbours.
    is_inline: bool


@dataclass
class Table:
    """From its header, of which the file's own table has none, or its brace, to the end of its last entry."""

    start: int
    header_end: int
    end: int
    is_inline: bool = False


class Spans:
    def __init__(self, text: str) -> None:
        self.entries: dict[KeyPath, Entry] = {}
        self.tables: dict[KeyPath, Table] = {(): Table(0, 0, 0)}
        # The last key of each path as it is written.
        self.spellings: dict[KeyPath, str] = {}
        self._text, self._at = text, 0
        path: KeyPath = ()
        while self._skip() < len(text):
            if text[self._at] == "[":
                path = self._header()
            else:
                self._pair(path, is_inline=False)
            self.tables[path].end = self._at

    def length(self, path: KeyPath) -> int:
        """Of a list; 0 for anything else."""
        count = 0
        while (*path, count) in self.entries or (*path, count) in self.tables:
            count += 1
        return count

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self._text, self._at)
        if found is None:
            line = self._text.count("\n", 0, self._at) + 1
            raise WelterError(f"line {line} of the asset file is not TOML; mend it")
        self._at = found.end()
        return found

    def _skip(self) -> int:
        return self._take(_BLANKS).end()

    def _accept(self, mark: str) -> bool:
        is_there = self._text.startswith(mark, self._at)
        self._at += len(mark) if is_there else 0
        return is_there

    def _keys(self, path: KeyPath) -> KeyPath:
        while True:
            key = self._take(_KEY)[1]
            plain = json.loads(key, strict=False) if key[0] == '"' else key[1:-1] if key[0] == "'" else key
            path = (*path, plain.lower())
            self.spellings.setdefault(path, key)
            if not self._accept("."):
                return path
            if count := self.length(path):
                path = (*path, count - 1)

    def _header(self) -> KeyPath:
        start = self._at
        is_list = self._accept("[[") or not self._accept("[")
        path = self._keys(())
        self._accept("]]" if is_list else "]")
        if is_list:
            path = (*path, self.length(path))
        self.tables[path] = Table(start, self._at, self._at)
        return path

    def _pair(self, table: KeyPath, *, is_inline: bool) -> None:
        start = self._at
        path = self._keys(table)
        self._accept("=")
        self._value(path, start, is_inline=is_inline)

    def _value(self, path: KeyPath, start: int, *, is_inline: bool) -> None:
        first = self._skip()
        if self._accept("["):
            count = 0
            while not self._closes("]"):
                self._value((*path, count), self._at, is_inline=True)
                count += 1
        elif self._accept("{"):
            table = self.tables[path] = Table(first, self._at, self._at, is_inline=True)
            while not self._closes("}"):
                self._pair(path, is_inline=True)
                table.end = self._at
        else:
            self._take(_SCALAR)
        self.entries[path] = Entry(start, first, self._at, is_inline)

    def _closes(self, bracket: str) -> bool:
        self._skip()
        self._accept(",")
        self._skip()
        return self._accept(bracket)
