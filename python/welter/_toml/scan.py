"""Cuts valid TOML into its tables, lines and items, without losing a character."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .values import Unread

# From the top of the document, with a number for a place in a list.
KeyPath = tuple[str | int, ...]

QUOTED = r""""(?:\\.|[^"\\])*"|'[^']*'"""
TOKEN = re.compile(rf'''"""(?:\\.|[^\\])*?"{{3,5}}|'{{3}}.*?'{{3,5}}|{QUOTED}|#[^\n]*|[\w.+:-]+|.''', re.DOTALL)
KEY = re.compile(rf"{QUOTED}|[^\s.=\[\]]+")


@dataclass
class Piece:
    """A header, a key with its value, an item of a list, or nothing, with the space and comments around it."""

    text: str = ""
    # Where all but those starts, where its value does, and where it ends. They are 0 if it is nothing.
    start: int = 0
    value: int = 0
    end: int = 0

    def keys(self) -> tuple[str, ...]:
        return keys_of(self.text[self.start : self.value])

    def value_text(self) -> str:
        return self.text[self.value : self.end]


@dataclass
class Section:
    """A table with a header, or the top of the document."""

    path: KeyPath
    # The comments that touch the header, and the header.
    head: list[Piece] = field(default_factory=list)
    body: list[Piece] = field(default_factory=list)


def pieces_of(text: str, separator: str) -> Iterator[Piece]:
    """Each ends with the separator, as the text must."""
    piece, first, depth, last = Piece(), 0, 0, ""
    for token in TOKEN.finditer(text):
        word = token[0]
        if word == separator and depth == 0:
            piece.text = text[first : token.end()]
            yield piece
            piece, first = Piece(), token.end()
        elif word[0] not in " \t\r\n#":
            if not piece.end:
                piece.start = piece.value = token.start() - first
            elif last == "=" and depth == 0:
                piece.value = token.start() - first
            piece.end, last = token.end() - first, word
            depth += (word in ("[", "{")) - (word in ("]", "}"))


def items_of(bracketed: str) -> list[Piece]:
    """Of a list or an inline table. The last is nothing if there are none, or if a comma follows them."""
    return list(pieces_of(bracketed[1:-1] + ",", ","))


def keys_of(dotted: str) -> tuple[str, ...]:
    def plain(key: str) -> str:
        if key[0] == '"':
            return key[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")
        return key.strip("'")

    return tuple(map(plain, KEY.findall(dotted)))


def sections_of(text: str) -> list[Section]:
    """Their lines end in a plain line feed, and no byte order mark leads."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    sections = [Section(())]
    last_places: dict[KeyPath, int] = {}
    for line in pieces_of(text + "\n" if text and not text.endswith("\n") else text, "\n"):
        body = sections[-1].body
        if line.value > line.start or not line.end:
            body.append(line)
            continue
        path: KeyPath = ()
        for key in keys_of(line.value_text()):
            path += (last_places[path], key) if path in last_places else (key,)
        if line.value_text().startswith("[["):
            last_places[path] = last_places.get(path, -1) + 1
            path += (last_places[path],)
        head = [line]
        while body and not body[-1].end and body[-1].text.strip():
            head.append(body.pop())
        sections.append(Section(path, head[::-1]))
    return sections


def table_at(table: Any, path: KeyPath) -> Any:
    """Made if need be, with what leads to it."""
    for key, following in zip(path, (*path[1:], ""), strict=False):
        if isinstance(key, str):
            table = table.setdefault(key, [] if isinstance(following, int) else {})
        else:
            table += [{}] * (key == len(table))
            table = table[key]
    return table


def filled(table: dict[str, Any], pairs: list[Piece]) -> dict[str, Any]:
    for pair in (each for each in pairs if each.end):
        keys = pair.keys()
        table_at(table, keys[:-1])[keys[-1]] = value_outline(pair.value_text())
    return table


def value_outline(text: str) -> Any:
    if text[0] == "[":
        return [value_outline(item.value_text()) for item in items_of(text) if item.end]
    return filled({}, items_of(text)) if text[0] == "{" else Unread(text)


def outline(text: str) -> dict[str, Any]:
    """The tables and lists that tomllib would give, with all else `Unread`."""
    top: dict[str, Any] = {}
    for section in sections_of(text):
        filled(table_at(top, section.path), section.body)
    return top
