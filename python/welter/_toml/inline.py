"""Rewrites only those items of a list or an inline table that have changed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from .scan import items_of
from .values import find, is_list_of_tables, key_text, origins_of, same, value_text

COMMENT = re.compile(r"(?:[ \t]*#[^\n]*)?")


@dataclass
class Item:
    """In the order of the text. Its comma comes before its `comment`."""

    lead: str
    key: str
    value: str
    gap: str = ""
    comment: str = ""
    keys: tuple[str, ...] = ()


def split_comment(text: str) -> tuple[str, str]:
    """The comment that ends the line, if any does, and the rest."""
    found = COMMENT.match(text)
    end = found.end() if found else 0
    return text[:end], text[end:]


class Brackets:
    """A list or an inline table that is not empty."""

    def __init__(self, text: str) -> None:
        pieces = items_of(text)
        self.has_last_comma = not pieces[-1].end
        self.items: list[Item] = []
        # What lies before each item, and before the closing bracket.
        spaces = []
        for piece in (each for each in pieces if each.end):
            spaces.append(piece.text[: piece.start])
            key, gap = piece.text[piece.start : piece.value], piece.text[piece.end : -1]
            self.items.append(Item("", key, piece.value_text(), gap, keys=piece.keys()))
        spaces.append(pieces[-1].text[pieces[-1].end : -1])
        if not self.has_last_comma:
            self.items[-1].gap = ""
        comments, leads = zip(*map(split_comment, spaces), strict=True)
        for item, lead, comment in zip(self.items, leads, comments[1:], strict=False):
            item.lead, item.comment = lead, comment
        self.opening, self.closing = text[0] + comments[0], leads[-1] + text[-1]

    def new_item(self, key: str, value: object) -> Item:
        """On a line of its own if the last is."""
        _, newline, indent = self.items[-1].lead.rpartition("\n")
        return Item(newline + indent if newline else " ", key, value_text(value))

    def text(self, items: list[Item]) -> str:
        words, is_in_comment = [self.opening], len(self.opening) > 1
        for index, item in enumerate(items):
            lead = item.lead
            if "\n" not in lead + self.items[0].lead:
                lead = (lead or " ") if index else self.items[0].lead
            comma = "," * (index + 1 < len(items) or self.has_last_comma)
            words += ["\n" * (is_in_comment and lead[:1] != "\n"), lead, item.key, item.value, item.gap, comma]
            words.append(item.comment)
            is_in_comment = bool(item.comment)
        return "".join([*words, "\n" * (is_in_comment and self.closing[0] != "\n"), self.closing])


def list_items(brackets: Brackets, old: list[Any], new: list[Any]) -> Iterator[Item]:
    origins = origins_of(old, new)
    for place, value in enumerate(new):
        if place in origins:
            item = brackets.items[origins[place]]
            yield replace(item, value=respelt(item.value, old[origins[place]], value))
        else:
            yield brackets.new_item("", value)


def table_items(brackets: Brackets, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Item]:
    kept = {item.keys: item for item in brackets.items if find(new, item.keys) is not None}
    dotted = {keys[:i] for keys in kept for i in range(len(keys))}

    def missing(above: tuple[str, ...], table: dict[str, Any]) -> Iterator[Item]:
        for key, value in table.items():
            if (*above, key) in dotted:
                yield from missing((*above, key), value)
            elif (*above, key) not in kept:
                yield brackets.new_item(key_text((*above, key)) + " = ", value)

    for keys, item in kept.items():
        yield replace(item, value=respelt(item.value, find(old, keys), find(new, keys)))
    yield from missing((), new)


def respelt(text: str, old: Any, new: Any, spell: Callable[[object], str] = value_text) -> str:
    """The text of `old`, changed to that of `new`. It is left to `spell` if none of it can stay."""
    if same(old, new):
        return text
    if isinstance(old, dict) and is_list_of_tables(new):
        text, old = f"[{text}]", [old]
    if not (isinstance(old, dict | list) and isinstance(new, type(old)) and old and new):
        return spell(new)
    brackets = Brackets(text)
    items_in: Callable[[Brackets, Any, Any], Iterator[Item]] = table_items if isinstance(old, dict) else list_items
    return brackets.text(list(items_in(brackets, old, new)))
