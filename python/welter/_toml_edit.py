"""Rewrites only those lines of a TOML text whose values have changed, so that its comments and its order stay."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ._toml_values import key_text, same, value_text

# From the top of the document, with a number for a place in an array of tables.
KeyPath = tuple[str | int, ...]

TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[\w.+:-]+|.''', re.DOTALL
)
LONGEST_LIST_ON_A_LINE = 100


@dataclass
class Line:
    """A header, a key with its value, or only space and a comment. A value may span several lines."""

    text: str
    # Where the "=" is, if any, and where all but space and the comment ends.
    equals: int = -1
    end: int = 0


@dataclass
class Section:
    """A table with a header, or the top of the document."""

    path: KeyPath
    # The comments that touch the header, and the header.
    head: list[Line] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)
    new_pairs: list[str] = field(default_factory=list)
    new_sections: list[str] = field(default_factory=list)

    def text(self) -> str:
        pairs_end = max(
            (i + 1 for i, line in enumerate(self.body) if line.end), default=0 if self.path else len(self.body)
        )
        lines = [line.text for line in self.body]
        text = "".join([*(line.text for line in self.head), *lines[:pairs_end], *self.new_pairs, *lines[pairs_end:]])
        if not self.new_sections:
            return text
        parts = [part for part in (text.rstrip("\n") + "\n", *self.new_sections) if part.strip()]
        return "\n".join(parts) + "\n" * text.endswith("\n\n")


def lines_of(text: str) -> Iterator[Line]:
    line, start, depth = Line(""), 0, 0
    for token in TOKEN.finditer(text):
        word = token[0]
        depth += (word in ("[", "{")) - (word in ("]", "}"))
        if word == "\n" and depth == 0:
            line.text = text[start : token.end()]
            yield line
            line, start = Line(""), token.end()
        elif word[0] not in " \t\r\n#":
            line.end = token.end() - start
            if word == "=" and line.equals < 0:
                line.equals = token.start() - start


def keys_of(dotted: str) -> tuple[str, ...]:
    keys, value = [], tomllib.loads(dotted + "= 0")
    while isinstance(value, dict):
        [(key, value)] = value.items()
        keys.append(key)
    return tuple(keys)


def sections_of(text: str) -> list[Section]:
    sections = [Section(())]
    last_places: dict[KeyPath, int] = {}
    for line in lines_of(text):
        body = sections[-1].body
        if not line.end or line.equals >= 0:
            body.append(line)
            continue
        header = line.text[: line.end].strip()
        path: KeyPath = ()
        for key in keys_of(header.strip("[]")):
            path += (last_places[path], key) if path in last_places else (key,)
        if header.startswith("[["):
            last_places[path] = last_places.get(path, -1) + 1
            path += (last_places[path],)
        head = [line]
        while body and not body[-1].end and body[-1].text.strip():
            head.append(body.pop())
        sections.append(Section(path, head[::-1]))
    return sections


def find(value: Any, path: KeyPath) -> Any:
    """None if there is nothing at the path."""
    for key in path:
        if isinstance(key, str):
            value = value.get(key) if isinstance(value, dict) else None
        else:
            is_there = isinstance(value, list) and key < len(value) and all(isinstance(each, dict) for each in value)
            value = value[key] if is_there else None
    return value


def laid_out(value: object) -> str:
    text = value_text(value)
    if isinstance(value, list) and len(text) > LONGEST_LIST_ON_A_LINE:
        return "[\n" + "".join(f"    {value_text(each)},\n" for each in value) + "]"
    return text


def has_header(path: KeyPath, value: object) -> bool:
    """Whether a new value is written as the manual writes layers, agents and bodies, and not on one line."""
    if not isinstance(value, dict):
        return False
    if len(path) <= 2:
        return len(path) == 1 or path[0] not in ("shot", "asset")
    return len(path) <= 4 and path[2] in ("agents", "elements")


def pair_text(keys: KeyPath, value: object) -> str:
    return f"{key_text(keys)} = {laid_out(value)}\n"


def new_sections(path: KeyPath, table: dict[str, Any]) -> Iterator[str]:
    inner = {key: value for key, value in table.items() if has_header((*path, key), value)}
    pairs = [pair_text((key,), value) for key, value in table.items() if key not in inner]
    if isinstance(path[-1], int):
        yield f"[[{key_text(path)}]]\n" + "".join(pairs)
    elif pairs or not inner:
        yield f"[{key_text(path)}]\n" + "".join(pairs)
    for key, value in inner.items():
        yield from new_sections((*path, key), value)


class Editor:
    def __init__(self, text: str, data: dict[str, Any]) -> None:
        self.sections = [each for each in sections_of(text) if isinstance(find(data, each.path), dict)]
        self.written: set[KeyPath] = set()
        # For each table that is left: the section that has its keys, if any has, and the last that has any of it.
        self.homes: dict[KeyPath, Section] = {}
        self.ends: dict[KeyPath, Section] = {}
        old = tomllib.loads(text)
        for section in self.sections:
            self.homes[section.path] = section
            self.ends |= {section.path[:i]: section for i in range(len(section.path) + 1)}
            section.body = [line for line in section.body if not line.end or self.update(section, line, old, data)]
        self.add_missing((), data)

    def update(self, section: Section, line: Line, old: dict[str, Any], data: dict[str, Any]) -> bool:
        """Gives a key its new value. False if it has gone."""
        path = section.path + keys_of(line.text[: line.equals])
        value = find(data, path)
        if value is None:
            return False
        if not same(value, find(old, path)):
            line.text = f"{line.text[: line.equals]}= {laid_out(value)}{line.text[line.end :]}"
        self.written.add(path)
        for i in range(len(section.path) + 1, len(path)):
            self.homes[path[:i]] = self.ends[path[:i]] = section
        return True

    def add_missing(self, path: KeyPath, table: Any) -> None:
        home = self.homes.get(path)
        missing: dict[Any, Any] = {}
        for key, value in table.items() if isinstance(table, dict) else enumerate(table):
            if (*path, key) in self.ends:
                self.add_missing((*path, key), value)
            elif (*path, key) not in self.written:
                missing[key] = value
        if isinstance(table, dict) and home is None and missing:
            self.ends[path].new_sections += new_sections(path, missing)
            return
        for key, value in missing.items():
            if home is None or (home.path == path and has_header((*path, key), value)):
                self.ends[path].new_sections += new_sections((*path, key), value)
            else:
                home.new_pairs.append(pair_text((*path, key)[len(home.path) :], value))


def edited(text: str, data: dict[str, Any]) -> str:
    """The valid TOML `text`, changed so that it holds the plain `data`."""
    ended = text + "\n" if text and not text.endswith("\n") else text
    return "".join(section.text() for section in Editor(ended, data).sections)
