"""The tables of asset files as text, and on the prims that carry what UsdPhysics has no word for."""

import json
import os
import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Usd

from welter_usd.session import BadInput
from welter_usd.wire import Message

#: Further keys for the table that a prim becomes, as TOML.
KEYS = "welter:keys"
#: The joint of the skeleton that a body drives.
JOINT = "welter:joint"
#: True on the Xform of a part.
PART = "welter:part"

_FILE_KEYS = ("file", "clip", "name", "path")
_SECTIONS = ("clips", "bodies", "constraints", "parts")


@lru_cache(4096)
def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key_text(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _quoted(key)


def _value_text(value: Any) -> str:
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, dict):
        entries = ", ".join(f"{_key_text(key)} = {_value_text(each)}" for key, each in value.items())
        return f"{{ {entries} }}" if value else "{}"
    if isinstance(value, list | tuple | np.ndarray):
        return "[" + ", ".join(map(_value_text, value)) + "]"
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    return f"{value + 0.0:.9g}" if isinstance(value, int | float | np.number) else _quoted(str(value))


def entries_text(table: Message) -> str:
    return "".join(f"{_key_text(key)} = {_value_text(value)}\n" for key, value in table.items())


def asset_text(file: Message) -> str:
    sections = [f"[asset]\n{entries_text(file['asset'])}"]
    for section in _SECTIONS:
        for name, table in file.get(section, {}).items():
            sections.append(f"[{section}.{_key_text(name)}]\n{entries_text(table)}")
    return "\n".join(sections)


def keys_of(prim: Usd.Prim) -> Message:
    text = prim.GetAttribute(KEYS).Get() if prim and prim.HasAttribute(KEYS) else None
    try:
        return tomllib.loads(str(text or ""))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{KEYS} of {prim.GetPath()} is no TOML ({error}); mend it") from error


def merged(table: Message, over: Message) -> Message:
    """Tables merge, and all else is replaced."""
    both = {key for key in over if isinstance(over[key], dict) and isinstance(table.get(key), dict)}
    return table | over | {key: merged(table[key], over[key]) for key in both}


def rehomed(value: Any, old: Path, new: Path, key: str = "") -> Any:
    """With the files that it names from the folder `old` named from the folder `new`."""
    if isinstance(value, dict):
        return {inner: rehomed(each, old, new, inner) for inner, each in value.items()}
    if isinstance(value, list):
        return [rehomed(each, old, new, key) for each in value]
    # Unlike Path's, this never raises.
    if isinstance(value, str) and key.lower() in _FILE_KEYS and os.path.isfile(old / value):  # noqa: PTH113
        return os.path.relpath((old / value).parent.resolve() / Path(value).name, new.resolve())
    return value
