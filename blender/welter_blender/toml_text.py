"""Blender's values in TOML, and changes to a file by its keys as welter matches them."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from ._toml import KeyPath, edited, outline, value_text

LARGEST_WHOLE = 1e15


def _plain(value: Any) -> Any:
    """Numbers keep the digits that Blender's floats have."""
    if isinstance(value, str | int):
        return value
    if isinstance(value, float):
        number = float(f"{round(value, 6):.7g}")
        return int(number) if number.is_integer() and abs(number) < LARGEST_WHOLE else number
    if hasattr(value, "items"):
        return {key: _plain(each) for key, each in value.items()}
    return list(map(_plain, value))


def toml_value(value: Any) -> str:
    return value_text(_plain(value))


def _place(data: Any, path: KeyPath) -> tuple[Any, Any]:
    """What holds the end of a path, and its key there. A key is found in another letter case if need be."""
    key, *rest = path
    if isinstance(key, str) and key not in data:
        key = next((each for each in data if each.lower() == str(key).lower()), key)
    return _place(data[key], tuple(rest)) if rest else (data, key)


class TomlText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._data = outline(text)

    def item(self, path: KeyPath, index: int) -> KeyPath:
        """The path of an item of a list, which needs no brackets if it is the only one."""
        holder, key = _place(self._data, path)
        return (*path, index) if isinstance(holder[key], list) else path

    def set(self, path: KeyPath, value: Any) -> None:
        """None removes it."""
        data = deepcopy(self._data)
        holder, key = _place(data, path)
        if value is not None:
            holder[key] = _plain(value)
        elif isinstance(key, int) or key in holder:
            del holder[key]
        self._hold(data)

    def append(self, path: KeyPath, table: Mapping[str, Any]) -> None:
        """Adds a table to a list of them, or makes a list of a lone one."""
        data = deepcopy(self._data)
        holder, key = _place(data, path)
        holder[key] = [*(holder[key] if isinstance(holder[key], list) else [holder[key]]), _plain(table)]
        self._hold(data)

    def _hold(self, data: dict[str, Any]) -> None:
        self.text, self._data = edited(self.text, self._data, data), data
