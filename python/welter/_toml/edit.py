"""Rewrites only those lines of a TOML text whose values have changed, so that its comments and its order stay."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from .inline import respelt
from .scan import KeyPath, Piece, Section, sections_of
from .values import find, is_list_of_tables, key_text, laid_out, origins_of


@dataclass
class Draft(Section):
    """A section that stays, at its new path."""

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


class Renumbering:
    """Follows tables with headers to where they are now, since a list of them may gain or lose some."""

    def __init__(self, old: dict[str, Any], new: dict[str, Any]) -> None:
        self.old, self.new = old, new
        self.paths: dict[KeyPath, KeyPath | None] = {(): ()}

    def follow(self, path: KeyPath) -> KeyPath | None:
        """None if it has gone."""
        if path in self.paths:
            return self.paths[path]
        above = self.follow(path[:-1])
        if above is None or isinstance(path[-1], str):
            return None if above is None else (*above, path[-1])
        old, new = find(self.old, path[:-1]), find(self.new, above)
        self.paths |= {(*path[:-1], i): None for i in range(len(old))}
        if is_list_of_tables(new):
            self.paths |= {(*path[:-1], origin): (*above, place) for place, origin in origins_of(old, new).items()}
        return self.paths[path]

    def draft(self, section: Section) -> Draft | None:
        """For each in turn. A lone table that is now a list becomes the first of that."""
        path, head = self.follow(section.path), section.head
        if path is None:
            return None
        if is_list_of_tables(find(self.new, path)):
            path = self.paths[section.path] = (*path, 0)
            head = [*head[:-1], with_value(head[-1], f"[{head[-1].value_text()}]")]
        return Draft(path, head) if isinstance(find(self.new, path), dict) else None


def with_value(line: Piece, value: str) -> Piece:
    text = line.text[: line.value] + value
    return Piece(text + line.text[line.end :], line.start, line.value, len(text))


class Editor:
    def __init__(self, text: str, old: dict[str, Any], new: dict[str, Any]) -> None:
        self.drafts: list[Draft] = []
        self.written: set[KeyPath] = set()
        # For each table that is left: the section that has its keys, if any has, and the last that has any of it.
        self.homes: dict[KeyPath, Draft] = {}
        self.ends: dict[KeyPath, Draft] = {}
        renumbering = Renumbering(old, new)
        for section in sections_of(text):
            if draft := renumbering.draft(section):
                self.drafts.append(draft)
                self.homes[draft.path] = draft
                self.ends |= {draft.path[:i]: draft for i in range(len(draft.path) + 1)}
                draft.body += self.updated(draft, section.body, find(old, section.path), find(new, draft.path))
        self.add_missing((), new)

    def updated(self, draft: Draft, lines: list[Piece], old: dict[str, Any], new: dict[str, Any]) -> Iterator[Piece]:
        """The lines of a table with their new values, and without those whose keys have gone."""
        for line in lines:
            keys = line.keys()
            if not keys:
                yield line
            elif (value := find(new, keys)) is not None:
                yield with_value(line, respelt(line.value_text(), find(old, keys), value, laid_out))
                self.written.add(draft.path + keys)
                for i in range(1, len(keys)):
                    self.homes[draft.path + keys[:i]] = self.ends[draft.path + keys[:i]] = draft

    def before(self, path: KeyPath, key: str | int) -> Draft:
        """The section that a new one follows. In a list, that is the one before the next item that was kept."""
        if isinstance(key, int):
            for previous, draft in pairwise(self.drafts):
                if draft.path[:-1] == path and isinstance(place := draft.path[-1], int) and place > key:
                    return previous
        return self.ends[path]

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
                self.before(path, key).new_sections += new_sections((*path, key), value)
            else:
                home.new_pairs.append(pair_text((*path, key)[len(home.path) :], value))


def edited(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """The valid TOML `text`, which holds `old`, changed so that it holds `new`. Both are plain, or else outlines."""
    result = "\ufeff" * text.startswith("\ufeff") + "".join(each.text() for each in Editor(text, old, new).drafts)
    return result.replace("\n", "\r\n") if "\r\n" in text else result
