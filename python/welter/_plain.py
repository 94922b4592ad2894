"""Python's values as those that TOML can hold."""

import datetime
import os
from collections.abc import Mapping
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
    if isinstance(value, list | tuple | range):
        return [plain(each, f"{place}[{i}]", depth + 1) for i, each in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Fraction):
        return str(value)
    if isinstance(value, bool | int | float | str | datetime.date | datetime.time):
        return value
    remedy = "delete the key instead" if value is None else "use a number, text, a list or a dict"
    raise InputError(f"{place}: TOML cannot hold {value!r}; {remedy}")
