"""Writes docs/keys.md and the JSON Schemas from schema/keys.toml."""

import json
import re
from pathlib import Path

from key_schema import schema_text
from key_table import PLAIN_TYPES, ROOT, Key, KeyTable, Type, read_key_table

OPENING = """<!-- Made from schema/keys.toml by scripts/key_reference.py. Edit those, not this. -->
# Keys

Every key of [shot](shots.md) and [asset](assets.md) files. A key with no default is off, or none, unless it is given.
A *flag* is `true` or `false`, and *one or more* is a list, whose brackets a lone item does not need.

{contents}

## In an editor

```sh
welter schema shot > shot.schema.json
welter schema asset > asset.schema.json
```

These JSON Schemas give completion, the lines below as help, and marks on faults, in any editor with a TOML language
server such as Taplo (Even Better TOML in VS Code). Name one in the first line of a file, by its path from that file:

```toml
#:schema ./shot.schema.json
```

A schema knows keys and words only in lower case, and flags only as `true` and `false`, where the program takes more.
What depends on other keys or on files is left to [`welter check`](library.md#checking).
"""


def anchor(title: str) -> str:
    return "#" + re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def link(table: KeyTable, name: str) -> str:
    title = table.tables[name].title
    return f"[{title[0].lower() + title[1:]}]({anchor(title)})"


def type_text(table: KeyTable, of: Type) -> str:
    parts = [type_text(table, part) for part in of.parts]
    match of.kind:
        case "word":
            return f'`"{of.text}"`'
        case "name" if of.text in table.forms:
            return f"[{of.text.replace('_', ' ')}](#forms)"
        case "name" if of.text in PLAIN_TYPES:
            return "`false`" if of.text == "false" else of.text
        case "name":
            return link(table, of.text)
        case "either":
            return " or ".join(parts)
        case "tuple":
            return f"\\[{', '.join(parts)}\\]"
    inner = f"({parts[0]})" if of.parts[0].kind in ("either", "many") else parts[0]
    return {"list": "list of {}", "many": "one or more {}", "named": "{} by name"}[of.kind].format(inner)


def number_text(number: float) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{number:g}")


def row(table: KeyTable, name: str, key: Key) -> str:
    span = ""
    if key.range:
        span = " to ".join(map(number_text, key.range.limits)) if key.range.shown is None else key.range.shown
    default = "required" if key.required else key.otherwise
    if key.default is not None:
        default = f"`{number_text(key.default) if isinstance(key.default, float) else json.dumps(key.default)}`"
    return f"| `{name}` | {type_text(table, key.type)} | {key.unit} | {span} | {default} | {key.meaning} |"


def reference_text(table: KeyTable) -> str:
    chapters = [each.chapter for each in table.tables.values() if each.chapter] + ["Forms"]
    lines = [OPENING.format(contents=" · ".join(f"[{chapter}]({anchor(chapter)})" for chapter in chapters))]
    for each in table.tables.values():
        if each.chapter:
            lines += [f"## {each.chapter}", ""]
        lines += [f"### {each.title}", ""]
        bases = " and ".join(link(table, base) for base in each.bases)
        if about := f"{f'Also takes the keys of: {bases}.' if bases else ''} {each.about}".strip():
            lines += [about, ""]
        lines += ["| Key | Type | Unit | Range | Default | Meaning |", "|---|---|---|---|---|---|"]
        lines += [*(row(table, name, key) for name, key in each.keys.items()), ""]
    lines += ["## Forms", "", "| Form | Is | Meaning |", "|---|---|---|"]
    for name, form in table.forms.items():
        lines.append(f"| {name.replace('_', ' ')} | {type_text(table, form.type)} | {form.meaning} |")
    return "\n".join(lines) + "\n"


def made_files() -> dict[Path, str]:
    table = read_key_table()
    schemas = {ROOT / f"schema/{subject}.schema.json": schema_text(table, subject) for subject in ("shot", "asset")}
    return schemas | {ROOT / "docs/keys.md": reference_text(table)}


if __name__ == "__main__":
    for path, text in made_files().items():
        path.write_text(text, encoding="utf-8")
