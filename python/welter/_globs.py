"""Of two globs in a table the later wins, so their order is part of a shot's meaning."""

import copy
import tomllib
from collections.abc import Iterator
from typing import Any

from ._toml import edited

KeyPath = tuple[str, ...]


def _ordered_keys(name: str, table: dict[str, Any]) -> list[str]:
    return [key for key in table if name.lower() == "assets" or any(mark in key for mark in "*?[")]


def misplaced(have: object, want: object, path: KeyPath = ("",)) -> Iterator[KeyPath]:
    """The globs that must go to the end of their tables, in turn, for `have` to be in the order of `want`."""
    if not isinstance(have, dict) or not isinstance(want, dict):
        return
    left = iter(_ordered_keys(path[-1], have))
    for key in _ordered_keys(path[-1], want):
        if key not in left:
            yield (*path[1:], key)
    for key, value in want.items():
        yield from misplaced(have.get(key), value, (*path, key))


def _without(values: dict[str, Any], paths: list[KeyPath]) -> dict[str, Any]:
    result = copy.deepcopy(values)
    for *above, last in paths:
        table = result
        for key in above:
            table = table.get(key, {})
        table.pop(last, None)
    return result


def edited_in_order(text: str, new: dict[str, Any]) -> str:
    """As `edited`. Globs that have to move are written anew; if that is not enough, so are their whole tables."""
    text = edited(text, tomllib.loads(text), new)
    for end in (None, -1):
        now = tomllib.loads(text)
        paths = [path[:end] for path in misplaced(now, new)]
        if not paths:
            break
        less = edited(text, now, _without(now, paths))
        text = edited(less, tomllib.loads(less), new)
    return text
