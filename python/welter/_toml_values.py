"""Values as TOML spells them."""

import datetime
import json
import os
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ._errors import InputError

DEEPEST_NESTING = 64


def plain(value: object, place: str, depth: int = 0) -> Any:
    """A copy that is made only of what tomllib gives. Raises InputError at `place` for what TOML cannot hold."""
    if depth > DEEPEST_NESTING:
        raise InputError(f"{place}: is nested more than {DEEPEST_NESTING} deep; see that it does not hold itself")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        for key in value:
            if not isinstance(key, str):
                raise InputError(f"{place}: has the key {key!r}; use text for keys")
        return {key: plain(each, f"{place}{'.' if depth else ': '}{key}", depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each, f"{place}[{i}]", depth + 1) for i, each in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Fraction):
        return str(value)
    if isinstance(value, bool | int | float | str | datetime.date | datetime.time):
        return value
    remedy = "delete the key instead" if value is None else "use a number, text, a list or a dict"
    raise InputError(f"{place}: TOML cannot hold {value!r}; {remedy}")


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
