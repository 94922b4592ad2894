"""Plain values, which are those that tomllib gives, and how TOML spells them."""

import datetime
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

LONGEST_LIST_ON_A_LINE = 100


@dataclass(frozen=True)
class Unread:
    """A value that is no list or table, as a file spells it."""

    text: str


def same(a: object, b: object) -> bool:
    """Equality for which 1, 1.0 and True all differ, and a NaN is itself."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return value_text(a) == value_text(b)


def key_text(keys: Iterable[str | int]) -> str:
    """A dotted key. Places in arrays of tables are not spelt."""
    return ".".join(
        key if re.fullmatch(r"[\w-]+", key, re.ASCII) else value_text(key) for key in keys if isinstance(key, str)
    )


def value_text(value: object) -> str:
    """A plain value on one line."""
    if isinstance(value, Unread):
        return value.text
    if isinstance(value, dict):
        pairs = ", ".join(f"{key_text([key])} = {value_text(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, float):
        return repr(float(value))
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def laid_out(value: object) -> str:
    """The same, but that a long list has a line for each item."""
    text = value_text(value)
    if isinstance(value, list) and len(text) > LONGEST_LIST_ON_A_LINE:
        return "[\n" + "".join(f"    {value_text(each)},\n" for each in value) + "]"
    return text


def is_list_of_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def find(value: Any, path: Iterable[str | int]) -> Any:
    """None if there is nothing at the path."""
    for key in path:
        if isinstance(key, str):
            value = value.get(key) if isinstance(value, dict) else None
        else:
            value = value[key] if isinstance(value, list) and key < len(value) else None
    return value


def places_in(shorter: list[Any], longer: list[Any]) -> list[int]:
    """For each item of one list, its place in the other, if that has the same with more among them."""
    texts = list(map(value_text, longer))
    last_places = {text: place for place, text in enumerate(texts)}
    places, place = [], 0
    for index, text in enumerate(map(value_text, shorter)):
        farthest = min(last_places.get(text, 0), index + len(longer) - len(shorter))
        while place < farthest and texts[place] != text:
            place += 1
        places.append(place)
        place += 1
    return places


def origins_of(old: list[Any], new: list[Any]) -> dict[int, int]:
    """For the places in a list whose items were there before, where they were."""
    if len(new) <= len(old):
        return dict(enumerate(places_in(new, old)))
    return {place: origin for origin, place in enumerate(places_in(old, new))}
