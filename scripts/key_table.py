"""Reads schema/keys.toml, the table of every key of shot and asset files."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PLAIN_TYPES = ("number", "integer", "flag", "text", "false", "any")


@dataclass(frozen=True)
class Type:
    """`kind` is "word" or "name", with `text`; or "either", "tuple", "list", "many" or "named", with `parts`."""

    kind: str
    text: str = ""
    parts: tuple["Type", ...] = ()


def parse_type(text: str) -> Type:
    tokens = re.findall(r'"[^"]*"|\w+|\S', text)[::-1]

    def separated(separator: str, closer: str | None = None) -> tuple[Type, ...]:
        parts = [single()]
        while tokens and tokens[-1] == separator:
            tokens.pop()
            parts.append(single())
        if (tokens.pop() if tokens else None) != closer:
            raise ValueError(f"the type '{text}' is malformed")
        return tuple(parts)

    def either(closer: str | None) -> Type:
        parts = separated("|", closer)
        return parts[0] if len(parts) == 1 else Type("either", parts=parts)

    def single() -> Type:
        token = tokens.pop()
        if token == "(":
            return either(")")
        if token == "[":
            return Type("tuple", parts=separated(",", "]"))
        if token in ("list", "many", "named"):
            return Type(token, parts=(single(),))
        return Type("word", token.strip('"')) if token.startswith('"') else Type("name", token)

    return either(None)


@dataclass(frozen=True)
class Range:
    limits: list[float]
    shown: str | None = None


@dataclass(frozen=True)
class Key:
    """A key, or a form: a type that has a name."""

    type: Type
    meaning: str
    unit: str = ""
    range: Range | None = None
    default: Any = None
    otherwise: str = ""
    required: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    keys: dict[str, Key]
    about: str = ""
    chapter: str = ""
    varies: bool = False
    bases: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class KeyTable:
    forms: dict[str, Key]
    tables: dict[str, Table]

    def owners(self, table: str) -> dict[str, str]:
        """Every key that a table takes, with the table that describes it."""
        owners: dict[str, str] = {}
        for base in self.tables[table].bases:
            owners |= self.owners(base)
        return owners | dict.fromkeys(self.tables[table].keys, table)


def read_key_table() -> KeyTable:
    data = tomllib.loads((ROOT / "schema/keys.toml").read_text(encoding="utf-8"))

    def key(row: dict[str, Any]) -> Key:
        span = row.get("range")
        limits = Range(**data["ranges"][span]) if isinstance(span, str) else span and Range(span)
        row |= {"type": parse_type(row["type"]), "range": limits}
        return Key(**row)

    def table(row: dict[str, Any]) -> Table:
        bases = row.pop("with", [])
        return Table(**row | {"bases": bases, "keys": {name: key(each) for name, each in row["keys"].items()}})

    return KeyTable(
        {name: key(row) for name, row in data["forms"].items()},
        {name: table(row) for name, row in data["tables"].items()},
    )
