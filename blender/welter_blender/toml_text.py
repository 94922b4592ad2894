"""Edits a TOML file in place, so that its other keys, its comments and its layout stay."""

import json
import re
from collections.abc import Mapping
from typing import Any

from .program import WelterError
from .toml_spans import KeyPath, Spans

_COMMA_NEXT = re.compile(r"(?:\s|#[^\n]*\n)*,")


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: Any) -> str:
    """Numbers keep the digits that Blender's floats have."""
    if isinstance(value, str | bool | int):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, float):
        return f"{round(value, 6) + 0.0:.7g}"
    if hasattr(value, "items"):
        return "{ " + ", ".join(f"{toml_key(key)} = {toml_value(each)}" for key, each in value.items()) + " }"
    return "[" + ", ".join(map(toml_value, value)) + "]"


def _lowered(path: KeyPath) -> KeyPath:
    return tuple(key.lower() if isinstance(key, str) else key for key in path)


class TomlText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._spans = Spans(text)

    def item(self, path: KeyPath, index: int) -> KeyPath:
        """The path of an item of a list, which needs no brackets if it is the only one."""
        return (*path, index) if self._spans.length(_lowered(path)) else path

    def set(self, path: KeyPath, value: Any) -> None:
        """None removes it."""
        known = _lowered(path)
        if value is None:
            self._remove(known)
        elif entry := self._spans.entries.get(known):
            self._replace(entry.value, entry.end, toml_value(value))
        else:
            depth = max(i for i in range(len(path)) if known[:i] in self._spans.tables)
            spelt = (self._spans.spellings.get(known[: i + 1], toml_key(str(path[i]))) for i in range(depth, len(path)))
            self._add_pair(known[:depth], f"{'.'.join(spelt)} = {toml_value(value)}")

    def append(self, path: KeyPath, table: Mapping[str, Any]) -> None:
        """Adds a table to a list of them, or makes a list of a lone one."""
        path = _lowered(path)
        count, entry = self._spans.length(path), self._spans.entries.get(path)
        if count == 0:
            lone = self._spans.tables.get(path)
            if lone is None:
                raise WelterError(
                    f"{'.'.join(map(str, path))} is written in dotted keys; put them in braces to add to it"
                )
            end = entry.end if entry else lone.header_end
            self._replace(lone.start, end, f"[{self.text[lone.start : end]}]")
            self.append(path, table)
        elif entry:
            self._append_inline(self._spans.entries[(*path, count - 1)].end, entry.end - 1, toml_value(table))
        else:
            last = self._spans.tables[(*path, count - 1)]
            end = max(each.end for inner, each in self._spans.tables.items() if inner[: len(path)] == path)
            pairs = "".join(f"\n{toml_key(key)} = {toml_value(value)}" for key, value in table.items())
            self._add_lines(end, f"\n{self.text[last.start : last.header_end]}{pairs}")

    def _replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text.replace("\n", self._newline) + self.text[end:]
        self._spans = Spans(self.text)

    def _line_end(self, offset: int) -> int:
        end = self.text.find(self._newline, offset)
        return len(self.text) if end < 0 else end

    def _add_lines(self, after: int, lines: str) -> None:
        self._replace(self._line_end(after), self._line_end(after), "\n" + lines)

    def _add_pair(self, path: KeyPath, pair: str) -> None:
        table = self._spans.tables[path]
        if table.is_inline:
            self._replace(table.end, table.end, (", " if table.end > table.header_end else " ") + pair)
        elif table.end == 0:
            start = int(self.text.startswith("\ufeff"))
            self._replace(start, start, pair + "\n")
        else:
            self._add_lines(table.end, pair)

    def _append_inline(self, last_end: int, bracket: int, item: str) -> None:
        comma = _COMMA_NEXT.match(self.text, last_end)
        line_end = self._line_end(comma.end() if comma else last_end)
        if line_end > bracket:
            self._replace(last_end, last_end, ", " + item)
        else:
            rest = self.text[last_end:line_end].replace("\r\n", "\n")
            self._replace(last_end, line_end, f"{'' if comma else ','}{rest}\n    {item},")

    def _remove(self, path: KeyPath) -> None:
        if entry := self._spans.entries.get(path):
            start, end = entry.start, entry.end
            if entry.is_inline and (comma := _COMMA_NEXT.match(self.text, end)):
                between = self.text[end : comma.end() - 1].replace("\r\n", "\n")
                return self._cut(start, comma.end(), between if between.strip() else "")
            if entry.is_inline and (before := re.search(r", *\Z", self.text[:start])):
                start = before.start()
            return self._cut(start, end, "")
        # A table under a header goes entry by entry, with those within it.
        while inner := [
            each for each in (*self._spans.entries, *self._spans.tables) if each[: len(path)] == path != each
        ]:
            self._remove(min(inner, key=len))
        if table := self._spans.tables.get(path):
            self._cut(table.start, table.header_end, "")
        return None

    def _cut(self, start: int, end: int, kept: str) -> None:
        """Takes the line too, if nothing else is on it."""
        line_start, line_end = self.text.rfind("\n", 0, start) + 1, self._line_end(end)
        if not (self.text[line_start:start] + kept + self.text[end:line_end]).strip():
            start, end = line_start, min(line_end + len(self._newline), len(self.text))
        self._replace(start, end, kept)
