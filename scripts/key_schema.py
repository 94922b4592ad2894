"""The table of keys as a JSON Schema, of draft 7, which is the latest that editors of TOML all read."""

import json
import re
from typing import Any

from key_table import PLAIN_TYPES, Key, KeyTable, Range, Type

type Schema = dict[str, Any]

JSON_TYPES = {"number": "number", "integer": "integer", "flag": "boolean", "text": "string"}


def described(key: Key) -> str:
    """What an editor shows. It has no use for links into the manual."""
    unit = f" ({key.unit})" if key.unit else ""
    otherwise = f" By default: {key.otherwise}." if key.otherwise else ""
    return re.sub(r"\[([^]]*)\]\([\w.#-]+\)", r"\1", key.meaning + unit + otherwise)


class Definitions:
    """Makes each definition when it is first referred to.

    What lies within an agent is defined a second time, as "NAME-of-agent". There any value may vary, and no key is
    required, because an agent's tables merge with those of its layer and its asset.
    """

    def __init__(self, table: KeyTable) -> None:
        self.table = table
        self.made: dict[str, Schema] = {}

    def refer(self, name: str, *, varies: bool) -> Schema:
        """To a table, or to one of its keys as "table.key"."""
        table, _, key = name.partition(".")
        varies = varies or self.table.tables[table].varies
        label = name + "-of-agent" * varies
        reference = {"$ref": "#/definitions/" + label}
        if label not in self.made:
            self.made[label] = {}
            if key:
                self.made[label] = self.of_key(self.table.tables[table].keys[key], reference, varies=varies)
            else:
                self.made[label] = self.of_table(table, varies=varies)
        return reference

    def of_table(self, name: str, *, varies: bool) -> Schema:
        owners = self.table.owners(name)
        required = [key for key, owner in owners.items() if self.table.tables[owner].keys[key].required]
        return {
            "type": "object",
            "properties": {key: self.refer(f"{owner}.{key}", varies=varies) for key, owner in owners.items()},
            "additionalProperties": False,
        } | ({"required": required} if required and not varies else {})

    def of_key(self, key: Key, itself: Schema, *, varies: bool) -> Schema:
        options = self.options(key.type, key.range, varies=varies)
        if varies:
            options.append({"allOf": [self.varied(), {"properties": {"choose": {"items": itself}}}]})
        default = {} if key.default is None else {"default": key.default}
        return {"description": described(key)} | default | {"anyOf": options}

    def varied(self) -> Schema:
        return {
            "allOf": [self.refer("varied", varies=False)],
            "anyOf": [{"required": [k]} for k in ("random", "choose")],
        }

    def of_item(self, item: Type, span: Range | None, *, varies: bool) -> Schema:
        options = self.options(item, span, varies=varies) + ([self.varied()] if varies else [])
        return options[0] if len(options) == 1 else {"anyOf": options}

    def options(self, of: Type, span: Range | None, *, varies: bool) -> list[Schema]:
        """The schemas of which a value must fit one."""
        if of.kind == "either":
            return [option for part in of.parts for option in self.options(part, span, varies=varies)]
        if of.kind == "word":
            return [{"const": of.text}]
        if of.kind == "name":
            return self.options_of_name(of.text, span, varies=varies)
        items = [self.of_item(part, span, varies=varies) for part in of.parts]
        if of.kind == "tuple":
            each = items[0] if len(set(of.parts)) == 1 else items
            return [{"type": "array", "items": each, "minItems": len(items), "maxItems": len(items)}]
        if of.kind == "named":
            # A table that is drawn is no table of names, or a faulty draw would pass for one.
            drawn = {"not": self.varied()} if varies else {}
            return [{"type": "object", "additionalProperties": items[0]} | drawn]
        alone = self.options(of.parts[0], span, varies=varies) if of.kind == "many" else []
        return [*alone, {"type": "array", "items": items[0]}]

    def options_of_name(self, name: str, span: Range | None, *, varies: bool) -> list[Schema]:
        if name in self.table.forms:
            return self.options(self.table.forms[name].type, span, varies=varies)
        if name not in PLAIN_TYPES:
            return [self.refer(name, varies=varies)]
        if name not in JSON_TYPES:
            return [{"const": False} if name == "false" else {}]
        is_bounded = name in ("number", "integer")
        bounds = {"minimum": span.limits[0], "maximum": span.limits[1]} if span and is_bounded else {}
        return [{"type": JSON_TYPES[name], **bounds}]


def schema_text(table: KeyTable, subject: str) -> str:
    """Of "shot" or "asset" files, with one definition to a line."""
    definitions = Definitions(table)
    head = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": "Made from keys.toml by scripts/key_reference.py.",
        "title": f"welter {subject} file",
    } | definitions.of_table(subject + "_file", varies=False)

    def lines(entries: Schema, indent: str) -> str:
        return ",\n".join(f"{indent}{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())

    body = lines(dict(sorted(definitions.made.items())), "    ")
    return f'{{\n{lines(head, "  ")},\n  "definitions": {{\n{body}\n  }}\n}}\n'
